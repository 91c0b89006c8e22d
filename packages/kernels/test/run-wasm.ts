import { dtypeInfo } from "@ndkit/primitives";
import { emitWasm, WASM_FAILURE_ADDRESS, WASM_TILE_PADDING } from "../src/index.ts";

const library = Object.assign(Object.create(Math), { fmod: (a, b) => a % b });

/** Emits a map kernel as WebAssembly, and gives the output of each run, and whether it failed. */
export function runInWasm(kernel, runs) {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const module = new WebAssembly.Module(emitWasm(kernel));
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, Math: library });
  const bytes = new Uint8Array(memory.buffer);
  return runs.map(({ length, first, arrays }) => {
    // Past the end of a tile lie true marks, which must not count.
    bytes.fill(0xff).fill(0, WASM_FAILURE_ADDRESS, WASM_FAILURE_ADDRESS + 16);
    const Output = dtypeInfo[kernel.outputs[0]].storage;
    let end = 64;
    const addresses = [...arrays, new Output(length)].map((array) => {
      const address = end;
      bytes.set(new Uint8Array(array.buffer), address);
      end += 16 * Math.ceil((array.byteLength + WASM_TILE_PADDING * array.BYTES_PER_ELEMENT) / 16);
      return address;
    });
    const tables = arrays.slice(arrays.length - kernel.tables);
    exports.run(1, length, 1, first, ...addresses, ...tables.map((table) => table.length));
    return {
      output: new Output(memory.buffer, addresses.at(-1), length).slice(),
      failed: bytes[WASM_FAILURE_ADDRESS] !== 0,
    };
  });
}
