// What the reductions share: reading their arguments, once for each plan.
import {
  apply,
  broadcastView,
  composite,
  type Descriptor,
  type Gradient,
  immediate,
  notePositions,
  reducedShape,
  reshapeView,
  type View,
  type Vjp,
} from "@ndkit/engine";
import {
  checkArity,
  checkDType,
  checkFlag,
  type DType,
  dtypeInfo,
  isInexact,
  LimitError,
  type NumericDType,
} from "@ndkit/primitives";
import {
  type Dims,
  formatShape,
  MAX_AXIS_LENGTH,
  normalizeAxes,
  normalizeAxis,
  ShapeError,
  sizeOf,
  type Unknown,
} from "@ndkit/shape";
import type { NDArray } from "../../ndarray.ts";
import { lengthAlong } from "../../values/axes.ts";
import { numericDType } from "../../values/checks.ts";
import { deliver } from "../../values/deliver.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { type Params, paramsOf } from "../../values/options.ts";
import { widenedFor } from "../../values/output.ts";

/** The options of every reduction, such as {@link max}. */
export interface ReduceOptions {
  /** The axis or axes to reduce. The default is all of them. */
  readonly axis?: number | readonly number[] | null;
  /** Keeps each reduced axis, with length 1, so that the result broadcasts against the input. */
  readonly keepdims?: boolean;
  /** An array of the result's shape to hold it. */
  readonly out?: NDArray;
}

/** The options of {@link sum}, {@link prod} and {@link mean}. */
export interface SumOptions extends ReduceOptions {
  /** The dtype to compute in, and of the result. */
  readonly dtype?: DType;
}

/** The axes of a reduction, checked. */
export interface Reduction {
  readonly op: string;
  readonly view: View;
  readonly axes: readonly number[];
  /** How many items go into each result. */
  readonly count: number;
  /** The shape of the result. */
  readonly shape: Dims;
}

/** @param takesLists Whether `axis` may name several axes. */
export function describeReduction(
  op: string,
  view: View,
  options: Omit<ReduceOptions, "out"> | undefined,
  takesLists = true,
): Reduction {
  const given = options?.axis ?? null;
  const axes =
    takesLists || given === null
      ? normalizeAxes(op, given, view.ndim).sort((a, b) => a - b)
      : [normalizeAxis(op, given as number, view.ndim)];
  const shape = checkFlag(op, "keepdims", options?.keepdims)
    ? reducedShape(view.shape, axes)
    : view.shape.filter((_, axis) => !axes.includes(axis));
  return { op, view, axes, count: sizeOf(axes.map((axis) => view.shape[axis])), shape };
}

interface ReductionTraits<Options> {
  /** Whether it gives positions, along one axis or through all the items. */
  readonly isSearch?: boolean;
  readonly gradient?: Gradient<Params<Options> | undefined, View>;
}

/**
 * A public function that is a composite of one array.
 *
 * @param extra Its options besides `axis`, `keepdims` and `out`.
 * @param compose Gives the result, in the reduction's shape.
 */
export function defineReduction<Options extends ReduceOptions>(
  op: string,
  extra: readonly (keyof Options & string)[],
  compose: (reduction: Reduction, options: Partial<Params<Options>>) => View,
  { isSearch = false, gradient }: ReductionTraits<Options> = {},
): (x: Operand, options?: Unknown) => Unknown {
  const known = ["axis", "keepdims", "out", ...extra];
  const planned = composite(
    op,
    ([view], params?: Params<Options>) =>
      compose(describeReduction(op, view, params, !isSearch), params ?? {}),
    { gradient },
  );
  return function (x, options?: Options): NDArray {
    checkArity(op, arguments, 2);
    const params = paramsOf(op, options, known);
    const view = toView(op, x);
    const result = apply(planned, [view], params);
    if (isSearch) notePositions(result, lengthAlong(view, params?.axis as number | undefined));
    return deliver(op, result, options?.out);
  };
}

/**
 * The rule of a reduction, as one composite.
 *
 * @param pull Gets the cotangent with the reduced axes kept. The reduction's view has the input's items only if `readsInput`.
 */
export function reductionRule<Options extends ReduceOptions>(
  op: string,
  { readsInput }: { readsInput: boolean },
  pull: (cotangent: View, reduction: Reduction, options: Partial<Params<Options>>) => View,
): Vjp<Params<Options> | undefined> {
  const backward = composite(
    `${op}Backward`,
    ([cotangent, x], params: Params<Options> & { input: Descriptor }) => {
      const { shape } = params.input;
      const reduction = describeReduction(op, x ?? broadcastView(op, immediate("bool", 0), shape), params);
      return broadcastView(
        op,
        pull(reshapeView(cotangent, reducedShape(shape, reduction.axes)), reduction, params),
        shape,
      );
    },
  );
  return {
    save: readsInput ? (inputs) => inputs : undefined,
    pull: (cotangents, saved, params, infos) => [
      apply(backward, readsInput ? [cotangents[0], saved[0]] : cotangents, {
        ...(params as Params<Options>),
        input: infos[0].descriptor,
      }),
    ],
  };
}

/** The dtype of a sum or a product: the one asked for, or else that of `view`, widened for integers and for a wider `out`. */
export function totalDType(
  op: string,
  view: View,
  { dtype, out }: Pick<Params<SumOptions>, "dtype" | "out">,
): NumericDType {
  const own = numericDType(op, view.dtype);
  if (dtype !== undefined) return numericDType(op, checkDType(op, dtype));
  if (isInexact(own)) return widenedFor(op, own, out);
  return dtypeInfo[own].kind === "unsigned" ? "uint64" : "int64";
}

/** @throws {@link LimitError} if an index or a count might not fit in an int32. */
export function checkCountable({ op, count }: Reduction): void {
  if (count <= MAX_AXIS_LENGTH) return;
  throw new LimitError(`${op}: an int32 cannot count through ${count} items; give an axis`);
}

/** @throws {@link ShapeError} if no items go into each result. */
export function checkHasItems({ op, view, axes, count }: Reduction): void {
  if (count > 0) return;
  throw new ShapeError(
    `${op}: there are no items along axes ${formatShape(axes)} of ${formatShape(view.shape)}`,
  );
}
