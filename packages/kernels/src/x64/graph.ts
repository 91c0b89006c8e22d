// The part of a kernel that a recipe can stand for.
import { inline } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { Kernel } from "../language/templates.ts";
import { memoryFormat, partsOf, termOf } from "../language/term.ts";
import { Value } from "../language/value.ts";

/** What a kernel computes from the parts of its inputs. */
export interface Graph {
  readonly inputs: readonly Value[];
  readonly results: readonly Value[];
}

/** Gives nothing for a kernel that needs more than its items, or has work that few items need. */
export function graphOf(kernel: Kernel): Graph | undefined {
  if (kernel.template !== "map" || kernel.isIndexed || kernel.tables || kernel.canFail) return undefined;
  const items = kernel.inputs.map((dtype) => {
    const { type, parts } = memoryFormat(dtype);
    return Array.from({ length: parts }, () => new Value("input", type));
  });
  const { result, isRare } = usualPath(() => inline(kernel, ...items.map(termOf)));
  return isRare === undefined ? { inputs: items.flat(), results: partsOf(result) } : undefined;
}
