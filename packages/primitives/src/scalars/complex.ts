import { DESCRIBE } from "../describe.ts";
import { ArgumentError } from "../errors.ts";
import { type OrderedScalar, unwrapScalar } from "./ordered.ts";

/**
 * An item of a complex array. As an operand it is weak, like Python's `complex`.
 *
 * @example
 * import { Complex } from "@ndkit/primitives";
 * String(new Complex(1, -2)); // => "1-2j"
 */
export class Complex {
  /** The real part. */
  readonly real: number;
  /** The imaginary part. */
  readonly imag: number;

  /** @throws {@link ArgumentError} unless each part is a number, a `Float` or a `Double`. */
  constructor(real: number | OrderedScalar, imag: number | OrderedScalar = 0) {
    this.real = unwrapScalar(real);
    this.imag = unwrapScalar(imag);
    if (typeof this.real !== "number" || typeof this.imag !== "number") {
      throw new ArgumentError(`Complex: expected two numbers, received ${typeof real} and ${typeof imag}`);
    }
    Object.freeze(this);
  }

  /** Python's notation, without the brackets: `1-2j`. */
  toString(): string {
    const negative = this.imag < 0 || Object.is(this.imag, -0);
    return `${this.real}${negative ? "-" : "+"}${Math.abs(this.imag)}j`;
  }

  /** @internal */
  [DESCRIBE](): string {
    return this.toString();
  }
}
