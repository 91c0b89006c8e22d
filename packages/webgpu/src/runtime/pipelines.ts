// Compiled shaders and their bind groups, each of which is made once.
import { link } from "@ndkit/kernels/wgsl";
import type { Block } from "./buffer-pool.ts";
import { COMPUTE_STAGE } from "./flags.ts";

/** The status and the uniforms come before the arrays. */
export const FIRST_ARRAY_BINDING = 2;

/** A cache is emptied when it has this many. */
const MAX_PIPELINES = 4096;
const MAX_BIND_GROUPS = 8192;

export interface Pipeline {
  readonly compiled: GPUComputePipeline;
  readonly layout: Layout;
}

interface Layout {
  /** A letter for each binding of an array: `r` if it is only read, and otherwise `w`. */
  readonly accesses: string;
  readonly ofGroup: GPUBindGroupLayout;
  readonly ofPipeline: GPUPipelineLayout;
}

function memoized<T>(cache: Map<string, T>, limit: number, key: string, make: () => T): T {
  let value = cache.get(key);
  if (value === undefined) {
    if (cache.size >= limit) cache.clear();
    value = make();
    cache.set(key, value);
  }
  return value;
}

export class Pipelines {
  compilations = 0;
  readonly #device: GPUDevice;
  readonly #shared: readonly GPUBufferBinding[];
  readonly #pagesOf: (block: Block) => GPUBufferBinding[];
  readonly #layouts = new Map<string, Layout>();
  readonly #pipelines = new Map<string, Pipeline>();
  readonly #groups = new Map<string, GPUBindGroup>();

  /** @param shared The uniforms and the status. */
  constructor(
    device: GPUDevice,
    shared: readonly GPUBufferBinding[],
    pagesOf: (block: Block) => GPUBufferBinding[],
  ) {
    this.#device = device;
    this.#shared = shared;
    this.#pagesOf = pagesOf;
  }

  #layoutFor(accesses: string): Layout {
    return memoized(this.#layouts, MAX_PIPELINES, accesses, () => {
      const buffers: GPUBufferBindingLayout[] = [
        { type: "uniform", hasDynamicOffset: true },
        ...[..."w", ...accesses].map(
          (access) => ({ type: access === "w" ? "storage" : "read-only-storage" }) as const,
        ),
      ];
      const ofGroup = this.#device.createBindGroupLayout({
        entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
      });
      return {
        accesses,
        ofGroup,
        ofPipeline: this.#device.createPipelineLayout({ bindGroupLayouts: [ofGroup] }),
      };
    });
  }

  /** @param source It declares every binding, and may use the kernels' library. */
  compile(source: string, accesses: string): Pipeline {
    return memoized(this.#pipelines, MAX_PIPELINES, source, () => {
      this.compilations++;
      const layout = this.#layoutFor(accesses);
      const module = this.#device.createShaderModule({ code: link(source) });
      return {
        layout,
        compiled: this.#device.createComputePipeline({ layout: layout.ofPipeline, compute: { module } }),
      };
    });
  }

  bind({ layout }: Pipeline, blocks: readonly Block[]): GPUBindGroup {
    let key = layout.accesses;
    for (const { id } of blocks) key += ` ${id}`;
    return memoized(this.#groups, MAX_BIND_GROUPS, key, () =>
      this.#device.createBindGroup({
        layout: layout.ofGroup,
        entries: [...this.#shared, ...blocks.flatMap(this.#pagesOf)].map((resource, binding) => ({
          binding,
          resource,
        })),
      }),
    );
  }

  /** After an error any of them may be invalid, and would spoil all the work that it was submitted with. */
  forget(): void {
    for (const cache of [this.#layouts, this.#pipelines, this.#groups]) cache.clear();
  }
}
