import { loadAddon } from "@ndkit/native";
import * as nd from "ndkit";

/**
 * WebAssembly, and the native backend on each instruction set that this machine has. The thread count is
 * odd and fixed, so that work is split unevenly whatever the number of cores. NDKIT_BACKEND=native leaves
 * WebAssembly out, which halves a run under an emulator.
 */
export function everyBackend(): nd.Settings[] {
  const wasm: nd.Settings = { backend: "wasm", isa: undefined };
  if (nd.configure({ backend: "auto" }).name === "wasm") return [wasm];
  const isas = loadAddon().isas();
  const natives = isas.map((isa): nd.Settings => ({ backend: "native", isa, threads: 3 }));
  return process.env.NDKIT_BACKEND === "native" ? natives : [...natives, wasm];
}
