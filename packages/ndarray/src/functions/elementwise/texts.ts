// The elementwise ops that have a meaning for `string` and `bytes`: comparing items, and choosing among them.
import { mapRow, type View } from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { evaluateTexts, rankTexts } from "../../values/texts.ts";

/** Ranking sorts the texts, which these can do without. */
const rules = {
  where: (condition: number, a: string, b: string) => (condition ? a : b),
  equal: (a: string, b: string) => +(a === b),
  notEqual: (a: string, b: string) => +(a !== b),
};

/** A new array of `shape` and `dtype`, which is the row's result for these inputs. */
export function applyToTexts(
  op: string,
  name: ElementwiseName,
  inputs: View[],
  dtype: DType,
  shape: Dims,
): View {
  if (name in rules) return evaluateTexts(inputs, dtype, shape, rules[name as keyof typeof rules]);
  const { ranks, textsOf } = rankTexts(op, inputs);
  const result = mapRow(name, "int32", ...ranks);
  return dtype === "bool" ? result : textsOf(result);
}
