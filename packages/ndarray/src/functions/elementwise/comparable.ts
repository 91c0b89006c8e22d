// Keeps JavaScript values from being rounded by the comparisons that they take part in.
import { View } from "@ndkit/engine";
import { type DType, dtypes, isInexact, isInteger } from "@ndkit/primitives";
import { fitsInteger, type Scalar } from "../../values/items.ts";
import { materialize } from "../../values/literal.ts";
import type { Source } from "../../values/operands.ts";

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
  return {
    view,
    rest: materialize(op, { shape: source.shape, kind, values: errors, numbers: undefined }, "float64"),
  };
}
