import { asarray, NDArray, type Operand, take } from "@ndkit/ndarray";
import {
  ArgumentError,
  checkFlag,
  checkInteger,
  checkOptions,
  type DTypeOfKind,
  describe,
  dtypes,
  integerRange,
  isInteger,
  PrecisionError,
} from "@ndkit/primitives";
import { type Dims, normalizeAxis } from "@ndkit/shape";
import { fillIntegers } from "./integers.ts";
import { standardNormal } from "./normal.ts";
import { checkDTypeAmong, checkFinite, checkWhole } from "./parameters.ts";
import { Pcg64, seededState } from "./pcg64.ts";
import { fillPermutation } from "./permutation.ts";
import { filledArray } from "./results.ts";
import { entropyOf, type Seed } from "./seed-sequence.ts";

type FloatDType = DTypeOfKind<"float">;
type WholeDType = DTypeOfKind<"bool" | "signed" | "unsigned">;

const FLOAT_DTYPES: readonly FloatDType[] = ["float16", "bfloat16", "float32", "float64"];
const WHOLE_DTYPES = dtypes.filter((dtype) => dtype === "bool" || isInteger(dtype)) as WholeDType[];

export interface DrawOptions<D> {
  /** Without it, the result is 0-d. */
  readonly shape?: number | Dims;
  readonly dtype?: D;
}

export interface UniformOptions<D = FloatDType> extends DrawOptions<D> {
  /** The default is 0. */
  readonly low?: number;
  /** The default is 1. */
  readonly high?: number;
}

export interface NormalOptions<D = FloatDType> extends DrawOptions<D> {
  /** The mean. The default is 0. */
  readonly loc?: number;
  /** The standard deviation. The default is 1. */
  readonly scale?: number;
}

export interface IntegersOptions<D = WholeDType> extends DrawOptions<D> {
  /** The default is 0. */
  readonly low?: number | bigint;
  readonly high: number | bigint;
  /** Whether `high` itself may be drawn. */
  readonly endpoint?: boolean;
}

export interface ShuffleOptions {
  /** The axis whose sub-arrays change places. The default is the first. */
  readonly axis?: number;
}

/** A stream of random arrays. Make one with {@link defaultRng}, not with `new`. */
export class Generator {
  readonly #bits: Pcg64;

  /** @internal */
  constructor(bits: Pcg64) {
    if (!(bits instanceof Pcg64)) throw new ArgumentError("Generator: make one with defaultRng(), not new");
    this.#bits = bits;
  }

  /** Floats in [0, 1). As in NumPy, float32 has a stream of its own, which uses half as many bits. */
  random<D extends "float32" | "float64" = "float64">(options?: DrawOptions<D>): NDArray<D> {
    const op = "random";
    checkOptions(op, options, ["shape", "dtype"]);
    const dtype = checkDTypeAmong(op, options?.dtype ?? "float64", ["float32", "float64"]);
    const bits = this.#bits;
    return filledArray(op, options?.shape, dtype, (items) => {
      if (dtype === "float32") for (let i = 0; i < items.length; i++) items[i] = bits.nextFloat();
      else for (let i = 0; i < items.length; i++) items[i] = bits.nextDouble();
    });
  }

  /** Floats spread evenly from `low` to `high`. Only rounding can give `high` itself. */
  uniform<D extends FloatDType = "float64">(options?: UniformOptions<D>): NDArray<D> {
    const op = "uniform";
    checkOptions(op, options, ["low", "high", "shape", "dtype"]);
    const low = checkFinite(op, "low", options?.low ?? 0);
    const high = checkFinite(op, "high", options?.high ?? 1);
    if (high < low) throw new ArgumentError(`${op}: high must be at least low, ${low}, received ${high}`);
    const width = checkFinite(op, "high - low", high - low);
    const bits = this.#bits;
    return roundedDraws(op, options, (items) => {
      for (let i = 0; i < items.length; i++) items[i] = low + width * bits.nextDouble();
    });
  }

