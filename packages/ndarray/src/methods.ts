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
  ReductionOptions,
  ReductionResult,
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
) => ReductionResult<F, X, Axis, Keep, D, Out>;

/** Each method takes the array's type through `this`. So the class's own parameters stay cheap to compare. */
export interface Methods {
  /** The magnitude of each item. See {@link abs}. */
  abs: Unary<"abs">;
  /** Each item rounded up. See {@link ceil}. */
  ceil: Unary<"ceil">;
  /** The cosine of each item. See {@link cos}. */
  cos: Unary<"cos">;
  /** e to the power of each item. See {@link exp}. */
  exp: Unary<"exp">;
  /** Each item rounded down. See {@link floor}. */
  floor: Unary<"floor">;
  /** The natural logarithm of each item. See {@link log}. */
  log: Unary<"log">;
  /** Whether each item is false, or zero. See {@link logicalNot}. */
  logicalNot: Unary<"logicalNot">;
  /** `−this`. See {@link negative}. */
  negative: Unary<"negative">;
  /** The sine of each item. See {@link sin}. */
  sin: Unary<"sin">;
  /** The square root of each item. See {@link sqrt}. */
  sqrt: Unary<"sqrt">;
  /** `this × this`. See {@link square}. */
  square: Unary<"square">;
  /** The hyperbolic tangent of each item. See {@link tanh}. */
  tanh: Unary<"tanh">;
  /** Each item rounded to the nearest, with ties to even. See {@link round}. */
  round: Unary<"round", RoundOptions>;

  /** `this + other`. See {@link add}. */
  add: Binary<"add">;
  /** `this / other`. See {@link divide}. */
  divide: Binary<"divide">;
  /** `this == other`. See {@link equal}. */
  equal: Binary<"equal">;
  /** `this / other`, rounded down. See {@link floorDivide}. */
  floorDivide: Binary<"floorDivide">;
  /** `this > other`. See {@link greater}. */
  greater: Binary<"greater">;
  /** `this >= other`. See {@link greaterEqual}. */
  greaterEqual: Binary<"greaterEqual">;
  /** `this < other`. See {@link less}. */
  less: Binary<"less">;
  /** `this <= other`. See {@link lessEqual}. */
  lessEqual: Binary<"lessEqual">;
  /** Whether both items are true. See {@link logicalAnd}. */
  logicalAnd: Binary<"logicalAnd">;
  /** Whether either item is true. See {@link logicalOr}. */
  logicalOr: Binary<"logicalOr">;
  /** The greater of each pair. See {@link maximum}. */
  maximum: Binary<"maximum">;
  /** The lesser of each pair. See {@link minimum}. */
  minimum: Binary<"minimum">;
  /** `this × other`, item by item. See {@link multiply}. */
  multiply: Binary<"multiply">;
  /** `this != other`. See {@link notEqual}. */
  notEqual: Binary<"notEqual">;
  /** `this` to the power `other`. See {@link pow}. */
  pow: Binary<"pow">;
  /** What `floorDivide` leaves over, with the sign of `other`. See {@link remainder}. */
  remainder: Binary<"remainder">;
  /** `this − other`. See {@link subtract}. */
  subtract: Binary<"subtract">;

  /** Whether every item is nonzero. See {@link all}. */
  all: Reduce<"truth", ReduceOptions>;
  /** Whether some item is nonzero. See {@link any}. */
  any: Reduce<"truth", ReduceOptions>;
  /** The index of the first greatest item. See {@link argmax}. */
  argmax: Reduce<"index", SearchOptions>;
  /** The index of the first least item. See {@link argmin}. */
  argmin: Reduce<"index", SearchOptions>;
  /** The greatest item. See {@link max}. */
  max: Reduce<"same", ReduceOptions>;
  /** The least item. See {@link min}. */
  min: Reduce<"same", ReduceOptions>;
  /** The arithmetic mean. See {@link mean}. */
  mean: Reduce<"mean", SumOptions>;
  /** The sum of the items. See {@link sum}. */
  sum: Reduce<"total", SumOptions>;
  /** The product of the items. See {@link prod}. */
  prod: Reduce<"total", SumOptions>;
  /** The standard deviation. See {@link std}. */
  std: Reduce<"spread", VarianceOptions>;
  /** The mean squared distance from the mean. See {@link variance}. */
  var: Reduce<"spread", VarianceOptions>;

  /** The indices that would sort the items. See {@link argsort}. */
  argsort(options?: SortOptions): Indices;
  /** A copy in another dtype, which may truncate or wrap. See {@link astype}. */
  astype<X, D extends DType>(this: X, dtype: D, options?: AstypeOptions): Result<D, ShapeOf<X>>;
  /** Each item limited to `[min, max]`. See {@link clip}. */
  clip<
    X,
    const Min extends Bound | ClipOptions = undefined,
    const Max extends Bound = undefined,
    const Options extends ElementwiseOptions = never,
  >(this: X, min?: Min, max?: Max, options?: Options): Clipped<X, Min, Max, Options>;
  /** A new row-major array with the same items. See {@link copy}. */
  copy<X>(this: X): Like<X>;
  /** The running sums along an axis. See {@link cumulativeSum}. */
  cumulativeSum<X, D extends DType = never, Out extends NDArray = never>(
    this: X,
    options?: Typed<CumulativeOptions, D, Out>,
  ): Result<Or<D, Widened<DTypeOf<X>>>, Unknown, Out>;
  /** A view with new axes of length 1. See {@link expandDims}. */
  expandDims<X>(this: X, axis?: Parameters<typeof expandDims>[1]): Like<X, Unknown>;
  /** A new vector of the items, in row-major order. See {@link flatten}. */
  flatten<X>(this: X): Like<X, Reshaped<ShapeOf<X>, [-1]>>;
  /** The matrix product. See {@link matmul}. */
  matmul<X, const B extends Operand, Out extends NDArray = never>(
    this: X,
    other: B & Unless<MatrixProduct<ShapeOf<X>, ShapeOf<B>>>,
    options?: Typed<MatmulOptions, never, Out>,
  ): Result<Promote<KindOf<X>, KindOf<B>>, MatrixProduct<ShapeOf<X>, ShapeOf<B>>, Out>;
  /** A view with the axes in another order. See {@link permuteDims}. */
  permuteDims<X, const Axes extends Dims | undefined = undefined>(
    this: X,
    axes?: Axes & Unless<Permuted<ShapeOf<X>, Axes>>,
  ): Like<X, Permuted<ShapeOf<X>, Axes>>;
  /** The same items under another shape, as a view where the strides allow. See {@link reshape}. */
  reshape<X, const S extends number | Dims>(
    this: X,
    shape: S & Unless<Reshaped<ShapeOf<X>, Lengths<S>>>,
    options?: ReshapeOptions,
  ): Like<X, Reshaped<ShapeOf<X>, Lengths<S>>>;
  /** A view without axes of length 1. See {@link squeeze}. */
  squeeze<X>(this: X, axis?: Parameters<typeof squeeze>[1]): Like<X, Unknown>;
  /** A view with two axes swapped. See {@link swapaxes}. */
  swapaxes<X, I extends number, J extends number>(
    this: X,
    axis1: I,
    axis2: J & Unless<Swapped<ShapeOf<X>, I, J>>,
  ): Like<X, Swapped<ShapeOf<X>, I, J>>;
  /** A new array of the items or sub-arrays at `indices`. See {@link take}. */
  take<X>(this: X, indices: Operand, options?: TakeOptions): Like<X, Unknown>;
  /** A view of the same bytes as another dtype. See {@link view}. */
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
