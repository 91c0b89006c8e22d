// The map template as WebAssembly.
import { traceItem } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { MapKernel } from "../language/templates.ts";
import { constant, type Value } from "../language/value.ts";
import { type Code, type FunctionBuilder, int, plus, simd } from "./encoding.ts";
import * as op from "./instructions.ts";
import { begin, WASM_FAILURE_ADDRESS } from "./loops.ts";

/** Each pass of a map takes four quads, so that the loop itself costs little. */
const QUAD_STARTS = [0, 4, 8, 12];

export function buildMap(kernel: MapKernel): FunctionBuilder {
  const { code, extent, loadInput, tableLength, storeOutputs } = begin(kernel, kernel.tables);
  const anyOf = (condition: Value) => simd(op.anyTrue, code.quadOf(condition));
  const positionsFrom = (start: Code) => code.splat(start).add(code.lanes(0, 1, 2, 3));
  const failed = kernel.canFail ? code.carry([constant("bool", 0)]) : undefined;

  const emitQuad = (i: Code) => {
    const trace = () =>
      traceItem(kernel, {
        item: (input) => loadInput(input, i),
        tableLength: (input) => code.splat(tableLength(input)),
        index: () => positionsFrom(plus(extent.first, i)),
      });
    const finish = ({ result, fails }: ReturnType<typeof trace>) => {
      // The lanes past the end of the tile hold anything, and must not count.
      failed?.write([
        fails.and(positionsFrom(i).less(code.splat(extent.length))).or(failed.read()[0] as Value),
      ]);
      storeOutputs(i, [result]);
    };
    const { result, isRare } = usualPath(trace);
    if (isRare === undefined) finish(result);
    else
      code.branch(
        anyOf(isRare),
        () => finish(trace()),
        () => finish(result),
      );
  };

  code.loop(int(0), extent.length, 4 * QUAD_STARTS.length, (first) => {
    for (const start of QUAD_STARTS) emitQuad(plus(first, int(start)));
  });
  if (failed !== undefined) {
    code.branch(
      anyOf(failed.read()[0] as Value),
      () => code.store("int32", int(WASM_FAILURE_ADDRESS), int(0), constant("int32", 1)),
      () => {},
    );
  }
  return code;
}