  /** Floats from the normal distribution. */
  normal<D extends FloatDType = "float64">(options?: NormalOptions<D>): NDArray<D> {
    const op = "normal";
    checkOptions(op, options, ["loc", "scale", "shape", "dtype"]);
    const loc = checkFinite(op, "loc", options?.loc ?? 0);
    const scale = checkFinite(op, "scale", options?.scale ?? 1);
    if (scale < 0) throw new ArgumentError(`${op}: scale must be at least 0, received ${scale}`);
    const bits = this.#bits;
    return roundedDraws(op, options, (items) => {
      for (let i = 0; i < items.length; i++) items[i] = loc + scale * standardNormal(bits);
    });
  }

  /**
   * Integers from `low` up to but not including `high`, int64 by default.
   *
   * @throws if there is no such integer, or if `dtype` cannot hold them all.
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).integers({ high: 10, shape: 3, dtype: "int32" }).toArray(); // => [0, 7, 6]
   */
  integers<D extends WholeDType = "int64">(options: IntegersOptions<D>): NDArray<D> {
    const op = "integers";
    checkOptions(op, options, ["low", "high", "shape", "dtype", "endpoint"]);
    const dtype = checkDTypeAmong(op, options?.dtype ?? "int64", WHOLE_DTYPES);
    const low = checkWhole(op, "low", options?.low ?? 0);
    const high = checkWhole(op, "high", options?.high);
    const endpoint = checkFlag(op, "endpoint", options.endpoint);
    const greatest = endpoint ? high : high - 1n;
    if (greatest < low) {
      throw new ArgumentError(
        `${op}: high must be ${endpoint ? "at least" : "above"} low, ${low}, received ${high}`,
      );
    }
    const { min, max } = integerRange(dtype);
    if (low < min || greatest > max) {
      throw new PrecisionError(
        `${op}: cannot draw ${low} to ${greatest} as ${dtype}, which holds ${min} to ${max}`,
      );
    }
    return filledArray(op, options.shape, dtype, (items) =>
      fillIntegers(this.#bits, items, dtype, low, greatest - low + 1n),
    );
  }

  /**
   * The int32 numbers below `count` in a random order, or a shuffled copy of an array.
   *
   * @example
   * import { defaultRng } from "@ndkit/random";
   * defaultRng(42).permutation(5).toArray(); // => [4, 2, 3, 1, 0]
   */
  permutation(count: number | bigint): NDArray<"int32">;
  permutation(x: Operand, options?: ShuffleOptions): NDArray;
  permutation(x: Operand, options?: ShuffleOptions): NDArray {
    const op = "permutation";
    if (typeof x === "number" || typeof x === "bigint") {
      axisOption(op, options, 1);
      return this.#order(op, checkInteger(op, "count", Number(x), 0));
    }
    const source = asarray(x);
    const axis = axisOption(op, options, source.ndim);
    return take(source, this.#order(op, source.shape[axis]), { axis });
  }

  /** Reorders an array along one axis, in place. */
  shuffle(x: NDArray, options?: ShuffleOptions): void {
    const op = "shuffle";
    if (!(x instanceof NDArray)) {
      throw new ArgumentError(`${op}: expected an NDArray to change in place, received ${describe(x)}`);
    }
    const axis = axisOption(op, options, x.ndim);
    // NumPy draws nothing for an empty array, however long the axis.
    if (x.size > 0) x.assign(take(x, this.#order(op, x.shape[axis]), { axis }));
  }

  #order(op: string, count: number): NDArray<"int32"> {
    return filledArray(op, count, "int32", (order) => fillPermutation(this.#bits, order));
  }
}

function axisOption(op: string, options: ShuffleOptions | undefined, ndim: number): number {
  checkOptions(op, options, ["axis"]);
  return normalizeAxis(op, options?.axis ?? 0, ndim);
}

/** Draws that are made in float64 and rounded once, so that every dtype follows the same stream. */
function roundedDraws(
  op: string,
  options: DrawOptions<FloatDType> | undefined,
  fill: (items: Float32Array | Float64Array) => void,
): NDArray {
  const dtype = checkDTypeAmong(op, options?.dtype ?? "float64", FLOAT_DTYPES);
  const stored = dtype === "float32" ? dtype : "float64";
  return filledArray(op, options?.shape, stored, fill).astype(dtype, { copy: false });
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
  return new Generator(new Pcg64(seededState(entropyOf("defaultRng", seed))));
}
