// One GPUDevice: its memory, and all that its jobs share.

import { BackendError, type DeviceMemory, LimitError } from "@ndkit/engine";
import { roundUp } from "@ndkit/primitives/internal";
import type { WebGpuUsage } from "../types.ts";
import { type Block, BufferPool } from "./buffer-pool.ts";
import { Commands, UNIFORM_BYTES } from "./commands.ts";
import { Epoch, Status } from "./epoch.ts";
import { destroyAtExit, settleAtExit } from "./exit.ts";
import { MAP_TO_READ, Usage } from "./flags.ts";
import { Pipelines } from "./pipelines.ts";
import { firstError, withDoubts } from "./verdicts.ts";

const ARRAY_USAGE = Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST;

/** No adapter asks that a binding begin at a multiple of more. */
const ALIGNMENT = 256;
/** A shader counts in 32 bits. */
const MAX_BYTES = 2 ** 32;

const NO_FAILURE = new Uint32Array(1);

const aligned = (bytes: number) => bytes - (bytes % ALIGNMENT);
const inWholeWords = (bytes: number) => roundUp(bytes, 4);

export class Gpu implements DeviceMemory<Block> {
  readonly commands: Commands;
  readonly pipelines: Pipelines;
  readonly maxArrayBytes: number;
  /** The bindings that a shader has for arrays. An array that is larger than one may be takes several, as pages. */
  readonly maxBindings: number;
  readonly pageBytes: number;
  /** The most workgroups in one dispatch. */
  readonly maxWorkgroups: number;
  /** A size of workgroup that is likely to be one subgroup, if there is one. */
  readonly subgroupSize: number | undefined;
  /** How many epochs have failed. What was compiled before one did is compiled again. */
  failures = 0;
  readonly #device: GPUDevice;
  readonly #arrays: BufferPool;
  readonly #staging: BufferPool;
  readonly #status: GPUBuffer;
  #epoch: Epoch | undefined;
  #loss: BackendError | undefined;

