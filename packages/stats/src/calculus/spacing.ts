// What the functions of sampled curves share.
import { along, mapRow, type View } from "@ndkit/engine";
import type { Operand } from "@ndkit/ndarray";
import { isRecord } from "@ndkit/ndarray/internal";
import { checkOptions, type NumericDType } from "@ndkit/primitives";
import { span } from "@ndkit/shape";

/** The arguments after the first of a function whose second, an operand, may be left out. */
export function readSpacing<Options>(
  op: string,
  second: unknown,
  third: unknown,
  known: readonly string[],
): { spacing: Operand | undefined; options: Partial<Options> } {
  const isLeftOut = third === undefined && isRecord(second);
  const options = isLeftOut ? second : third;
  checkOptions(op, options, known);
  return {
    spacing: isLeftOut ? undefined : ((second as Operand | null) ?? undefined),
    options: options ?? {},
  };
}

/** Each item along an axis less the one before it, or with `"add"`, plus it. */
export function neighbours(row: "add" | "subtract", dtype: NumericDType, view: View, axis: number): View {
  return mapRow(row, dtype, along(view, axis, span(1)), along(view, axis, span(0, -1)));
}
