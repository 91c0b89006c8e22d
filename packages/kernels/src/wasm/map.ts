// The map template as WebAssembly.
import { usualPath } from "../language/rare.ts";
import type { MapKernel } from "../language/templates.ts";
import { type FunctionBuilder, int, plus, simd } from "./encoding.ts";
import * as op from "./instructions.ts";
import { begin } from "./loops.ts";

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
