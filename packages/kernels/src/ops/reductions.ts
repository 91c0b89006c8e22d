import type { NumericDType } from "@ndkit/primitives";
import { select, type Value } from "../language/value.ts";
import { multiplyComplex } from "../math/complex/arithmetic.ts";
import { formatOf } from "../math/floats.ts";
import type { ElementwiseName } from "./elementwise.ts";

/** A reduction, or a running total, that folds the items with an elementwise op. */
export interface FoldRow {
  readonly folds: ElementwiseName;
  /** The result for no items. Without one, reducing nothing is an error. */
  readonly identity?: number;
  /** Bools and narrow integers are folded as 64-bit integers. Such a fold also has a running form. */
  readonly widens?: true;
  /** The items must be folded one by one, not in a tree. */
  readonly inOrder?: true;
  /** It has kernels only for the dtypes that have NaN. */
  readonly isInexact?: true;
  /** The search that finds the item which this fold gives. */
  readonly search?: SearchName;
}

export const foldRows = {
  sum: { folds: "add", identity: 0, widens: true },
  // In a tree, the product of 0 to 999 would overflow in one branch, meet the 0 of another, and be NaN.
  prod: { folds: "multiply", identity: 1, widens: true, inOrder: true },
  max: { folds: "maximum", search: "argmax" },
  min: { folds: "minimum", search: "argmin" },
  nanmax: { folds: "fmax", isInexact: true },
  nanmin: { folds: "fmin", isInexact: true },
  all: { folds: "logicalAnd", identity: 1 },
  any: { folds: "logicalOr", identity: 0 },
} as const satisfies Record<string, FoldRow>;

export type FoldName = keyof typeof foldRows;

/** A search finds the first best item. Its row is the comparison that holds when an item is no better. */
export const searchRows = {
  argmax: "lessEqual",
  argmin: "greaterEqual",
} as const satisfies Record<string, ElementwiseName>;

export type SearchName = keyof typeof searchRows;

/** A sum of terms that are computed on the way, so that they never lie in memory. */
export interface SummandRow {
  readonly dtypes: readonly NumericDType[];
  /** The sum has the operands' dtype, `int32`, or that dtype's real part if its terms are squares. */
  readonly result: "same" | "real" | "int32";
  /** Each operand, and the term, is the list of its one or two parts. */
  term(...operands: Value[][]): Value[];
}

export const inexactDTypes = ["float32", "float64", "complex64", "complex128"] as const;

/**
 * A part that is not 0 adds at least the least normal float, which rounding drops from any square that matters. So a
 * total of 0 is exact, and one that has underflowed can be told from it.
 */
function sumOfSquares(parts: Value[]): Value {
  const squares = parts.map((part) => {
    const leastNormal = 2 ** (1 - formatOf(part).bias);
    const square = part.multiply(part);
    return select(part.equal(0), square, square.add(leastNormal));
  });
  return squares.reduce((a, b) => a.add(b));
}

export const summandRows = {
  count: { dtypes: ["bool"], result: "int32", term: ([x]) => [x.convert("int32")] },
  /** The conjugate of the first operand, times the second. */
  dot: {
    dtypes: ["int32", "int64", ...inexactDTypes],
    result: "same",
    term: ([real, imag], [c, d]) => {
      if (imag === undefined) return [real.multiply(c)];
      // Swapping the parts of the second factor, and of the product, conjugates the first.
      const product = multiplyComplex({ real, imag }, { real: d, imag: c });
      return [product.imag, product.real];
    },
  },
  squaredMagnitude: { dtypes: inexactDTypes, result: "real", term: (x) => [sumOfSquares(x)] },
  squaredDistance: {
    dtypes: inexactDTypes,
    result: "real",
    term: (x, y) => [sumOfSquares(x.map((part, i) => part.subtract(y[i])))],
  },
} as const satisfies Record<string, SummandRow>;

export type SummandName = keyof typeof summandRows;
