// Chooses the backend, at the first operation or when told to.
import type * as Native from "@ndkit/native";
import { checkChoice, checkFlag, checkInteger, checkOptions } from "@ndkit/primitives";
import { BackendError, noRoomFor } from "../errors.ts";
import { LEAST_BUDGET, type Loan, setWatcher } from "../memory/pool.ts";
import { requireNative } from "../node-support.ts";
import type { Backend, BackendInfo } from "./backend.ts";
import { runMatmul } from "./wasm/matmul.ts";
import { runSort } from "./wasm/sort.ts";
import { runLoop, runTiles, TILE_ITEMS } from "./wasm/tiles.ts";

/** Each setting defaults to an environment variable: `NDKIT_BACKEND`, `NDKIT_ISA` and so on. */
export interface Settings {
  /** `"auto"`, the default, is the native backend where it loads and WebAssembly elsewhere. */
  readonly backend?: "auto" | "native" | "wasm" | undefined;
  /** The native backend's instruction set. The default is the best that the processor has. */
  readonly isa?: string | undefined;
  /** The native backend's threads. The default is the number of cores that the process may use. */
  readonly threads?: number | undefined;
  /** Whether the native backend may force minor collections to reuse the memory of dead arrays. */
  readonly recycle?: boolean | undefined;
}

const ISAS = ["avx512", "avx2", "sse2", "neon", "simd128"];

let overrides: Settings = {};
let current: Backend | undefined;
/** The addon, or the reason why it did not load. */
let loaded: Native.Engine<Loan> | string | undefined;

function variable(name: string): string | undefined {
  try {
    return process.env[name]?.trim().toLowerCase();
  } catch {
    // A browser has no environment, and Deno may forbid reading it.
    return undefined;
  }
}

/** A setting, under the name by which it was given, for error messages. */
function setting(settings: Settings, key: keyof Settings): [name: string, value: unknown] {
  if (settings[key] !== undefined) return [key, settings[key]];
  const name = `NDKIT_${key.toUpperCase()}`;
  const text = variable(name);
  if (!text) return [name, undefined];
  if (key === "recycle" && /^(0|1|false|true)$/.test(text)) return [name, /1|true/.test(text)];
  return [name, /^\d+$/.test(text) ? Number(text) : text];
}

function loadNative(): Native.Engine<Loan> | string {
  try {
    return new (requireNative().Engine)(LEAST_BUDGET, noRoomFor);
  } catch (error) {
    return `the native addon did not load: ${(error as Error).message.split("\n")[0]}`;
  }
}

function useWasm(reason: string): Backend {
  if (typeof WebAssembly === "undefined") {
    throw new BackendError(`configure: this runtime has no WebAssembly, and ${reason}`);
  }
  setWatcher(undefined);
  return {
    info: { name: "wasm", isa: "simd128", threads: 1, reason },
    tileItems: TILE_ITEMS,
    runLoop,
    runTiles,
    runMatmul,
    runSort,
  };
}

function select(settings: Settings): Backend {
  const op = "configure";
  const [backendName, wanted = "auto"] = setting(settings, "backend");
  const isa = setting(settings, "isa");
  const threads = setting(settings, "threads");
  checkChoice(op, backendName, wanted, ["auto", "native", "wasm"]);
  // WebAssembly has no use for these, but a mistake should fail on every machine alike.
  if (isa[1] !== undefined) checkChoice(op, ...isa, ISAS);
  if (threads[1] !== undefined) checkInteger(op, ...threads, 1);
  const recycles = checkFlag(op, ...setting(settings, "recycle"), true);
  const demand = wanted === "auto" ? undefined : `${backendName} is "${wanted}"`;
  if (demand && wanted === "wasm") return useWasm(demand);

  loaded ??= loadNative();
  if (typeof loaded === "string") {
    if (demand) throw new BackendError(`${op}: ${demand}, but ${loaded}`);
    return useWasm(loaded);
  }
  const backend = loaded.start(isa, threads, demand);
  setWatcher(recycles ? loaded.watcher : undefined);
  return backend;
}

export function currentBackend(): Backend {
  current ??= select(overrides);
  return current;
}

/** The addon, while the native backend is in use, for the other packages that have a loop in it. */
export function currentAddon(): Native.Addon | undefined {
  return currentBackend().info.name === "native" ? (loaded as Native.Engine<Loan>).addon : undefined;
}

/**
 * Says what runs the kernels, and why.
 *
 * @example
 * import { backend } from "@ndkit/ndarray";
 * ["native", "wasm"].includes(backend().name); // => true
 */
export function backend(): BackendInfo {
  return { ...currentBackend().info };
}

/**
 * Changes the settings named, for this thread, and keeps the others. `undefined` restores a default.
 * Existing arrays stay valid.
 *
 * @throws if a setting is invalid or cannot be had here. Nothing changes then.
 * @example
 * import { configure } from "@ndkit/ndarray";
 * configure({ backend: "wasm" }).name; // => "wasm"
 */
export function configure(settings: Settings): BackendInfo {
  checkOptions("configure", settings, ["backend", "isa", "threads", "recycle"]);
  const merged = { ...overrides, ...settings };
  current = select(merged);
  overrides = merged;
  return backend();
}
