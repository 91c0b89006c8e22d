// A `number` makes the integers beside it float64, which would change an id beyond 2^53 without a word.
import { apply, composite, mapRow, unlikely, View } from "@ndkit/engine";
import { isInexact, PrecisionError } from "@ndkit/primitives";
import { isWideInteger } from "./dtypes.ts";
import { firstWhere } from "./exact.ts";
import { isRounded, type Literal, scalarView } from "./items.ts";

const GREATEST_EXACT = 2n ** 53n;

function wouldRound(op: string, what: string, item: unknown): PrecisionError {
  return new PrecisionError(
    `${op}: a number makes ${what} float64, which cannot hold its item ${item}; ` +
      `write the operand as a bigint, such as 1n, to stay exact`,
  );
}

const checkRange = composite("guardWideIntegers", ([view], op: string): View[] => {
  const { dtype } = view;
  let isOutside = mapRow("greater", dtype, view, scalarView(op, dtype, GREATEST_EXACT));
  if (dtype === "int64") {
    const isBelow = mapRow("less", dtype, view, scalarView(op, dtype, -GREATEST_EXACT));
    isOutside = mapRow("logicalOr", "bool", isOutside, isBelow);
  }
  if (unlikely(isOutside)) throw wouldRound(op, `this ${dtype} array`, firstWhere(view, isOutside));
  return [];
});

/** Whether a number among the values shows that a float result is meant. */
function asksForFloats({ values }: Literal, chooses: boolean): boolean {
  const isFraction = (value: number) => !Number.isInteger(value) && (!chooses || Number.isFinite(value));
  return values.some((value) => typeof value === "number" && isFraction(value));
}

/**
 * For operands that are about to become float64.
 *
 * @param chooses The result's items are the operands' own, so that NaN or an infinity is only a marker or a bound.
 * @throws {@link PrecisionError} if only whole numbers make them so, and that would round a 64-bit integer.
 */
export function guardWideIntegers(op: string, sources: readonly (View | Literal)[], chooses = false): void {
  let isAtRisk = false;
  let hasNumber = false;
  for (const source of sources) {
    if (source instanceof View && isInexact(source.dtype)) return;
    if (source instanceof View) isAtRisk ||= isWideInteger(source.dtype);
    else isAtRisk ||= source.numbers === undefined && source.values.some(isRounded);
    hasNumber ||= !(source instanceof View) && source.kind === "number";
  }
  if (!isAtRisk || !hasNumber) return;
  if (sources.some((source) => !(source instanceof View) && asksForFloats(source, chooses))) return;
  for (const source of sources) {
    const rounded = source instanceof View || source.numbers ? undefined : source.values.find(isRounded);
    if (rounded !== undefined) throw wouldRound(op, "the bigints beside it", rounded);
    if (source instanceof View && isWideInteger(source.dtype)) apply(checkRange, [source], op);
  }
}
