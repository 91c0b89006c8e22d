// The everyday functions as methods, so that a chain of them reads from left to right. Each is the function of
// its name with the array as first argument. `sort` is left out, since on JavaScript's arrays it works in place.
import type { ElementwiseName } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import type {
  Dims,
  Lengths,
  MatrixProduct,
  Permuted,
  Promote,
  Reshaped,
  Swapped,
  Unknown,
  Unless,
  Widened,
} from "@ndkit/shape";
import {
  expandDims,
  flatten,
  permuteDims,
  type ReshapeOptions,
  reshape,
  squeeze,
  swapaxes,
} from "./functions/arranging/index.ts";
import { type AstypeOptions, astype, copy, view } from "./functions/dtypes/index.ts";
import type { Bound, Clipped } from "./functions/elementwise/clip.ts";
import {
  abs,
  add,
  type ClipOptions,
  ceil,
  clip,
  cos,
  divide,
  type ElementwiseOptions,
  equal,
  exp,
  floor,
  floorDivide,
  greater,
  greaterEqual,
  less,
  lessEqual,
  log,
  logicalAnd,
  logicalNot,
  logicalOr,
  maximum,
  minimum,
  multiply,
  negative,
  notEqual,
  pow,
  type RoundOptions,
  remainder,
  round,
  sin,
  sqrt,
  square,
  subtract,
  tanh,
} from "./functions/elementwise/index.ts";
import { type TakeOptions, take } from "./functions/indexing/index.ts";
import { type MatmulOptions, matmul } from "./functions/products/index.ts";
import {
  all,
  any,
  argmax,
  argmin,
  type CumulativeOptions,
  cumulativeSum,
  max,
  mean,
  min,
  prod,
  type ReduceOptions,
  type SearchOptions,
  type SumOptions,
  std,
  sum,
  type VarianceOptions,
  variance,
} from "./functions/reductions/index.ts";
import { argsort, type SortOptions } from "./functions/sorting/index.ts";
import type { NDArray } from "./ndarray.ts";
import type {
  AxisOption,
  DTypeOf,
  Elementwise,
  Family,
  Indices,
  KindOf,
  Like,
  Or,
  Reduction,
  ReductionOptions,
  Result,
  ShapeOf,
  Together,
  Typed,
} from "./typing.ts";
import type { Operand } from "./values/operands.ts";

type Unary<Op extends ElementwiseName, Options = ElementwiseOptions> = <
  X,
  D extends DType = never,
  Out extends NDArray = never,
>(
  this: X,
  options?: Typed<Options, D, Out>,
) => Elementwise<Op, X, X, D, Out>;

type Binary<Op extends ElementwiseName> = <
  X,
  const B extends Operand,
  D extends DType = never,
  Out extends NDArray = never,
>(
  this: X,
  other: B & Unless<Together<X, B>>,
  options?: Typed<ElementwiseOptions, D, Out>,
) => Elementwise<Op, X, B, D, Out>;

type Reduce<F extends Family, Options> = <
  X,
  const Axis extends AxisOption = undefined,
  Keep extends boolean = false,
  D extends DType = never,
  Out extends NDArray = never,
>(
  this: X,
  options?: ReductionOptions<Options, X, Axis, Keep, D, Out>,
) => Reduction<F, X, Axis, Keep, D, Out>;

/** Each method takes the array's type through `this`. So the class's own parameters stay cheap to compare. */
export interface Methods {
  abs: Unary<"abs">;
  ceil: Unary<"ceil">;
  cos: Unary<"cos">;
  exp: Unary<"exp">;
  floor: Unary<"floor">;
  log: Unary<"log">;
  logicalNot: Unary<"logicalNot">;
  negative: Unary<"negative">;
  sin: Unary<"sin">;
  sqrt: Unary<"sqrt">;
  square: Unary<"square">;
  tanh: Unary<"tanh">;
  round: Unary<"round", RoundOptions>;

  add: Binary<"add">;
  divide: Binary<"divide">;
  equal: Binary<"equal">;
  floorDivide: Binary<"floorDivide">;
  greater: Binary<"greater">;
  greaterEqual: Binary<"greaterEqual">;
  less: Binary<"less">;
  lessEqual: Binary<"lessEqual">;
  logicalAnd: Binary<"logicalAnd">;
  logicalOr: Binary<"logicalOr">;
  maximum: Binary<"maximum">;
  minimum: Binary<"minimum">;
  multiply: Binary<"multiply">;
  notEqual: Binary<"notEqual">;
  pow: Binary<"pow">;
  remainder: Binary<"remainder">;
  subtract: Binary<"subtract">;

