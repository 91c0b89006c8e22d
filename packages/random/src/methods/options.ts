// The options of a generator's methods.
import type { Operand } from "@ndkit/ndarray";
import type { Result } from "@ndkit/ndarray/internal";
import type { Cases, Lengths, Ready, ShapeLike, Unknown } from "@ndkit/shape";
import type { FloatDType, IntegerDType, WholeDType } from "./results.ts";

/** The shape of a draw: one length, or a list of them. */
export type Size = ShapeLike;

/** The draws for the options `dtype` and `shape`. Without a shape, they have that of the parameters. */
export type Drawn<D, S> = Result<Cases<Ready<S>, D>, [S] extends [never] ? Unknown : Lengths<S>>;

/**
 * The options of {@link Generator.random}, which the other distributions share. Their parameters may be arrays,
 * which broadcast against each other, and to `shape` if there is one.
 */
export interface DrawOptions<D> {
  /** The result's shape. The default is that of the parameters, and so 0-d if they are single numbers. */
  readonly shape?: ShapeLike;
  /** The result's dtype. The default is float64, unless the method says otherwise. */
  readonly dtype?: D;
}

/** The options of {@link Generator.uniform}. */
export interface UniformOptions<D = FloatDType> extends DrawOptions<D> {
  /** The default is 0. */
  readonly low?: Operand;
  /** The default is 1. */
  readonly high?: Operand;
}

/** The options of {@link Generator.normal}. */
export interface NormalOptions<D = FloatDType> extends DrawOptions<D> {
  /** The mean. The default is 0. */
  readonly loc?: Operand;
  /** The standard deviation. The default is 1. */
  readonly scale?: Operand;
}

/** The options of {@link Generator.lognormal}. */
export interface LognormalOptions<D = FloatDType> extends DrawOptions<D> {
  /** The mean of the logarithm. The default is 0. */
  readonly mean?: Operand;
  /** The standard deviation of the logarithm. The default is 1. */
  readonly sigma?: Operand;
}

/** The options of {@link Generator.exponential}. */
export interface ExponentialOptions<D = FloatDType> extends DrawOptions<D> {
  /** The mean, which is 1 over the rate. The default is 1. */
  readonly scale?: Operand;
}

/** The options of {@link Generator.gamma}. */
export interface GammaOptions<D = FloatDType> extends DrawOptions<D> {
  /** The distribution's shape parameter, which NumPy calls `shape`. */
  readonly alpha: Operand;
  /** The default is 1. */
  readonly scale?: Operand;
}

/** The options of {@link Generator.beta}. */
export interface BetaOptions<D = FloatDType> extends DrawOptions<D> {
  /** The first shape parameter, above 0. */
  readonly a: Operand;
  /** The second shape parameter, above 0. */
  readonly b: Operand;
}

/** The options of {@link Generator.binomial}. */
export interface BinomialOptions<D = IntegerDType | FloatDType> extends DrawOptions<D> {
  /** The number of trials. */
  readonly n: Operand;
  /** The chance of success in each. */
  readonly p: Operand;
}

/** The options of {@link Generator.poisson}. */
export interface PoissonOptions<D = IntegerDType | FloatDType> extends DrawOptions<D> {
  /** The mean. The default is 1. */
  readonly lam?: Operand;
}

/** The options of {@link Generator.integers}. */
export interface IntegersOptions<D = WholeDType> extends DrawOptions<D> {
  /** The default is 0. */
  readonly low?: Operand;
  /** One more than the greatest integer that may be drawn, or with `endpoint`, that integer. */
  readonly high: Operand;
  /** Whether `high` itself may be drawn. */
  readonly endpoint?: boolean;
}

/** The options of {@link Generator.multivariateNormal}. */
export interface MultivariateNormalOptions<D = FloatDType> {
  /** Of shape `[n]`. */
  readonly mean: Operand;
  /** Of shape `[n, n]`, symmetric and positive semi-definite. */
  readonly cov: Operand;
  /** The result's shape, but for its last axis, of length `n`. */
  readonly shape?: ShapeLike;
  /** The result's dtype. The default is float64. */
  readonly dtype?: D;
}

/** The options of {@link Generator.bernoulli}. */
export interface BernoulliOptions<D = WholeDType | FloatDType> extends DrawOptions<D> {
  /** The chance of true. The default is 0.5. */
  readonly p?: Operand;
}

/** The options of {@link Generator.categorical}. */
export interface CategoricalOptions<D = IntegerDType> {
  /** Along the last axis, the logarithms of the probabilities, plus any constant. `-Infinity` rules a category out. */
  readonly logits: Operand;
  /** The result's shape, to which the other axes of `logits` broadcast. The default is theirs. */
  readonly shape?: ShapeLike;
  /** The result's dtype. The default is int32. */
  readonly dtype?: D;
}

/** The options of {@link Generator.multinomial}. */
export interface MultinomialOptions<D = IntegerDType | FloatDType> {
  /** The number of trials. */
  readonly n: Operand;
  /** Along the last axis, the probabilities of the categories, which sum to 1. NumPy calls it `pvals`. */
  readonly p: Operand;
  /** The result's shape, but for its last axis. `n` and the other axes of `p` broadcast to it. */
  readonly shape?: ShapeLike;
  /** The result's dtype. The default is int64. */
  readonly dtype?: D;
}

/** The options of {@link Generator.dirichlet}. */
export interface DirichletOptions<D = FloatDType> {
  /** Along the last axis, the concentration of each category, at least 0. */
  readonly alpha: Operand;
  /** The result's shape, but for its last axis. The other axes of `alpha` broadcast to it. */
  readonly shape?: ShapeLike;
  /** The result's dtype. The default is float64. */
  readonly dtype?: D;
}

/** The options of {@link Generator.choice}. */
export interface ChoiceOptions {
  /** The shape of the sample. The default is a single pick. */
  readonly shape?: ShapeLike;
  /** Whether an item may be picked again. The default is true. */
  readonly replace?: boolean;
  /** The probability of each item. By default they are equal. */
  readonly p?: Operand | null;
  /** With neither `replace` nor `p`, false saves time by leaving the picks in no particular order. The default is true. */
  readonly shuffle?: boolean;
}

/** The axis that {@link Generator.shuffle}, {@link Generator.permutation} and {@link Generator.choice} work along. */
export interface ShuffleOptions {
  /** The axis whose sub-arrays are picked or change places. The default is the first. */
  readonly axis?: number;
}