  constructor(device: GPUDevice, { subgroupMinSize, subgroupMaxSize }: GPUAdapterInfo) {
    const { limits } = device;
    this.#device = device;
    const maxCapacity = aligned(Math.min(limits.maxBufferSize, MAX_BYTES));
    // A read also copies the status.
    this.maxArrayBytes = maxCapacity - Status.BYTES;
    this.maxBindings = limits.maxStorageBuffersPerShaderStage - 1;
    this.pageBytes = aligned(limits.maxStorageBufferBindingSize);
    this.maxWorkgroups = limits.maxComputeWorkgroupsPerDimension;
    const isKnown = subgroupMinSize === subgroupMaxSize || subgroupMinSize >= 32;
    this.subgroupSize = device.features.has("subgroups") && isKnown ? subgroupMinSize : undefined;
    this.commands = new Commands(device);
    this.#status = device.createBuffer({ size: Status.BYTES, usage: ARRAY_USAGE });
    const shared = [{ buffer: this.commands.uniformBuffer, size: UNIFORM_BYTES }, { buffer: this.#status }];
    this.pipelines = new Pipelines(device, shared, ({ buffer, capacity }) =>
      Array.from({ length: this.pagesOf(capacity) }, (_, page) => {
        const offset = page * this.pageBytes;
        return { buffer, offset, size: Math.min(this.pageBytes, capacity - offset) };
      }),
    );
    const poolOf = (usage: number) =>
      new BufferPool(
        {
          create: (size) => ({ origin: this.epoch.work, buffer: device.createBuffer({ size, usage }) }),
          destroy: (block) => this.commands.destroy(block),
        },
        maxCapacity,
      );
    this.#arrays = poolOf(ARRAY_USAGE);
    this.#staging = poolOf(Usage.MAP_READ | Usage.COPY_DST);
    destroyAtExit(device);
    device.lost.then(({ message }) => this.#lose(`the device has been lost: ${message}`));
  }

  /** Whatever gives the device work asks for this first, so that its errors are caught. */
  get epoch(): Epoch {
    this.#epoch ??= new Epoch(this.#device);
    return this.#epoch;
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  /** The bindings that a buffer takes. */
  pagesOf(capacity: number): number {
    return Math.max(1, Math.ceil(capacity / this.pageBytes));
  }

  checkSize(bytes: number): void {
    if (bytes > this.maxArrayBytes)
      throw new LimitError(
        `webgpu: an array may have ${this.maxArrayBytes} bytes on this adapter, but this one would have ${bytes}`,
      );
  }

  allocate(bytes: number, makeRoom?: () => void): Block {
    this.checkSize(bytes);
    const block = this.#arrays.take(bytes, makeRoom);
    block.doubts = this.epoch.ofAnyWrite;
    return block;
  }

  free(block: Block): void {
    this.#arrays.free(block);
  }

  clear(block: Block, bytes: number): void {
    block.doubts = this.epoch.ofAnyWrite;
    this.commands.forCopy(block).clearBuffer(block.buffer, 0, inWholeWords(bytes));
  }

  copy(source: Block, target: Block, bytes: number): void {
    target.doubts = withDoubts(this.epoch.ofAnyWrite, source.doubts);
    this.commands
      .forCopy(source, target)
      .copyBufferToBuffer(source.buffer, 0, target.buffer, 0, inWholeWords(bytes));
  }

  write(block: Block, given: Uint8Array): void {
    block.doubts = this.epoch.ofAnyWrite;
    // Dawn crashes on shared memory under Node 20.
    const bytes = given.buffer instanceof ArrayBuffer ? (given as Uint8Array<ArrayBuffer>) : given.slice();
    const whole = bytes.length - (bytes.length % 4);
    if (whole > 0) this.commands.write(block, 0, bytes.subarray(0, whole));
    if (whole === bytes.length) return;
    const lastWord = new Uint8Array(4);
    lastWord.set(bytes.subarray(whole));
    this.commands.write(block, whole, lastWord);
  }

  doubt(block: Block): void {
    block.doubts = withDoubts(this.epoch.ofCheckedWrite, block.doubts);
  }

  async read<T>(
    block: Block,
    byteOffset: number,
    length: number,
    take: (bytes: Uint8Array) => T,
  ): Promise<T> {
    const { epoch, commands } = this;
    const doubts = [...block.doubts, ...epoch.ofCheckedWrite];
    const skipped = byteOffset % 4;
    const size = inWholeWords(skipped + length);
    const staging = this.#staging.take(Status.BYTES + size);
    const { buffer } = staging;
    const encoder = commands.forCopy(block, staging);
    encoder.copyBufferToBuffer(block.buffer, byteOffset - skipped, buffer, Status.BYTES, size);
    if (epoch.hasChecks) encoder.copyBufferToBuffer(this.#status, 0, buffer, 0, Status.BYTES);
    commands.submit();
    // Apart from the batch, which is dropped whole if any of it is invalid.
    if (epoch.hasChecks) this.#device.queue.writeBuffer(this.#status, 0, NO_FAILURE);
    // A browser may have no room for the range.
    const mapping = settleAtExit(() => buffer.mapAsync(MAP_TO_READ, 0, staging.bytes)).then(() => {
      const range = buffer.getMappedRange(0, staging.bytes);
      return {
        range,
        status: epoch.hasChecks ? new Uint32Array(range, 0, Status.BYTES / 4).slice() : undefined,
      };
    });
    this.#epoch = undefined;
    const [closed, mapped] = await Promise.allSettled([epoch.close(), mapping]);
    const failure = this.#failureOf(closed, mapped);
    const found = failure === undefined && mapped.status === "fulfilled" ? mapped.value : undefined;
    epoch.settle(failure, found?.status);
    if (failure) this.#recover();
    try {
      const error = (await firstError(doubts)) ?? this.#loss;
      if (error !== undefined) throw error;
      return take(new Uint8Array(found?.range as ArrayBuffer, Status.BYTES + skipped, length));
    } finally {
      if (buffer.mapState === "mapped") buffer.unmap();
      this.#staging.free(staging);
    }
  }

  #failureOf(
    closed: PromiseSettledResult<Error | undefined>,
    mapped: PromiseSettledResult<unknown>,
  ): Error | undefined {
    const known = this.#loss ?? (closed.status === "fulfilled" ? closed.value : undefined);
    const refusal = [closed, mapped].find((result) => result.status === "rejected");
    if (known !== undefined || refusal === undefined) return known;
    const cause = refusal.reason;
    return new BackendError(
      `webgpu: cannot read from the device, which may be lost or out of memory: ${cause?.message}`,
      { cause },
    );
  }

  /** Drops all that may have been made invalid. */
  #recover(): void {
    this.failures++;
    this.pipelines.forget();
    this.#arrays.trim(0);
    this.#staging.trim(0);
  }

  #lose(why: string): void {
    this.#loss ??= new BackendError(`webgpu: ${why}`);
  }

  destroy(): void {
    this.#lose("the device has been destroyed");
    this.commands.submit();
    this.#recover();
    this.#device.destroy();
  }

  usage(): WebGpuUsage {
    const [arrays, staging] = [this.#arrays, this.#staging];
    return {
      dispatches: this.commands.dispatches,
      shaders: this.pipelines.compilations,
      bytesInUse: arrays.bytesInUse,
      bytesHeld: arrays.bytesInUse + arrays.bytesFree + staging.bytesInUse + staging.bytesFree,
    };
  }
}