  all: Reduce<"truth", ReduceOptions>;
  any: Reduce<"truth", ReduceOptions>;
  argmax: Reduce<"index", SearchOptions>;
  argmin: Reduce<"index", SearchOptions>;
  max: Reduce<"same", ReduceOptions>;
  min: Reduce<"same", ReduceOptions>;
  mean: Reduce<"mean", SumOptions>;
  sum: Reduce<"total", SumOptions>;
  prod: Reduce<"total", SumOptions>;
  std: Reduce<"spread", VarianceOptions>;
  var: Reduce<"spread", VarianceOptions>;

  argsort(options?: SortOptions): Indices;
  astype<X, D extends DType>(this: X, dtype: D, options?: AstypeOptions): Result<D, ShapeOf<X>>;
  clip<
    X,
    const Min extends Bound | ClipOptions = undefined,
    const Max extends Bound = undefined,
    const Options extends ElementwiseOptions = never,
  >(this: X, min?: Min, max?: Max, options?: Options): Clipped<X, Min, Max, Options>;
  copy<X>(this: X): Like<X>;
  cumulativeSum<X, D extends DType = never, Out extends NDArray = never>(
    this: X,
    options?: Typed<CumulativeOptions, D, Out>,
  ): Result<Or<D, Widened<DTypeOf<X>>>, Unknown, Out>;
  expandDims<X>(this: X, axis?: Parameters<typeof expandDims>[1]): Like<X, Unknown>;
  flatten<X>(this: X): Like<X, Reshaped<ShapeOf<X>, [-1]>>;
  matmul<X, const B extends Operand, Out extends NDArray = never>(
    this: X,
    other: B & Unless<MatrixProduct<ShapeOf<X>, ShapeOf<B>>>,
    options?: Typed<MatmulOptions, never, Out>,
  ): Result<Promote<KindOf<X>, KindOf<B>>, MatrixProduct<ShapeOf<X>, ShapeOf<B>>, Out>;
  permuteDims<X, const Axes extends Dims | undefined = undefined>(
    this: X,
    axes?: Axes & Unless<Permuted<ShapeOf<X>, Axes>>,
  ): Like<X, Permuted<ShapeOf<X>, Axes>>;
  reshape<X, const S extends number | Dims>(
    this: X,
    shape: S & Unless<Reshaped<ShapeOf<X>, Lengths<S>>>,
    options?: ReshapeOptions,
  ): Like<X, Reshaped<ShapeOf<X>, Lengths<S>>>;
  squeeze<X>(this: X, axis?: Parameters<typeof squeeze>[1]): Like<X, Unknown>;
  swapaxes<X, I extends number, J extends number>(
    this: X,
    axis1: I,
    axis2: J & Unless<Swapped<ShapeOf<X>, I, J>>,
  ): Like<X, Swapped<ShapeOf<X>, I, J>>;
  take<X>(this: X, indices: Operand, options?: TakeOptions): Like<X, Unknown>;
  view<D extends DType>(dtype: D): Result<D>;
}

/** The class and the functions import each other, so this must wait until all have loaded. */
export function defineMethods(prototype: NDArray): void {
  const functions: Record<keyof Methods, unknown> = {
    abs,
    add,
    all,
    any,
    argmax,
    argmin,
    argsort,
    astype,
    ceil,
    clip,
    copy,
    cos,
    cumulativeSum,
    divide,
    equal,
    exp,
    expandDims,
    flatten,
    floor,
    floorDivide,
    greater,
    greaterEqual,
    less,
    lessEqual,
    log,
    logicalAnd,
    logicalNot,
    logicalOr,
    matmul,
    max,
    maximum,
    mean,
    min,
    minimum,
    multiply,
    negative,
    notEqual,
    permuteDims,
    pow,
    prod,
    remainder,
    reshape,
    round,
    sin,
    sqrt,
    square,
    squeeze,
    std,
    subtract,
    sum,
    swapaxes,
    take,
    tanh,
    var: variance,
    view,
  };
  for (const [name, run] of Object.entries(functions) as [string, (...args: unknown[]) => unknown][]) {
    // No method takes more than three arguments, and naming them is quicker than spreading.
    const value = function (this: NDArray, first: unknown, second: unknown, third: unknown) {
      return run(this, first, second, third);
    };
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
}
