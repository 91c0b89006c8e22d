import { dtypeInfo } from "@ndkit/primitives";
import { emitWasm, WASM_FAILURE_ADDRESS, WASM_TILE_PADDING } from "../src/index.ts";

const library = Object.assign(Object.create(Math), { fmod: (a, b) => a % b });

/** A map kernel as a chain of one link, on dense lists. */
export function emitMap(kernel) {
  const { inputs, outputs } = kernel;
  const links = [{ kernel, values: [...inputs.keys()] }];
  const nest = { depth: 1, spacings: [...inputs, ...outputs].map(() => "dense") };
  return emitWasm({ template: "chain", inputs, outputs, links, stored: [inputs.length] }, nest);
}

/** Emits a map kernel as WebAssembly, and gives the output of each run, and whether it failed. */
export function runInWasm(kernel, runs) {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const module = new WebAssembly.Module(emitMap(kernel));
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, Math: library });
  const bytes = new Uint8Array(memory.buffer);
  return runs.map(({ length, first, arrays }) => {
    // Past the end of a tile lie true marks, which must not count.
    bytes.fill(0xff).fill(0, WASM_FAILURE_ADDRESS, WASM_FAILURE_ADDRESS + 16);
    const Output = dtypeInfo[kernel.outputs[0]].storage;
    let end = 64;
    const operands = [...arrays, new Output(length)].map((array, i) => {
      const address = end;
      bytes.set(new Uint8Array(array.buffer), address);
      end += 16 * Math.ceil((array.byteLength + WASM_TILE_PADDING * array.BYTES_PER_ELEMENT) / 16);
      const isTable = i < arrays.length && i >= arrays.length - kernel.tables;
      return [address, isTable ? array.length : array.BYTES_PER_ELEMENT];
    });
    new Int32Array(memory.buffer, end).set([length, ...operands.flat()]);
    exports.run(end, first);
    return {
      output: new Output(memory.buffer, operands.at(-1)[0], length).slice(),
      failed: bytes[WASM_FAILURE_ADDRESS] !== 0,
    };
  });
}
