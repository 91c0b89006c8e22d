import { View } from "@ndkit/engine";
import { checkOptions, integerRange, isInteger } from "@ndkit/primitives";
import type { Broadcast, IsUnknown, Promote, ShapeFrom, Unknown } from "@ndkit/shape";
import type { NDArray } from "../../ndarray.ts";
import type { ElementwiseOptions, KindOf, Result, ShapeOf, Together } from "../../typing.ts";
import { isRecord, type Operand, toSource } from "../../values/operands.ts";
import { applyRow, ELEMENTWISE_OPTIONS } from "./call.ts";

/** A bound that is absent or `null` limits nothing. */
export type Bound = Operand | null | undefined;

/** The options of {@link clip}, when its bounds are given by name. */
export interface ClipOptions extends ElementwiseOptions {
  /** The lower bound. Without one, nothing is raised. */
  readonly min?: Bound;
  /** The upper bound. Without one, nothing is lowered. */
  readonly max?: Bound;
}

/** A missing bound leaves the dtype and the shape alone, as a boolean would. */
type Present<Limit> = IsUnknown<Limit> extends true ? Unknown : Limit extends Operand ? Limit : boolean;
type Field<Options, Key> = Key extends keyof Options ? Options[Key] : undefined;
type Limited<X, Min, Max, Options> = [Options] extends [
  { out?: never; dtype?: never; min?: Bound; max?: Bound },
]
  ? Result<
      Promote<Promote<KindOf<X>, KindOf<Present<Min>>>, KindOf<Present<Max>>>,
      Broadcast<ShapeOf<X>, ShapeFrom<Together<Present<Min>, Present<Max>>>>
    >
  : NDArray;
export type Clipped<X, Min, Max, Options> = [Min] extends [Bound]
  ? Limited<X, Min, Max, Options>
  : Limited<X, Field<Min, "min">, Field<Min, "max">, Min>;

/**
 * Limits each item to `[min, max]`. NaN in any of the three gives NaN, and `max` wins if the bounds cross.
 * The bounds broadcast and promote like any operand, so an integer array stays one with bigint bounds.
 *
 * @example
 * import { clip } from "@ndkit/ndarray";
 * clip([-1, 0.5, 2], { min: 0, max: 1 }).toArray(); // => [0, 0.5, 1]
 * clip(new Uint8Array([3, 200]), null, 100n).toArray(); // => [3, 100]
 */
export function clip<
  const X extends Operand,
  const Min extends Bound | ClipOptions = undefined,
  const Max extends Bound = undefined,
  const Options extends ElementwiseOptions = never,
>(x: X, min?: Min, max?: Max, options?: Options): Clipped<X, Min, Max, Options>;
export function clip(
  x: Operand,
  min?: Bound | ClipOptions,
  max?: Bound,
  options?: ElementwiseOptions,
): NDArray {
  const op = "clip";
  if (isRecord<ClipOptions>(min) && max === undefined && options === undefined) {
    checkOptions(op, min, ["min", "max", ...ELEMENTWISE_OPTIONS]);
    return clip(x, min.min, min.max, { out: min.out, dtype: min.dtype });
  }
  checkOptions(op, options, ELEMENTWISE_OPTIONS);
  const source = toSource(op, x);
  const dtype = source instanceof View ? source.dtype : undefined;
  // As in NumPy, a bigint need not fit the array's dtype if it limits nothing.
  const range = dtype && isInteger(dtype) ? integerRange(dtype) : undefined;
  const low = range && typeof min === "bigint" && min < range.min ? undefined : min;
  const high = range && typeof max === "bigint" && max > range.max ? undefined : max;
  const expected = dtype === "bytes" ? dtype : undefined;
  const read = (bound: unknown) => (bound == null ? source : toSource(op, bound, expected));
  if (low != null && high != null) return applyRow(op, op, [source, read(low), read(high)], options);
  return applyRow(op, low != null ? "maximum" : "minimum", [source, read(low ?? high)], options);
}
