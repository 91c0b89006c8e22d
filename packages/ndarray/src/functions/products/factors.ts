// What the products share: their operands, the dtype that they accumulate in, and the check on int32.
import { mapAuxiliary, unlikely, View } from "@ndkit/engine";
import { checkDType, type DType, type NumericDType } from "@ndkit/primitives";
import { numericDType } from "../../values/checks.ts";
import { convertExactly } from "../../values/exact.ts";
import { commonDType, type Operand, readyFor, toSource } from "../../values/operands.ts";
import { widenedFor } from "../../values/output.ts";
import { overflowError } from "../../values/overflow.ts";
import { guardWideIntegers } from "../../values/wide-integers.ts";

/** The option that every product has. */
export interface ProductOptions {
  /**
   * The dtype to accumulate in, and of the result. The default is the operands' common one, or that of a wider `out`.
   * `"int32"` lets that dtype wrap.
   */
  readonly dtype?: DType;
}

/** The operands as arrays. JavaScript values take the dtype that was asked for, or else the common one. */
export function readInputs(op: string, a: Operand, b: Operand, requested: DType | undefined): View[] {
  const sources = [toSource(op, a), toSource(op, b)];
  if (sources[0] instanceof View && sources[1] instanceof View) return sources as View[];
  const dtype = numericDType(
    op,
    requested === undefined ? commonDType(op, sources) : checkDType(op, requested),
  );
  if (requested === undefined) guardWideIntegers(op, sources);
  return sources.map((source) => readyFor(op, source, dtype));
}

/**
 * Gives what `multiply` makes of the factors, in the dtype that the options call for.
 *
 * @throws {@link PrecisionError} if that is int32, was not asked for by name, and overflows.
 */
export function accumulate(
  op: string,
  factors: readonly View[],
  { dtype: requested, out }: ProductOptions & { readonly out?: DType } = {},
  multiply: (a: View, b: View, dtype: NumericDType) => View,
): View {
  const common = numericDType(op, commonDType(op, factors));
  const dtype =
    requested === undefined ? widenedFor(op, common, out) : numericDType(op, checkDType(op, requested));
  const [a, b] = factors.map((factor) => convertExactly(op, factor, dtype));
  const product = multiply(a, b, dtype);
  if (dtype !== "int32" || requested !== undefined) return product;
  if (unlikely(mapAuxiliary("hasWrapped", dtype, product, multiply(a, b, "float64"))))
    throw overflowError(op);
  return product;
}
