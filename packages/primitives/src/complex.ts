import { ArgumentError } from "./errors.ts";
import type { OrderedScalar } from "./scalars.ts";
import { unwrapScalar } from "./strong-scalar.ts";

/**
 * An item of a complex array. As an operand it is weak, like Python's `complex`.
 *
 * @example
 * import { Complex } from "@ndkit/primitives";
 * String(new Complex(1, -2)); // => "1-2j"
 */
export class Complex {
  readonly real: number;
  readonly imag: number;

  constructor(real: number | OrderedScalar, imag: number | OrderedScalar = 0) {
    this.real = unwrapScalar(real);
    this.imag = unwrapScalar(imag);
    if (typeof this.real !== "number" || typeof this.imag !== "number") {
      throw new ArgumentError(`Complex: expected two numbers, received ${typeof real} and ${typeof imag}`);
    }
    Object.freeze(this);
  }

  toString(): string {
    const negative = this.imag < 0 || Object.is(this.imag, -0);
    return `${this.real}${negative ? "-" : "+"}${Math.abs(this.imag)}j`;
  }
}
