import type { Accelerator } from "@ndkit/ndarray";

/** The options of {@link webgpu}. */
export interface WebGpuOptions {
  /** A `GPUAdapter` that has made no device yet. The default is the platform's most powerful one. */
  readonly adapter?: { requestDevice(): Promise<unknown> };
}

/** What a GPU has been given to do, and holds. */
export interface WebGpuUsage {
  /** How many times a shader has been run. */
  readonly dispatches: number;
  /** How many shaders have been compiled. */
  readonly shaders: number;
  /** The bytes of the arrays that are not known to be dead. */
  readonly bytesInUse: number;
  /** Those, and the bytes that wait to be reused. */
  readonly bytesHeld: number;
}

/** A GPU, from {@link webgpu}. */
export interface WebGpu extends Accelerator {
  /** Always `"webgpu"`. */
  readonly name: "webgpu";
  /** What the driver calls the adapter. Browsers may say little. */
  readonly description: string;
  /** Whether a processor stands in for a GPU. That is far slower than the cpu's own backends. */
  readonly isSoftware: boolean;
  /** The most bytes that one array may have. */
  readonly maxArrayBytes: number;
  /** The counts so far. Calls that are still waiting to be fused are not among them. */
  usage(): WebGpuUsage;
  /** Gives up the device and all its memory, which is never required. Its arrays can no longer be read. */
  destroy(): void;
}
