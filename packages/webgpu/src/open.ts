// Finds an adapter, and makes a device of it.
import { ArgumentError, BackendError } from "@ndkit/engine";
import { registerDevice } from "@ndkit/ndarray/internal";
import { describe } from "@ndkit/primitives";
import { deviceOn } from "./device.ts";
import { settleAtExit } from "./runtime/exit.ts";
import { Gpu } from "./runtime/gpu.ts";
import type { WebGpu, WebGpuOptions } from "./types.ts";

const op = "webgpu";

/** A device gets only WebGPU's default for these limits, unless it asks for the adapter's own. */
const RAISED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupsPerDimension",
] as const;

/** Dawn crashes if this is collected while a device is in use. */
let dawn: GPU | undefined;
let defaultGpu: Promise<{ handle: WebGpu; gpu: Gpu }> | undefined;

const firstLineOf = (error: unknown) => String((error as Error)?.message ?? error).split("\n")[0];

function findPlatform(): GPU {
  const own = globalThis.navigator?.gpu ?? dawn;
  if (own !== undefined) return own;
  // Bundlers do not follow this, so browsers never get the package.
  const modules = globalThis.process?.getBuiltinModule?.("node:module");
  if (modules === undefined)
    throw new BackendError(
      `${op}: navigator.gpu is missing; it needs a browser with WebGPU, and HTTPS or localhost`,
    );
  try {
    dawn = modules
      .createRequire(import.meta.url)("webgpu")
      .create([]) as GPU;
    return dawn;
  } catch (cause) {
    throw new BackendError(
      `${op}: needs the package webgpu (npm install webgpu), which did not load: ${firstLineOf(cause)}`,
      { cause },
    );
  }
}

async function findAdapter(): Promise<GPUAdapter> {
  const adapter = await findPlatform().requestAdapter({ powerPreference: "high-performance" });
  if (adapter === null)
    throw new BackendError(`${op}: found no adapter; there is no GPU, or its driver is missing or too old`);
  return adapter;
}

async function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  try {
    return await settleAtExit(() =>
      adapter.requestDevice({
        requiredFeatures: adapter.features.has("subgroups") ? ["subgroups"] : [],
        requiredLimits: Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]])),
      }),
    );
  } catch (cause) {
    throw new BackendError(`${op}: the adapter gave no device: ${firstLineOf(cause)}`, { cause });
  }
}

async function openOn(adapter: GPUAdapter): Promise<{ handle: WebGpu; gpu: Gpu }> {
  const gpu = new Gpu(await requestDevice(adapter), adapter.info);
  const { description, vendor, architecture, isFallbackAdapter } = adapter.info;
  const handle: WebGpu = Object.freeze({
    name: op,
    description: description || `${vendor} ${architecture}`.trim(),
    isSoftware: isFallbackAdapter === true,
    maxArrayBytes: gpu.maxArrayBytes,
    usage: () => gpu.usage(),
    destroy: () => gpu.destroy(),
  });
  registerDevice(handle, deviceOn(gpu));
  return { handle, gpu };
}

export async function open(adapter: WebGpuOptions["adapter"]): Promise<WebGpu> {
  if (adapter !== undefined) {
    if (typeof adapter?.requestDevice !== "function")
      throw new ArgumentError(`${op}: adapter must be a GPUAdapter, received ${describe(adapter)}`);
    return (await openOn(adapter as GPUAdapter)).handle;
  }
  const openDefault = () => findAdapter().then(openOn);
  defaultGpu =
    defaultGpu?.then((last) => (last.gpu.isLost ? openDefault() : last), openDefault) ?? openDefault();
  return (await defaultGpu).handle;
}
