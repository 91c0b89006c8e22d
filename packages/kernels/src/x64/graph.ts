// The part of a kernel that a snippet can stand for.
import type { NumericDType } from "@ndkit/primitives";
import { inline } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { Kernel, MapKernel, ReduceKernel } from "../language/templates.ts";
import { memoryFormat, partsOf, termOf } from "../language/term.ts";
import { Value } from "../language/value.ts";

/** What a kernel computes from the parts of its inputs. */
export interface Graph {
  readonly inputs: readonly Value[];
  readonly results: readonly Value[];
}

function placeholders(dtype: NumericDType): Value[] {
  const { type, parts } = memoryFormat(dtype);
  return Array.from({ length: parts }, () => new Value("input", type));
}

function graphOfMap(kernel: MapKernel): Graph | undefined {
  if (kernel.isIndexed || kernel.tables || kernel.canFail) return undefined;
  const items = kernel.inputs.map(placeholders);
  const { result, isRare } = usualPath(() => inline(kernel, ...items.map(termOf)));
  return isRare === undefined ? { inputs: items.flat(), results: partsOf(result) } : undefined;
}

/**
 * Adds one term to a total, which is the last input. A sum's kernel adds 0 to each term, so no total is ever -0.
 * Starting the total at 0 gives the same bits.
 */
function graphOfSum(kernel: ReduceKernel): Graph | undefined {
  if (kernel.outputs.length > 1) return undefined;
  const items = kernel.inputs.map(placeholders);
  const totals = placeholders(kernel.outputs[0]);
  const state = kernel.start(items.map(termOf), new Value("input", "int32"));
  const starts = partsOf(state[0]);
  const combined = partsOf(kernel.combine([termOf(totals)], state, true)[0]);
  const adds = ({ primitive, operands }: Value, i: number) =>
    primitive === "add" && operands[0] === totals[i] && operands[1] === starts[i];
  const addsZero = ({ primitive, operands }: Value) =>
    primitive === "add" && Object.is(Number(operands[1].literal), 0);
  if (!combined.every(adds) || !starts.every(addsZero)) return undefined;
  return {
    inputs: [...items.flat(), ...totals],
    results: totals.map((total, i) => total.add(starts[i].operands[0])),
  };
}

/** Only a sum has one, or a map that needs nothing but its items and has no rare work. */
export function graphOf(kernel: Kernel): Graph | undefined {
  if (kernel.template === "map") return graphOfMap(kernel);
  return kernel.template === "reduce" ? graphOfSum(kernel) : undefined;
}
