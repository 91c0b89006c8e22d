import { gatherAlong, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { type Option, toView, viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  checkInteger,
  checkOptions,
  describe,
  LimitError,
  type OrderedScalar,
  unwrapInteger,
  unwrapScalar,
} from "@ndkit/primitives";
import { noteState } from "@ndkit/primitives/internal";
import { checkShape, normalizeAxis } from "@ndkit/shape";
import { fillPermutation } from "./algorithms/permutation.ts";
import { Pcg64, seededState } from "./bits/pcg64.ts";
import { entropyOf, type Seed, type SeedSequence } from "./bits/seed-sequence.ts";
import { drawBernoulli, drawCategorical, drawDirichlets, drawMultinomials } from "./methods/categories.ts";
import { chooseItems, choosePositions } from "./methods/choice.ts";
import { draw } from "./methods/draw.ts";
import { drawSingles } from "./methods/from-words.ts";
import { drawIntegers } from "./methods/integers.ts";
import { drawMultivariateNormal } from "./methods/multivariate-normal.ts";
import type {
  BernoulliOptions,
  BetaOptions,
  BinomialOptions,
  CategoricalOptions,
  ChoiceOptions,
  DirichletOptions,
  Drawn,
  DrawOptions,
  ExponentialOptions,
  GammaOptions,
  IntegersOptions,
  LognormalOptions,
  MultinomialOptions,
  MultivariateNormalOptions,
  NormalOptions,
  PoissonOptions,
  ShuffleOptions,
  Size,
  UniformOptions,
} from "./methods/options.ts";
import { checkDTypeAmong, resultShape } from "./methods/parameters.ts";
import { drawn, type FloatDType, type IntegerDType, type WholeDType } from "./methods/results.ts";
import { type GeneratorJSON, readState, writeState } from "./saved-state.ts";

/** Generators live on the JavaScript heap, which one call must not be able to exhaust. */
const MAX_SPAWN = 2 ** 20;

/** A generator's stream, which is about to be drawn from. */
export let bitsOf: (generator: Generator) => Pcg64;

/**
 * A stream of random arrays. Make one with {@link defaultRng}, not with `new`.
 *
 * A parameter that is out of range, NaN or infinite throws an {@link ArgumentError} before anything is drawn.
 */
export class Generator {
  #stream: Pcg64;
  #seedSequence: SeedSequence;
  #spawned: number;

  static {
    bitsOf = (generator) => generator.#bits;
  }

  /** @internal */
  constructor(bits: Pcg64, seedSequence: SeedSequence, spawned: number) {
    if (!(bits instanceof Pcg64)) throw new ArgumentError("Generator: make one with defaultRng(), not new");
    this.#stream = bits;
    this.#seedSequence = seedSequence;
    this.#spawned = spawned;
  }

  /** The stream, for a draw that `checkpoint` may have to repeat. */
  get #bits(): Pcg64 {
    noteState(this.#mark);
    return this.#stream;
  }

  readonly #mark = () => {
    const [stream, seedSequence, spawned] = [this.#stream.copy(), this.#seedSequence, this.#spawned];
    return () => {
      [this.#stream, this.#seedSequence, this.#spawned] = [stream.copy(), seedSequence, spawned];
    };
  };

  /**
   * A generator that carries on from a state that {@link toJSON} gave.
   *
   * @throws {@link ArgumentError} if a field is missing or out of range.
   * @example
   * import { defaultRng, Generator } from "@ndkit/random";
   * const text = JSON.stringify(defaultRng(42));
   * Generator.fromJSON(JSON.parse(text)).random().item(); // => 0.7739560485559633
   */
  static fromJSON(json: GeneratorJSON): Generator {
    checkArity("fromJSON", arguments, 1);
    const { bits, seedSequence, spawned } = readState("Generator.fromJSON", json);
    return new Generator(new Pcg64(bits), seedSequence, spawned);
  }

  /** The name that `Object.prototype.toString` shows. It also keeps Vue from proxying the private fields away. */
  get [Symbol.toStringTag](): string {
    return "random.Generator";
  }

  /** All that decides the draws and the children still to come. */
  toJSON(): GeneratorJSON {
    return writeState({
      bits: this.#stream.save(),
      seedSequence: this.#seedSequence,
      spawned: this.#spawned,
    });
  }

  /**
   * Goes to a state that {@link toJSON} gave, in place, so that all who hold this generator follow.
   *
   * @throws {@link ArgumentError} if a field is missing or out of range.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng().resume(defaultRng(42).toJSON()).random().item(); // => 0.7739560485559633
   */
  resume(json: GeneratorJSON): this {
    checkArity("resume", arguments, 1);
    const { bits, seedSequence, spawned } = readState("resume", json);
    noteState(this.#mark);
    this.#stream = new Pcg64(bits);
    this.#seedSequence = seedSequence;
    this.#spawned = spawned;
    return this;
  }

  /**
   * New generators whose streams are independent of each other's and of this one's, from which it draws nothing.
   *
   * @throws {@link LimitError} for more than 2^20 at a time.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).spawn(2).map((child) => child.random().item()); // => [0.9167441575549085, 0.4674907799518424]
   */
  spawn(count: number): Generator[] {
    checkArity("spawn", arguments, 1);
    count = checkInteger("spawn", "count", count, 0);
    const first = this.#spawned;
    if (count > MAX_SPAWN || first + count >= 2 ** 32) {
      throw new LimitError(
        `spawn: a generator may have 2^20 children at a time and fewer than 2^32 in all, received ${count} after ${first}`,
      );
    }
    noteState(this.#mark);
    this.#spawned += count;
    const { entropy, spawnKey } = this.#seedSequence;
    return Array.from({ length: count }, (_, i) => seeded({ entropy, spawnKey: spawnKey.concat(first + i) }));
  }

  /** Floats in [0, 1). As in NumPy, float32 has a stream of its own, which uses half as many bits. */
  random<D extends "float32" | "float64" = "float64", const S extends Size = never>(
    options?: DrawOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    const op = "random";
    checkArity(op, arguments, 1);
    checkOptions(op, options, ["shape", "dtype"]);
    const dtype = checkDTypeAmong(op, options?.dtype ?? "float64", ["float32", "float64"]);
    const bits = this.#bits;
    const shape = resultShape(op, options?.shape, []);
    if (dtype === "float32") return new NDArray(drawSingles(bits, shape));
    return new NDArray(drawn(dtype, shape, [], (items) => bits.fillDoubles(items, 0, items.length, 0, 1)));
  }

  /** Floats spread evenly from `low` to `high`. Only rounding can give `high` itself. */
  uniform<D extends FloatDType = "float64", const S extends Size = never>(
    options?: UniformOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("uniform", arguments, 1);
    return new NDArray(draw.uniform(this.#bits, options));
  }

  /**
   * Floats from the normal distribution.
   *
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).normal({ loc: [0, 100], shape: [3, 2] }).shape; // => [3, 2]
   */
  normal<D extends FloatDType = "float64", const S extends Size = never>(
    options?: NormalOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("normal", arguments, 1);
    return new NDArray(draw.normal(this.#bits, options));
  }

  /** Floats whose logarithms have the normal distribution. */
  lognormal<D extends FloatDType = "float64", const S extends Size = never>(
    options?: LognormalOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("lognormal", arguments, 1);
    return new NDArray(draw.lognormal(this.#bits, options));
  }

  /** Floats from the exponential distribution. */
  exponential<D extends FloatDType = "float64", const S extends Size = never>(
    options?: ExponentialOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("exponential", arguments, 1);
    return new NDArray(draw.exponential(this.#bits, options));
  }

  /** Floats from the gamma distribution, whose mean is `alpha × scale`. */
  gamma<D extends FloatDType = "float64", const S extends Size = never>(
    options: GammaOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("gamma", arguments, 1);
    return new NDArray(draw.gamma(this.#bits, options));
  }

  /** Floats from 0 to 1, from the beta distribution, whose mean is `a / (a + b)`. */
  beta<D extends FloatDType = "float64", const S extends Size = never>(
    options: BetaOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("beta", arguments, 1);
    return new NDArray(draw.beta(this.#bits, options));
  }

  /**
   * The numbers of successes in `n` trials, int64 by default.
   *
   * @throws {@link PrecisionError} if an integer `dtype` cannot hold a draw.
   */
  binomial<D extends IntegerDType | FloatDType = "int64", const S extends Size = never>(
    options: BinomialOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("binomial", arguments, 1);
    return new NDArray(draw.binomial(this.#bits, options));
  }

  /**
   * Counts from the Poisson distribution, int64 by default.
   *
   * @throws {@link PrecisionError} if an integer `dtype` cannot hold a draw.
   */
  poisson<D extends IntegerDType | FloatDType = "int64", const S extends Size = never>(
    options?: PoissonOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("poisson", arguments, 1);
    return new NDArray(draw.poisson(this.#bits, options));
  }

  /**
   * True with probability `p`: whether a draw of {@link random} is below it. It is bool by default.
   *
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).bernoulli({ p: [0, 0.5, 0.5, 1] }).toArray(); // => [false, true, false, true]
   */
  bernoulli<D extends WholeDType | FloatDType = "bool", const S extends Size = never>(
    options?: BernoulliOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("bernoulli", arguments, 1);
    return new NDArray(drawBernoulli(this.#bits, options));
  }

  /**
   * For each row of `logits`, the index of a category, drawn with the probabilities that `softmax` gives. It is int32
   * by default.
   *
   * @throws {@link ArgumentError} if a row holds NaN or `Infinity`, or only `-Infinity`.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).categorical({ logits: [[0, 0, 0], [-Infinity, 5, -Infinity]] }).toArray(); // => [2, 1]
   */
  categorical<D extends IntegerDType = "int32", const S extends Size = never>(
    options: CategoricalOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("categorical", arguments, 1);
    return new NDArray(drawCategorical(this.#bits, options));
  }

  /**
   * Along the last axis, how many of `n` trials fall in each category, int64 by default.
   *
   * @throws {@link ArgumentError} unless `p` sums to 1.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).multinomial({ n: [10, 20], p: [0.5, 0.3, 0.2] }).sum({ axis: 1 }).toArray(); // => [10n, 20n]
   */
  multinomial<D extends IntegerDType | FloatDType = "int64">(
    options: MultinomialOptions<D>,
  ): NDArray<NoInfer<D>> {
    checkArity("multinomial", arguments, 1);
    return new NDArray(drawMultinomials(this.#bits, options));
  }

  /**
   * Along the last axis, shares that sum to 1, from the Dirichlet distribution. Their means are in proportion to `alpha`.
   *
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).dirichlet({ alpha: [1, 2, 7], shape: 5 }).shape; // => [5, 3]
   */
  dirichlet<D extends FloatDType = "float64">(options: DirichletOptions<D>): NDArray<NoInfer<D>> {
    checkArity("dirichlet", arguments, 1);
    return new NDArray(drawDirichlets(this.#bits, options));
  }

  /**
   * Vectors, along the last axis, from the normal distribution with this mean and covariance.
   *
   * @throws {@link ArgumentError} unless `cov` is symmetric and positive semi-definite.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).multivariateNormal({ mean: [0, 5], cov: [[2, 1], [1, 2]], shape: 10 }).shape; // => [10, 2]
   */
  multivariateNormal<D extends FloatDType = "float64">(
    options: MultivariateNormalOptions<D>,
  ): NDArray<NoInfer<D>> {
    checkArity("multivariateNormal", arguments, 1);
    return new NDArray(drawMultivariateNormal(this.#bits, options));
  }

  /**
   * Integers from `low` up to but not including `high`, int64 by default.
   *
   * @throws {@link ArgumentError} if there is no such integer, and {@link PrecisionError} if `dtype` cannot hold them all.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).integers({ high: 10, shape: 3, dtype: "int32" }).toArray(); // => [0, 7, 6]
   */
  integers<D extends WholeDType = "int64", const S extends Size = never>(
    options: IntegersOptions<D> & Option<"shape", S>,
  ): Drawn<D, S> {
    checkArity("integers", arguments, 1);
    return new NDArray(drawIntegers(this.#bits, options));
  }

  /**
   * A sample of the numbers below `count`, int32 by default.
   *
   * @throws {@link ArgumentError} if there are too few to pick from, or `p` does not sum to 1.
   */
  choice<D extends IntegerDType = "int32">(
    count: number | bigint | OrderedScalar,
    options?: ChoiceOptions & DrawOptions<D>,
  ): NDArray<NoInfer<D>>;
  /**
   * A sample of the sub-arrays along one axis of `x`, with `shape` in the place of that axis.
   *
   * @throws {@link ArgumentError} if there are too few to pick from, or `p` does not sum to 1.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).choice([10, 20, 30], { shape: 4, p: [0.5, 0, 0.5] }).toArray(); // => [30, 10, 30, 30]
   */
  choice(x: Operand, options?: ChoiceOptions & ShuffleOptions): NDArray;
  choice(x: Operand, options?: ChoiceOptions): NDArray {
    checkArity("choice", arguments, 2);
    const count = countIn(x);
    return count === undefined
      ? chooseItems(this.#bits, x, options)
      : choosePositions(this.#bits, count, options);
  }

  /**
   * The int32 numbers below `count` in a random order.
   *
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).permutation(5).toArray(); // => [4, 2, 3, 1, 0]
   */
  permutation(count: number | bigint | OrderedScalar): NDArray<"int32">;
  /** A copy of `x`, shuffled along one axis. */
  permutation(x: Operand, options?: ShuffleOptions): NDArray;
  permutation(x: Operand, options?: ShuffleOptions): NDArray {
    const op = "permutation";
    checkArity(op, arguments, 2);
    const count = countIn(x);
    if (count !== undefined) {
      axisOption(op, options, 1);
      return new NDArray(this.#order(op, checkInteger(op, "count", count, 0)));
    }
    const source = toView(op, x);
    const axis = axisOption(op, options, source.ndim);
    return this.#permuted(op, source, axis);
  }

  /** Reorders an array along one axis, in place. */
  shuffle(x: NDArray, options?: ShuffleOptions): void {
    const op = "shuffle";
    checkArity(op, arguments, 2);
    if (!(x instanceof NDArray)) {
      throw new ArgumentError(`${op}: expected an NDArray to change in place, received ${describe(x)}`);
    }
    const axis = axisOption(op, options, x.ndim);
    // NumPy draws nothing for an empty array, however long the axis.
    if (x.size > 0) x.assign(this.#permuted(op, viewOf(x), axis));
  }

  #order(op: string, count: number): View {
    return drawn("int32", checkShape(op, count), [], (order) => fillPermutation(this.#bits, order));
  }

  #permuted(op: string, source: View, axis: number): NDArray {
    return new NDArray(gatherAlong(op, source, axis, this.#order(op, source.shape[axis])));
  }
}

function axisOption(op: string, options: ShuffleOptions | undefined, ndim: number): number {
  checkOptions(op, options, ["axis"]);
  return normalizeAxis(op, options?.axis ?? 0, ndim);
}

/** The number that stands in the place of an array, if one does. */
function countIn(x: Operand): number | undefined {
  const value = unwrapInteger(unwrapScalar(x));
  return typeof value === "number" ? value : undefined;
}

function seeded(seedSequence: SeedSequence): Generator {
  return new Generator(new Pcg64(seededState(seedSequence)), seedSequence, 0);
}

/**
 * A generator that draws what NumPy's `default_rng(seed)` does. With no seed, every one is different.
 * It is not fit for secrets.
 *
 * @throws {@link ArgumentError} if the seed is negative or not whole.
 * @example
 * import { defaultRng } from "@ndkit/random";
 * defaultRng(42).random().item(); // => 0.7739560485559633
 */
export function defaultRng(seed?: Seed): Generator {
  checkArity("defaultRng", arguments, 1);
  return seeded({ entropy: entropyOf("defaultRng", seed), spawnKey: [] });
}
