// Gathers dispatches and copies into batches, each of which is one submission with one upload of uniforms.
import { roundUp } from "@ndkit/primitives/internal";
import type { Block } from "./buffer-pool.ts";
import { Usage } from "./flags.ts";

/** The most that one shader's uniforms may take. */
export const UNIFORM_BYTES = 16 * 1024;

/** The most in a batch. With more, the GPU would wait too long for its first work. */
const MAX_DISPATCHES = 128;
const BATCH_BYTES = 64 * 1024;
/**
 * The most work in a batch, and so in a dispatch, counted in the multiply-adds of a product. A system resets a GPU that
 * is busy with one for two seconds or more. This takes a weak one about a second, and still fills a strong one.
 */
export const MAX_WORK = 2 ** 37;

export class Commands {
  dispatches = 0;
  readonly uniformBuffer: GPUBuffer;
  /** The batch's uniforms, which reach that buffer just before its commands. */
  readonly uniforms = new Uint32Array((BATCH_BYTES + UNIFORM_BYTES) / 4);
  readonly #device: GPUDevice;
  readonly #alignment: number;
  readonly #dynamicOffset = [0];
  readonly #toDestroy: GPUBuffer[] = [];
  #batch = 0;
  #usedWords = 0;
  #dispatchesBefore = 0;
  #work = 0;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#alignment = device.limits.minUniformBufferOffsetAlignment / 4;
    this.uniformBuffer = device.createBuffer({
      size: this.uniforms.byteLength,
      usage: Usage.UNIFORM | Usage.COPY_DST,
    });
  }

  #begin(blocks: readonly Block[]): GPUCommandEncoder {
    for (const block of blocks) block.batch = this.#batch;
    if (this.#encoder === undefined) {
      this.#encoder = this.#device.createCommandEncoder();
      queueMicrotask(() => this.submit());
    }
    return this.#encoder;
  }

  /** The encoder, for a command on these blocks that is no dispatch. */
  forCopy(...blocks: Block[]): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    return this.#begin(blocks);
  }

  /** Copies the next dispatch's uniforms, and gives the place of their first word. */
  stage(words: Uint32Array, work: number): number {
    if (
      4 * this.#usedWords > BATCH_BYTES ||
      this.dispatches - this.#dispatchesBefore >= MAX_DISPATCHES ||
      this.#work + work > MAX_WORK
    )
      this.submit();
    this.#work += work;
    const at = this.#usedWords;
    this.uniforms.set(words, at);
    this.#usedWords += roundUp(words.length, this.#alignment);
    return at;
  }

  /** @param at What `stage` gave. */
  dispatch(
    pipeline: GPUComputePipeline,
    group: GPUBindGroup,
    blocks: readonly Block[],
    at: number,
    workgroups: number,
  ): void {
    const encoder = this.#begin(blocks);
    this.#pass ??= encoder.beginComputePass();
    this.#dynamicOffset[0] = 4 * at;
    this.#pass.setPipeline(pipeline);
    this.#pass.setBindGroup(0, group, this.#dynamicOffset);
    this.#pass.dispatchWorkgroups(workgroups);
    this.dispatches++;
  }

  /** `writeBuffer` runs ahead of commands that are not yet submitted, so a batch that uses the block goes first. */
  write(block: Block, offset: number, bytes: Uint8Array<ArrayBuffer>): void {
    if (block.batch === this.#batch) this.submit();
    this.#device.queue.writeBuffer(block.buffer, offset, bytes);
  }

  destroy({ buffer, batch }: Block): void {
    if (batch === this.#batch) this.#toDestroy.push(buffer);
    else buffer.destroy();
  }

  submit(): void {
    if (this.#encoder === undefined) return;
    const { queue } = this.#device;
    if (this.#usedWords > 0) queue.writeBuffer(this.uniformBuffer, 0, this.uniforms, 0, this.#usedWords);
    queue.submit([this.forCopy().finish()]);
    for (const buffer of this.#toDestroy.splice(0)) buffer.destroy();
    this.#encoder = undefined;
    this.#usedWords = 0;
    this.#work = 0;
    this.#dispatchesBefore = this.dispatches;
    this.#batch++;
  }
}
