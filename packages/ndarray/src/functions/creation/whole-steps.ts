import { castView, immediate, iota, type View } from "@ndkit/engine";
import { type DType, integerRange, PrecisionError } from "@ndkit/primitives";
import { doesNotFit, fitsInteger, isRounded } from "../../values/items.ts";

/**
 * A new vector of `start + i × step`, exactly, in an integer dtype.
 *
 * @throws {@link PrecisionError} if that cannot hold them all.
 */
export function wholeSteps(op: string, length: number, start: bigint, step: bigint, dtype: DType): View {
  if (length > 0 && !(fitsInteger(dtype, start) && fitsInteger(dtype, start + BigInt(length - 1) * step))) {
    const { min, max } = integerRange(dtype);
    const fitting = fitsInteger(dtype, start) ? ((step > 0n ? max : min) - start) / step + 1n : 0n;
    const first = start + fitting * step;
    throw doesNotFit(op, Number.isSafeInteger(Number(first)) ? Number(first) : first, dtype);
  }
  // The steps wrap, which leaves the right low bits.
  if (dtype !== "int32")
    return castView(iota(length, immediate("int64", start), immediate("int64", step)), dtype);
  return iota(length, immediate(dtype, Number(start)), immediate(dtype, Number(BigInt.asIntN(32, step))));
}

/** @throws {@link PrecisionError} for a bigint that a float would round, since the range would be another. */
export function asFloat(op: string, bound: number | bigint | boolean): number {
  if (!isRounded(bound)) return Number(bound);
  throw new PrecisionError(
    `${op}: a float cannot hold the end ${bound}; pass { dtype: "int64" } to stay exact`,
  );
}
