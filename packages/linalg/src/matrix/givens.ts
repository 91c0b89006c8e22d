import type { Matrix } from "./matrix.ts";
import { conjugate, isSafeSquare, magnitude, phase, type Scalar, times } from "./scalar.ts";

/**
 * The Givens rotation `[c, s; -conj(s), c]`, with `c` real, generated as by LAPACK's `lartg`. The iterations make so
 * many that one object is reused.
 */
export class GivensRotation {
  cosine = Math.SQRT1_2;
  sine = Math.SQRT1_2;
  #imaginarySine = 0;

  /** Becomes the rotation that takes the real pair `(f, g)` to `(r, 0)`, and returns `r`. */
  generate(f: number, g: number): number {
    const square = f * f + g * g;
    this.#imaginarySine = 0;
    if (isSafeSquare(square)) {
      const length = Math.sqrt(square);
      this.cosine = f / length;
      this.sine = g / length;
      return length;
    }
    const largest = Math.max(Math.abs(f), Math.abs(g));
    if (largest > 0 && largest < Infinity) return largest * this.generate(f / largest, g / largest);
    this.cosine = 1;
    this.sine = 0;
    return f;
  }

  /** Becomes a rotation that clears the second of two entries, which may be complex. */
  generateComplex(f: Scalar, g: Scalar): void {
    if (f.im === 0 && g.im === 0) {
      this.generate(f.re, g.re);
      return;
    }
    this.generate(magnitude(f), magnitude(g));
    const direction = times(phase(f), conjugate(phase(g)));
    this.#imaginarySine = this.sine * direction.im;
    this.sine *= direction.re;
  }

  /** Multiplies two rows by this rotation, in the columns from `from` up to `to`. */
  rotateRows(a: Matrix, first: number, second: number, from: number, to: number): void {
    this.#rotate(
      a,
      a.indexOf(first, from),
      a.indexOf(second, from),
      a.columnStride,
      to - from,
      this.#imaginarySine,
    );
  }

  /** Multiplies two columns by this rotation's adjoint, in the rows from `from` up to `to`. */
  rotateColumns(a: Matrix, first: number, second: number, from = 0, to = a.rows): void {
    this.#rotate(
      a,
      a.indexOf(from, first),
      a.indexOf(from, second),
      a.rowStride,
      to - from,
      -this.#imaginarySine,
    );
  }

  #rotate(
    { memory: { data }, imaginary }: Matrix,
    x: number,
    y: number,
    step: number,
    count: number,
    twist: number,
  ) {
    const { cosine, sine } = this;
    if (imaginary === 0) {
      for (let i = 0; i < count; i++, x += step, y += step) {
        const first = data[x];
        const second = data[y];
        data[x] = cosine * first + sine * second;
        data[y] = cosine * second - sine * first;
      }
      return;
    }
    for (let i = 0; i < count; i++, x += step, y += step) {
      const firstRe = data[x];
      const firstIm = data[x + imaginary];
      const secondRe = data[y];
      const secondIm = data[y + imaginary];
      data[x] = cosine * firstRe + sine * secondRe - twist * secondIm;
      data[x + imaginary] = cosine * firstIm + sine * secondIm + twist * secondRe;
      data[y] = cosine * secondRe - sine * firstRe - twist * firstIm;
      data[y + imaginary] = cosine * secondIm - sine * firstIm + twist * firstRe;
    }
  }
}
