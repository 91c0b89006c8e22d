// Compiled modules, by the structure of their kernels. Lengths and strides play no part in that.
import { emitWasm, type Kernel, type WasmSource } from "@ndkit/kernels";

/** Programs can make any number of chains. A job holds on to its own modules, whatever becomes of these. */
const MAX_MODULES = 512;

const modules = new Map<string, WebAssembly.Module>();
const kernelIds = new WeakMap<Kernel, number>();
let lastId = 0;

function idOf(kernel: Kernel): number {
  if (!kernelIds.has(kernel)) kernelIds.set(kernel, ++lastId);
  return kernelIds.get(kernel) as number;
}

function keyOf([kernel, nest]: WasmSource): string {
  const what =
    kernel.template === "chain"
      ? `${kernel.inputs} ${kernel.stored} ${kernel.links.map((link) => `${idOf(link.kernel)}(${link.values})`)}`
      : idOf(kernel);
  return `${what} ${nest?.depth} ${nest?.spacings} ${nest?.across}`;
}

export function moduleFor(...source: WasmSource): WebAssembly.Module {
  const key = keyOf(source);
  const module = modules.get(key) ?? new WebAssembly.Module(emitWasm(...source));
  // The least recently used comes first.
  modules.delete(key);
  modules.set(key, module);
  if (modules.size > MAX_MODULES) modules.delete(modules.keys().next().value as string);
  return module;
}
