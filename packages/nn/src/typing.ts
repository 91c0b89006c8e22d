// The types of this package's functions. A float keeps its dtype, and anything else gives float64.

import type { NDArray, Operand } from "@ndkit/ndarray";
import type { DTypeOf, Or, Result, ShapeOf, Typed } from "@ndkit/ndarray/internal";
import type { DType } from "@ndkit/primitives";
import type { QuantizedMatrix } from "@ndkit/quantized";
import type { Inexact } from "@ndkit/shape";

/** A function whose result has the shape of `x`, unless there is an `out`. */
export type FloatFunction<Options> = <
  const X extends Operand,
  D extends DType = never,
  Out extends NDArray = never,
>(
  x: X,
  options?: Typed<Options, D, Out>,
) => Result<Or<D, Inexact<DTypeOf<X>>>, ShapeOf<X>, Out>;

/** What a function without `dtype` or `out` gives for `X`. */
export type Floats<X, S = ShapeOf<X>> = Result<Inexact<DTypeOf<X>>, S>;

/** The array that weights stand for. */
export type Weights<W> = W extends QuantizedMatrix ? NDArray<"float32"> : W;
