// The map template as WebAssembly, and what other loops share with it. No loop has a scalar tail: it runs
// on past the end of its tile, and what it reads and writes there is never used. So the last items cannot be
// treated differently.
import { usualPath } from "../language/rare.ts";
import type { Kernel, MapKernel } from "../language/templates.ts";
import type { Term } from "../language/term.ts";
import { type Code, type FunctionBuilder, int, plus, simd } from "./encoding.ts";
import { KernelBuilder } from "./expression.ts";
import * as op from "./instructions.ts";

/** The spare items that must follow every tile. */
export const WASM_TILE_PADDING = 16;

const EXTENT_PARAMETERS = 4;

export function begin({ inputs, outputs }: Kernel) {
  const code = new KernelBuilder(EXTENT_PARAMETERS + inputs.length + outputs.length);
  const [outer, length, inner, first, ...addresses] = code.parameters;
  const targets = addresses.slice(inputs.length);
  return {
    code,
    extent: { outer, length, inner, first },
    loadInputs: (index: Code) => inputs.map((dtype, i) => code.load(dtype, addresses[i], index)),
    loadOutputs: (index: Code) => outputs.map((dtype, i) => code.load(dtype, targets[i], index)),
    storeOutputs: (index: Code, terms: Term[]) => {
      for (const [i, dtype] of outputs.entries()) code.store(dtype, targets[i], index, terms[i]);
    },
  };
}

/** Each pass of a map takes four quads, so that the loop itself costs little. */
const QUAD_STARTS = [0, 4, 8, 12];

export function buildMap(kernel: MapKernel): FunctionBuilder {
  const { code, extent, loadInputs, storeOutputs } = begin(kernel);
  code.loop(int(0), extent.length, 4 * QUAD_STARTS.length, (first) => {
    for (const start of QUAD_STARTS) {
      const i = plus(first, int(start));
      const items = loadInputs(i);
      const { result, isRare } = usualPath(() => kernel.body(items));
      const usual = () => storeOutputs(i, [result]);
      if (isRare === undefined) usual();
      else
        code.branch(
          simd(op.anyTrue, code.quadOf(isRare)),
          () => storeOutputs(i, [kernel.body(items)]),
          usual,
        );
    }
  });
  return code;
}
