// Numbers that carry their precision and have a total order, after MXNet's MX_PRIMITIVE_TYPE.

import { checkChoice } from "../arguments.ts";
import { DESCRIBE, describe } from "../describe.ts";
import { ArgumentError } from "../errors.ts";
import { shortestFloat32 } from "./decimals.ts";

/** The dtype of a `Float` or of a `Double`. */
export type ScalarDType = "float32" | "float64";

/**
 * The number inside a `Float` or a `Double`. Any other value is returned as it is, so that a parameter can
 * be read with this and then checked as a plain number.
 *
 * @example
 * import { Float, unwrapScalar } from "@ndkit/primitives";
 * [new Float(0.5), 2n].map(unwrapScalar); // => [0.5, 2n]
 */
export function unwrapScalar<T>(value: T): Exclude<T, OrderedScalar> | number {
  return value instanceof OrderedScalar ? value.data : (value as Exclude<T, OrderedScalar>);
}

function numberOf(op: string, value: unknown): number {
  const number = unwrapScalar(value);
  if (typeof number === "number") return number;
  throw new ArgumentError(`${op}: expected a number, a Float or a Double, received ${describe(value)}`);
}

/**
 * The base of {@link Float} and {@link Double}, which are immutable. Their order is total, unlike that of
 * JavaScript's operators: -Infinity < -1 < -0 < 0 < 1 < Infinity < NaN, and NaN equals NaN. A plain number
 * on the other side counts as a `Double`.
 *
 * As an operand of an array function, a scalar is strong: it promotes as a 0-d array of its dtype does.
 */
export abstract class OrderedScalar<D extends ScalarDType = ScalarDType> {
  /** The precision. */
  readonly dtype: D;
  /** The value, exactly. */
  readonly data: number;

  protected constructor(op: string, dtype: D, value: number | OrderedScalar) {
    this.dtype = checkChoice(op, "dtype", dtype, ["float32", "float64"]) as D;
    const number = numberOf(op, value);
    this.data = dtype === "float32" ? Math.fround(number) : number;
    Object.freeze(this);
  }

  /** @internal */
  [DESCRIBE](): string {
    return `${this.dtype}(${this})`;
  }

  /**
   * -1, 0 or 1, as this is below, equal to or above `that`. Exact values are compared, whatever the classes.
   *
   * @example
   * import { Double, Float } from "@ndkit/primitives";
   * new Float(0.1).compare(new Double(0.1)); // => 1
   */
  compare(that: number | OrderedScalar): -1 | 0 | 1 {
    const a = this.data;
    const b = numberOf("compare", that);
    if (Object.is(a, b)) return 0;
    // Different values that `===` calls equal are the two zeros.
    const isBelow = a === b ? Object.is(a, -0) : a < b || Number.isNaN(b);
    return isBelow ? -1 : 1;
  }

  /** The same as {@link compare}. */
  compareTo(that: number | OrderedScalar): -1 | 0 | 1 {
    return this.compare(that);
  }

  /** Whether this is below `that`, by {@link compare}. */
  less(that: number | OrderedScalar): boolean {
    return this.compare(that) < 0;
  }

  /** Whether this is below or equal to `that`, by {@link compare}. */
  lessEqual(that: number | OrderedScalar): boolean {
    return this.compare(that) <= 0;
  }

  /** Whether this is above `that`, by {@link compare}. */
  greater(that: number | OrderedScalar): boolean {
    return this.compare(that) > 0;
  }

  /** Whether this is above or equal to `that`, by {@link compare}. */
  greaterEqual(that: number | OrderedScalar): boolean {
    return this.compare(that) >= 0;
  }

  /** Whether {@link compare} gives 0. It is false for a value that cannot be compared. */
  equals(that: unknown): boolean {
    return Object.is(this.data, unwrapScalar(that));
  }

  /** A scalar of the same class with the other sign. 0 becomes -0. */
  abstract negate(): OrderedScalar<D>;

  /** Lets `+x` and `Math` read the value. JavaScript's `<` then follows its own order, not {@link compare}. */
  valueOf(): number {
    return this.data;
  }

  /** The fewest digits that give the value back in its own precision, in JavaScript's notation. -0 keeps its sign. */
  abstract toString(): string;
}

function formatNumber(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

/**
 * A float32 scalar. The value is rounded to the nearest float32.
 *
 * @example
 * import { Float } from "@ndkit/primitives";
 * String(new Float(1 / 3).negate()); // => "-0.33333334"
 */
export class Float extends OrderedScalar<"float32"> {
  /** @throws {@link ArgumentError} unless `value` is a number, a `Float` or a `Double`. */
  constructor(value: number | OrderedScalar) {
    super("Float", "float32", value);
  }

  negate(): Float {
    return new Float(-this.data);
  }

  toString(): string {
    return formatNumber(shortestFloat32(this.data));
  }
}

/**
 * A float64 scalar.
 *
 * @example
 * import { Double } from "@ndkit/primitives";
 * new Double(-0).less(new Double(0)); // => true
 */
export class Double extends OrderedScalar<"float64"> {
  /** @throws {@link ArgumentError} unless `value` is a number, a `Float` or a `Double`. */
  constructor(value: number | OrderedScalar) {
    super("Double", "float64", value);
  }

  negate(): Double {
    return new Double(-this.data);
  }

  toString(): string {
    return formatNumber(this.data);
  }
}

/**
 * The order of {@link OrderedScalar.compare}, as a comparator for `sort`. It takes plain numbers too.
 *
 * @example
 * import { compareScalars } from "@ndkit/primitives";
 * [NaN, 0, 2, -0].sort(compareScalars); // => [-0, 0, 2, NaN]
 */
export function compareScalars(a: number | OrderedScalar, b: number | OrderedScalar): -1 | 0 | 1 {
  const op = "compareScalars";
  const scalar = a instanceof OrderedScalar ? a : new Double(numberOf(op, a));
  return scalar.compare(numberOf(op, b));
}

/**
 * Whether a value is a raw floating-point number, NaN and the infinities included. It is false for a
 * bigint, and for a `Float` or a `Double`, which `instanceof OrderedScalar` finds.
 */
export function isValidPrimitive(value: unknown): value is number {
  return typeof value === "number";
}
