// The elementwise ops that have a meaning for `string` and `bytes`: comparing items, and choosing among them.
import { type ElementwiseName, elementwiseKernel } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { copyInto, map } from "../../engine/compute.ts";
import { allocate, type View } from "../../engine/view.ts";
import { rankTexts, storedTexts } from "../../values/texts.ts";

/** A new array of `shape` and `dtype`, which is the row's result for these inputs. */
export function applyToTexts(
  op: string,
  name: ElementwiseName,
  inputs: View[],
  dtype: DType,
  shape: Dims,
): View {
  const result = allocate(dtype, shape);
  const lastTwo = () => inputs.slice(-2).map((input) => storedTexts(input.broadcastTo(op, shape)));
  // Ranking sorts the texts, which these three can do without.
  if (name === "where") {
    const [a, b] = lastTwo();
    const mask = copyInto(allocate("bool", shape), inputs[0]).storage.elements("bool");
    const { texts } = result.storage;
    for (let i = 0; i < a.length; i++) texts[i] = mask[i] ? a[i] : b[i];
    return result;
  }
  if (name === "equal" || name === "notEqual") {
    const [a, b] = lastTwo();
    const flags = result.storage.elements("bool");
    for (let i = 0; i < a.length; i++) flags[i] = Number((a[i] === b[i]) === (name === "equal"));
    return result;
  }
  const { ranks, textsOf } = rankTexts(op, inputs);
  const kernel = elementwiseKernel(name, "int32");
  if (dtype === "bool") return map(kernel, ranks, result);
  return textsOf(map(kernel, ranks, allocate("int32", shape)));
}
