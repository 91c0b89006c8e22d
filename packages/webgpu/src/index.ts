// Only this file is loaded until someone asks for a GPU.
import { checkArity, checkOptions } from "@ndkit/primitives";
import type { WebGpu, WebGpuOptions } from "./types.ts";

export {
  ArgumentError,
  AxisError,
  BackendError,
  DisposedError,
  DTypeError,
  IndexError,
  LayoutError,
  LimitError,
  NdkitError,
  PrecisionError,
  ShapeError,
} from "@ndkit/engine";
export type { WebGpu, WebGpuOptions, WebGpuUsage } from "./types.ts";

/**
 * A GPU, to which `x.to(gpu)` moves arrays. Without options every call gives the same one, until it is lost or destroyed.
 * In Node it needs the package `webgpu`.
 *
 * @throws {@link BackendError}, with the reason, if there is none.
 * @example
 * import { array } from "@ndkit/ndarray";
 * import { webgpu } from "@ndkit/webgpu";
 * const device = await webgpu().catch(() => "cpu" as const);
 * (await array([1, 2], { dtype: "float32" }).to(device).multiply(3).toHost()).toArray(); // => [3, 6]
 */
export async function webgpu(options?: WebGpuOptions): Promise<WebGpu> {
  checkArity("webgpu", arguments, 1);
  checkOptions("webgpu", options, ["adapter"]);
  const { open } = await import("./open.ts");
  return open(options?.adapter);
}
