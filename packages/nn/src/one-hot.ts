import { castView } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { numericDType, type Or, type Result, readPositions, type Typed } from "@ndkit/ndarray/internal";
import { checkDType, checkInteger, checkOptions, type DType } from "@ndkit/primitives";
import { checkLimits, IndexError, normalizeAxis } from "@ndkit/shape";
import { readReals } from "./arguments.ts";

/** The options of {@link oneHot}. */
export interface OneHotOptions {
  /** The default is int32. */
  readonly dtype?: DType;
  /** Where the new axis goes in the result. The default is last. */
  readonly axis?: number;
}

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
  classes?: number | null,
  options?: Typed<OneHotOptions, D>,
): Result<Or<D, "int32">> {
  const op = "oneHot";
  checkOptions(op, options, ["dtype", "axis"]);
  const { dtype: requested = "int32", axis: place = -1 } = options ?? {};
  const dtype = numericDType(op, checkDType(op, requested));
  const view = readReals(op, labels);
  const axis = normalizeAxis(op, place, view.ndim + 1);

  const items = new NDArray(view);
  const [least, greatest] = view.size === 0 ? [0, -1] : [items.min().item(), items.max().item()].map(Number);
  if (least < 0 || !Number.isInteger(greatest)) {
    const label = least < 0 ? least : greatest;
    throw new IndexError(`${op}: a label must be a whole number of at least 0, received ${label}`);
  }
  const length = checkInteger(op, "classes", classes ?? greatest + 1, 0);
  const shape = checkLimits(op, view.shape.toSpliced(axis, 0, length));
  const positions = new NDArray(
    readPositions(op, view.dtype === "bool" ? castView(view, "int32") : view, length, axis),
  );
  if (view.size === 0) return nd.zeros(shape, { dtype }) as NDArray;
  const everyClass = nd
    .arange(length, { dtype: "int32" })
    .reshape(shape.map((_, i) => (i === axis ? length : 1)));
  return positions.reshape(shape.with(axis, 1)).equal(everyClass).astype(dtype, { copy: false }) as NDArray;
}
