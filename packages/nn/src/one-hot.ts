import {
  apply,
  castView,
  composite,
  immediate,
  mapRow,
  positionsUpTo,
  scatter,
  unlikely,
  type View,
  zerosView,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  lyingAlong,
  numericDType,
  type Or,
  type Result,
  readPositions,
  scalarView,
  type Typed,
} from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkDType,
  checkInteger,
  checkOptions,
  type DType,
  type Integer,
} from "@ndkit/primitives";
import { allAxes, checkLimits, IndexError, normalizeAxis } from "@ndkit/shape";
import { readReals } from "./arguments.ts";

const op = "oneHot";
const OPTIONS = ["dtype", "axis"];

/** The options of {@link oneHot}. */
export interface OneHotOptions {
  /** The default is int32. */
  readonly dtype?: DType;
  /** Where the new axis goes in the result. The default is last. */
  readonly axis?: number;
}

function notALabel(value: number): IndexError {
  return new IndexError(`${op}: a label must be a whole number of at least 0, received ${value}`);
}

/** One more than the greatest label. */
function countClasses(labels: View): number {
  if (labels.size === 0) return 0;
  const items = new NDArray(labels);
  const [least, greatest] = [Number(items.min().item()), Number(items.max().item())];
  if (least >= 0 && Number.isInteger(greatest)) return greatest + 1;
  throw notALabel(least < 0 ? least : greatest);
}

const oneHotOp = composite(op, ([labels], params: OneHotOptions & { readonly classes: Integer }) => {
  const { dtype: requested = "int32", axis: place = -1 } = params;
  const dtype = numericDType(op, checkDType(op, requested));
  const axis = normalizeAxis(op, place, labels.ndim + 1);
  const classes = checkInteger(op, "classes", params.classes, 0);
  const result = zerosView(dtype, checkLimits(op, labels.shape.toSpliced(axis, 0, classes)));
  if (labels.size === 0) return result;
  // A position may count from the end, but a label may not.
  const isLabel = mapRow("greaterEqual", "float64", labels, immediate("float64", 0));
  if (unlikely(mapRow("logicalNot", "bool", isLabel)))
    throw notALabel(Number(new NDArray(labels).min().item()));
  const positions = readPositions(
    op,
    labels.dtype === "bool" ? castView(labels, "int32") : labels,
    classes,
    axis,
  );
  const others = allAxes(result.ndim).toSpliced(axis, 1);
  const everyPlace = labels.shape.map((length, own) => lyingAlong(positionsUpTo(length), own, labels.ndim));
  const picking = { op, axes: [...others, axis], place: 0, action: "write" } as const;
  scatter(result, scalarView(op, dtype, true), [...everyPlace, positions], picking);
  return result;
});

/**
 * Adds an axis of length `classes`, which holds 1 at each label and 0 elsewhere.
 *
 * @param classes By default, one more than the greatest label.
 * @throws {@link IndexError} unless every label is a whole number from 0 to `classes - 1`.
 * @example
 * import { oneHot } from "@ndkit/nn";
 * oneHot([2, 0], 3).toArray(); // => [[0, 0, 1], [1, 0, 0]]
 */
export function oneHot<D extends DType = never>(
  labels: Operand,
  classes?: Integer | null,
  options?: Typed<OneHotOptions, D>,
): Result<Or<D, "int32">> {
  checkArity("oneHot", arguments, 3);
  checkOptions(op, options, OPTIONS);
  const view = readReals(op, labels);
  const params = { classes: classes ?? countClasses(view), dtype: options?.dtype, axis: options?.axis };
  return new NDArray(apply(oneHotOp, [view], params));
}
