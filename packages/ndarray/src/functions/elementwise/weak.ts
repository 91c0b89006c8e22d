// Keeps JavaScript values from silently changing the integers that they meet.
import { type DType, dtypes, isInexact, isInteger, PrecisionError } from "@ndkit/primitives";
import { View } from "../../engine/view.ts";
import { extremesOf, isWideInteger } from "../../values/exact.ts";
import { fitsInteger, type Scalar } from "../../values/items.ts";
import { materialize } from "../../values/literal.ts";
import type { Source } from "../../values/operands.ts";

/** `ids.add(1)` computes in float64, which would change an id beyond 2^53 without a word. */
export function guardWideIntegers(op: string, [a, b]: Source[]): void {
  const [array, literal] = a instanceof View ? [a, b] : [b, a];
  if (!(array instanceof View) || literal instanceof View || !isWideInteger(array.dtype)) return;
  if (!literal.values.every((value) => typeof value !== "number" || Number.isInteger(value))) return;
  if (array.size === 0) return;
  const inexact = extremesOf(array).find((item) => item > 2 ** 53 || item < -(2 ** 53));
  if (inexact === undefined) return;
  throw new PrecisionError(
    `${op}: a number makes this ${array.dtype} array float64, which cannot hold its item ${inexact}; ` +
      `write the operand as a bigint, such as 1n, to stay exact`,
  );
}

/** How far a value lies above the float64 nearest to it. */
function roundingError(value: Scalar): number {
  if (typeof value !== "bigint") return 0;
  const nearest = Number(value);
  return Number.isFinite(nearest) ? Number(value - BigInt(nearest)) : -Math.sign(nearest);
}

/**
 * An operand of a comparison. A `number` rounds to the dtype of a float array beside it, so that a float32
 * that was stored as 0.1 equals 0.1. Every other value stays exact, as `view + rest` if no dtype holds it.
 */
export function comparable(
  op: string,
  source: Source,
  other: Source,
  common: DType,
): { view: View; rest?: View } {
  if (source instanceof View) return { view: source };
  const { kind, values } = source;
  const beside = other instanceof View ? other.dtype : "int64";
  if (kind === "boolean" || kind === "Complex" || (kind === "number" && isInexact(beside))) {
    return { view: materialize(op, source, common) };
  }
  const holds = (dtype: DType) => values.every((value) => fitsInteger(dtype, value as number | bigint));
  const exact = isInteger(beside) && holds(beside) ? beside : dtypes.filter(isInteger).find(holds);
  const view = materialize(op, source, exact ?? "float64");
  const errors = exact === undefined ? values.map(roundingError) : [];
  if (errors.every((error) => error === 0)) return { view };
  return { view, rest: materialize(op, { shape: source.shape, kind, values: errors }, "float64") };
}
