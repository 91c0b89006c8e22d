// The form of a row in the tables of elementwise ops.
import type { HalfDType, Kind, NumericDType } from "@ndkit/primitives";
import type { Pair, Term } from "../language/term.ts";
import type { Value } from "../language/value.ts";

export const floats = ["float"] as const;
export const integers = ["signed", "unsigned"] as const;
export const numbers = [...integers, ...floats] as const;
export const reals = ["bool", ...numbers] as const;

export interface ElementwiseRow {
  /** The kinds of dtype that `body` is written for. */
  readonly kinds: readonly Kind[];
  /**
   * What becomes of operands of another kind: they go to the narrowest dtype of `kinds` that holds them,
   * or to the dtype named, if that is `bool` or of no lower kind. Otherwise they are refused.
   */
  readonly others?: "widen" | NumericDType;
  /** The result has the operands' dtype, that of their parts, the complex one with such parts, or `bool`. */
  readonly result: "same" | "real" | "complex" | "bool";
  /** The op only compares and chooses, so it takes `string` and `bytes` too. */
  readonly texts?: true;
  /** The first operand is a bool, and takes no part in promotion. */
  readonly conditional?: true;
  /** Operands are compared by their exact values, even where promotion would round them. */
  readonly compares?: true;
  /** People expect a whole `number` to leave 64-bit integers exact here, so it throws where it would not. */
  readonly guardsIntegers?: true;
  /** An int32 result can overflow, which is an error unless the caller asked for that dtype. */
  readonly overflows?: true;
  /** The op takes as many operands as this has parameters. */
  readonly body: (...operands: Value[]) => Term;
  /** The body for the bits of 16-bit floats, where going through float32 would give another answer. */
  half?(dtype: HalfDType, ...operands: Value[]): Value;
  /** The body for complex dtypes, if the op has a meaning there. */
  complex?(...operands: (Pair | Value)[]): Term;
}
