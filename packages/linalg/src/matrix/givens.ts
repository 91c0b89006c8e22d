import { isSafeSquare } from "@ndkit/kernels/dense";
import type { Matrix } from "./matrix.ts";
import { procedure } from "./procedures.ts";

const rotateColumns = procedure("rotateColumns");

/** The real Givens rotation `[c, s; -s, c]`, generated as by LAPACK's `lartg`. One object is reused for many. */
export class GivensRotation {
  cosine = Math.SQRT1_2;
  sine = Math.SQRT1_2;

  /** Becomes the rotation that takes the pair `(f, g)` to `(r, 0)`, and returns `r`. */
  generate(f: number, g: number): number {
    const square = f * f + g * g;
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

  /** Multiplies two columns by this rotation's transpose. */
  rotateColumns(a: Matrix, first: number, second: number): void {
    rotateColumns(a, first, second, this.cosine, this.sine);
  }
}
