// Chooses the device that serves the host's memory, at the first operation or when told to.
import { limits } from "@ndkit/kernels";
import { type Addon, loadAddon, usableCores } from "@ndkit/native";
import {
  checkArity,
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  LimitError,
} from "@ndkit/primitives";
import { finishAll } from "../async/scheduler.ts";
import { BackendError } from "../errors.ts";
import { setRecycling } from "../memory/pool.ts";
import type { BackendInfo, HostDevice } from "./device.ts";
import { NativeDevice } from "./native.ts";
import { wasmDevice } from "./wasm/device.ts";

/** Each setting defaults to an environment variable: `NDKIT_BACKEND`, `NDKIT_ISA` and so on. */
export interface Settings {
  /** `"auto"`, the default, is the native backend where it loads and WebAssembly elsewhere. */
  readonly backend?: "auto" | "native" | "wasm" | undefined;
  /** The native backend's instruction set. The default is the best that the processor has. */
  readonly isa?: string | undefined;
  /** The native backend's threads. The default is the number of cores that the process may use. */
  readonly threads?: number | undefined;
  /** Whether ndkit may force collections, to free or reuse the memory of dead arrays sooner. */
  readonly recycle?: boolean | undefined;
  /** Whether calls on large arrays may wait, to run as fused loops. It changes no result. */
  readonly defer?: boolean | undefined;
}

const ISAS = ["avx512", "avx2", "sse2", "neon", "simd128"];

/** From the next `configure` on, tests can do without the dot products that only some processors have. */
export const extensions = { areUsed: true };

let overrides: Settings = {};
let isDeferring = true;
const devices = new Map<string, HostDevice>();
let current: HostDevice | undefined;
let loaded: Addon | string | undefined;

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
  if ((key === "recycle" || key === "defer") && /^(0|1|false|true)$/.test(text))
    return [name, /1|true/.test(text)];
  return [name, /^\d+$/.test(text) ? Number(text) : text];
}

/** The addon, or the reason why it did not load. Only the first call tries. */
function addonOrReason(): Addon | string {
  try {
    loaded ??= loadAddon();
  } catch (error) {
    loaded = `the native addon did not load: ${(error as Error).message.split("\n")[0]}`;
  }
  return loaded;
}

/** Plans belong to a device, so settings that have been used before get the same one again. */
function deviceFor(key: string, make: () => HostDevice): HostDevice {
  if (!devices.has(key)) devices.set(key, make());
  return devices.get(key) as HostDevice;
}

function useWasm(reason: string, recycles: boolean): HostDevice {
  if (typeof WebAssembly === "undefined") {
    throw new BackendError(`configure: this runtime has no WebAssembly, and ${reason}`);
  }
  setRecycling(recycles);
  return deviceFor(reason, () => wasmDevice(reason));
}

function select(settings: Settings): HostDevice {
  const op = "configure";
  const [backendName, wanted = "auto"] = setting(settings, "backend");
  const isa = setting(settings, "isa");
  const threads = setting(settings, "threads");
  checkChoice(op, backendName, wanted, ["auto", "native", "wasm"]);
  // WebAssembly has no use for these, but a mistake should fail on every machine alike.
  if (isa[1] !== undefined) checkChoice(op, ...isa, ISAS);
  const threadCount = threads[1] === undefined ? undefined : checkInteger(op, ...threads, 1);
  const recycles = checkFlag(op, ...setting(settings, "recycle"), true);
  const demand = wanted === "auto" ? undefined : `${backendName} is "${wanted}"`;
  if (demand && wanted === "wasm") return useWasm(demand, recycles);

  const addon = addonOrReason();
  if (typeof addon === "string") {
    if (demand) throw new BackendError(`${op}: ${demand}, but ${addon}`);
    return useWasm(addon, recycles);
  }
  const isas = addon.isas();
  const info = {
    name: "native" as const,
    isa: checkChoice(op, isa[0], isa[1] ?? isas[0], isas),
    threads: threadCount ?? Math.min(usableCores(), limits.MAX_THREADS),
    reason: demand ?? "the native addon loaded",
  };
  if (info.threads > limits.MAX_THREADS) {
    throw new LimitError(
      `${op}: ${threads[0]} may be at most ${limits.MAX_THREADS}, received ${info.threads}`,
    );
  }
  const hasBfloat16 = addon.configure(info.isa, info.threads, extensions.areUsed);
  setRecycling(recycles, addon);
  return deviceFor(JSON.stringify([info, hasBfloat16]), () => new NativeDevice(addon, info, hasBfloat16));
}

function adopt(settings: Settings): HostDevice {
  const wantsDeferring = checkFlag("configure", ...setting(settings, "defer"), true);
  const device = select(settings);
  isDeferring = wantsDeferring;
  return device;
}

export function hostDevice(): HostDevice {
  current ??= adopt(overrides);
  return current;
}

/** Whether calls may wait in the queue. The device has been chosen by the time that it matters. */
export function defers(): boolean {
  return isDeferring;
}

/** The addon, while it is the device in use, for the routines that have a loop in it. */
export function currentAddon(): Addon | undefined {
  const device = hostDevice();
  return device instanceof NativeDevice ? device.addon : undefined;
}

/** The addon if it loads, whichever backend is in use, for work that is no kernel. */
export function availableAddon(): Addon | undefined {
  const addon = addonOrReason();
  return typeof addon === "string" ? undefined : addon;
}

/**
 * Says what runs the kernels, and why.
 *
 * @example
 * import { backend } from "@ndkit/ndarray";
 * ["native", "wasm"].includes(backend().name); // => true
 */
export function backend(): BackendInfo {
  checkArity("backend", arguments, 0);
  return { ...hostDevice().info };
}

/**
 * Changes the settings named, for this thread, and keeps the others. `undefined` restores a default.
 * Existing arrays stay valid. It first finishes the work of any `evaluateAsync`.
 *
 * @throws if a setting is invalid or cannot be had here. Nothing changes then.
 * @example
 * import { configure } from "@ndkit/ndarray";
 * configure({ backend: "wasm" }).name; // => "wasm"
 */
export function configure(settings: Settings): BackendInfo {
  checkArity("configure", arguments, 1);
  checkOptions("configure", settings, ["backend", "isa", "threads", "recycle", "defer"]);
  const merged = { ...overrides, ...settings };
  finishAll();
  current = adopt(merged);
  overrides = merged;
  return backend();
}
