// What the map, reduce and scan templates share in WebAssembly. No loop has a scalar tail: it runs on past the
// end of its tile, and what it reads and writes there is never used. So the last items cannot be treated differently.
import type { Kernel } from "../language/templates.ts";
import type { Term } from "../language/term.ts";
import type { Code } from "./encoding.ts";
import { EXTENT_PARAMETERS, KernelBuilder } from "./expression.ts";

/** The spare items that must follow every tile. */
export const WASM_TILE_PADDING = 16;

/** A map that fails fills the 16 bytes at this address with int32 ones. */
export const WASM_FAILURE_ADDRESS = 0;

/** A new function with the parameters of a kernel on tiles, and the means to reach its items. */
export function begin({ inputs, outputs }: Kernel, tables = 0) {
  const code = new KernelBuilder(EXTENT_PARAMETERS + inputs.length + outputs.length + tables);
  const [outer, length, inner, first, ...addresses] = code.parameters;
  const targets = addresses.slice(inputs.length);
  return {
    code,
    extent: { outer, length, inner, first },
    loadInput: (input: number, index: Code) => code.load(inputs[input], addresses[input], index),
    tableLength: (input: number) => code.parameters[code.parameters.length - inputs.length + input],
    loadInputs: (index: Code) => inputs.map((dtype, i) => code.load(dtype, addresses[i], index)),
    loadOutputs: (index: Code) => outputs.map((dtype, i) => code.load(dtype, targets[i], index)),
    storeOutputs: (index: Code, terms: Term[]) => {
      for (const [i, dtype] of outputs.entries()) code.store(dtype, targets[i], index, terms[i]);
    },
  };
}
