// The libraries of the table `gpu`. Each has a device of its own, from one WebGPU.
import * as nd from "ndkit";
import { importPeer } from "../contenders/javascript.ts";
import type { Input, Work } from "./rows.ts";

/** A row, ready to be called. */
export interface Run {
  /** Makes the next call, and reads its whole result or only the first item. */
  next(isWhole: boolean): Promise<ArrayLike<number>>;
  release?(): void;
}

export interface Library {
  readonly name: string;
  start(work: Work): Run;
}

/** What each module in bench/peers/gpu exports. Reading a result disposes of it. */
interface GpuPeer {
  load(items: unknown, shape: readonly number[]): unknown;
  read(result: unknown): Promise<ArrayLike<number>>;
  readFirst(result: unknown): Promise<ArrayLike<number>>;
  dispose(tree: unknown): void;
  readonly rows: Record<
    string,
    (inputs: unknown[], ...settings: unknown[]) => { call(...args: number[]): unknown; release?(): void }
  >;
}

/** For each module in bench/peers/gpu, the package that it stands for. */
export const GPU_PEERS = { "jax-js": "@jax-js/jax", tfjs: "@tensorflow/tfjs-backend-webgpu" };

/** Sets WebGPU up as in a browser, where the peers look for it. The result counts the dispatches of every library. */
export async function installWebGpu(): Promise<() => number> {
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals);
  Object.defineProperty(navigator, "gpu", { value: create([]) });
  const { prototype } = GPUComputePassEncoder;
  const { dispatchWorkgroups } = prototype;
  let dispatches = 0;
  prototype.dispatchWorkgroups = function (...grid) {
    dispatches++;
    return dispatchWorkgroups.apply(this, grid);
  };
  return () => dispatches;
}

export function ndkitOn(device: nd.Device): Library {
  return {
    name: "ndkit",
    start({ start, argumentsOf }) {
      const call = start(device);
      let calls = 0;
      return {
        async next(isWhole) {
          const result = call(...(argumentsOf?.(calls++) ?? []));
          return (
            await (isWhole ? result : result.reshape(-1).at(0)).toHost()
          ).toTypedArray() as Float32Array;
        },
      };
    },
  };
}

/** Weights become objects that are nested by the parts of their names. */
function loadInto(peer: GpuPeer, input: Input): unknown {
  if (input instanceof nd.NDArray) return peer.load(input.toTypedArray(), [...input.shape]);
  type Branch = { [name: string]: unknown };
  const root: Branch = {};
  for (const [name, array] of input) {
    const parts = name.split(".");
    let branch = root;
    for (const part of parts.slice(0, -1)) {
      branch[part] ??= {};
      branch = branch[part] as Branch;
    }
    branch[parts[parts.length - 1]] = loadInto(peer, array);
  }
  return root;
}

export async function startGpuPeer(name: string, packageName: string): Promise<Library | undefined> {
  const found = await importPeer<GpuPeer>(`gpu/${name}`, packageName);
  if (found === undefined) return undefined;
  const { peer, version } = found;
  return {
    name: `${name} ${version}`,
    start({ inputs, peer: [row, ...settings], argumentsOf }) {
      const loaded = inputs.map((input) => loadInto(peer, input));
      const { call, release } = peer.rows[row](loaded, ...settings);
      let calls = 0;
      return {
        next: (isWhole) => (isWhole ? peer.read : peer.readFirst)(call(...(argumentsOf?.(calls++) ?? []))),
        release() {
          release?.();
          peer.dispose(loaded);
        },
      };
    },
  };
}
