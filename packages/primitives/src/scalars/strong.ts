/** The dtype of a `Float` or of a `Double`. */
export type ScalarDType = "float32" | "float64";

/**
 * All that a function needs to know of a `Float` or a `Double` that it is passed. Recognising them by this
 * class lets a bundler drop their methods from a program that never makes one.
 */
export abstract class StrongScalar {
  /** The precision. */
  abstract readonly dtype: ScalarDType;
  /** The value, exactly. */
  abstract readonly data: number;
}

/**
 * The number inside a `Float` or a `Double`. Any other value is returned as it is, so that a parameter can
 * be read with this and then checked as a plain number.
 *
 * @example
 * import { Float, unwrapScalar } from "@ndkit/primitives";
 * [new Float(0.5), 2n].map(unwrapScalar); // => [0.5, 2n]
 */
export function unwrapScalar<T>(value: T): Exclude<T, StrongScalar> | number {
  return value instanceof StrongScalar ? value.data : (value as Exclude<T, StrongScalar>);
}
