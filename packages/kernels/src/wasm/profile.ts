// What a map kernel's body asks of WebAssembly, for choosing which kernels share a loop.
import { cached } from "../catalogue/cached.ts";
import { traceItem } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { MapKernel } from "../language/templates.ts";
import { memoryFormat, partsOf, termOf } from "../language/term.ts";
import { Value } from "../language/value.ts";
import { fitsBytes } from "./expression.ts";

export interface Profile {
  /** How many primitives a usual item takes. */
  readonly weight: number;
  /** Whether it can take sixteen items to a register. */
  readonly worksOnBytes: boolean;
}

export const profileOf = cached((kernel: MapKernel): Profile => {
  const items = kernel.inputs
    .map(memoryFormat)
    .map(({ type, parts }) => Array.from({ length: parts }, () => new Value("input", type)));
  const integer = () => new Value("input", "int32");
  const { result: traced, isRare } = usualPath(() =>
    traceItem(kernel, { item: (input) => termOf(items[input]), tableLength: integer, index: integer }),
  );
  const values = new Set([...items.flat(), ...partsOf(traced.result), traced.fails]);
  // A set goes on through what is added to it.
  for (const { operands } of values) for (const operand of operands) values.add(operand);
  return {
    weight: [...values].filter(({ operands }) => operands.length > 0).length,
    worksOnBytes: !kernel.canFail && isRare === undefined && [...values].every(fitsBytes),
  };
});
