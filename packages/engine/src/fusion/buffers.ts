// What fusion knows of each array in a trace, and the choice between storing one and computing it where it is read.
import type { Device } from "../devices/device.ts";
import type { Storage } from "../memory/storage.ts";
import { type MapLoop, type Operation, storagesRead, storagesWritten } from "../operation.ts";
import { Placeholder } from "../trace.ts";
import { inOutputOrder } from "./reindex.ts";

// Costs count additions of one item, as a kernel's does.
const LOAD_COST = 1;
/** Writing an item and reading it back, within the cache and beyond it. */
const STORE_COST = 6;
const UNCACHED_STORE_COST = 20;
const CACHED_BYTES = 4 * 2 ** 20;
/** A broadcast that is far larger than its sources may not fit in memory, so it is stored only to save much work. */
const BROADCAST_STORE_COST = 400;
const LARGE_BYTES = 32 * 2 ** 20;
const MIN_EXPANSION = 16;
/** Starting one more job, on the host and on a device whose jobs are costly. */
const JOB_COST = 8192;
const COSTLY_JOB_COST = 2 ** 24;

export interface Demands {
  /** These must have the right items in the end, as must any input that the trace writes to. */
  readonly wanted: readonly Storage[];
  /** These are to lie in memory, if anything reads them. */
  readonly materialized?: readonly Storage[];
  /** Whether writing to one input might change another. */
  readonly inputsMayOverlap: boolean;
}

export class Buffer {
  /** Buffers are numbered in the order in which they are first met, so a later one may depend on an earlier. */
  readonly id: number;
  readonly storage: Storage;
  /** The operations that write to it. */
  readonly writers: Operation[] = [];
  /** How many times operations read it, and the buffer that the last of those copies it into, if it does. */
  reads = 0;
  copiedTo: Buffer | undefined;
  lastWrite = -1;
  firstRead = Infinity;
  /** Whether it lies in memory. Otherwise each loop that reads it computes the items. */
  isStored = false;
  /** Whether it must have its items in the end. */
  isWanted = false;
  /** Whether items that have been read are written again, so that loops on it must keep their order. */
  isMutable = false;
  /** The cost of one item, from stored buffers. */
  work = 0;
  /** The bytes of the largest of those. */
  sourceBytes = 0;
  #pieces: MapLoop[] | undefined;

  constructor(id: number, storage: Storage) {
    this.id = id;
    this.storage = storage;
  }

  get isInput(): boolean {
    return this.storage instanceof Placeholder && this.storage.input >= 0;
  }

  /** The maps that write to it, the last first. */
  get pieces(): readonly MapLoop[] {
    this.#pieces ??= (this.writers as MapLoop[]).map(inOutputOrder).reverse();
    return this.#pieces;
  }

  /**
   * The buffer to store so that this one is computed only once. If it is just a piece of another, as a stencil's interior
   * is, that other costs little more, and its readers then need no regions.
   */
  get home(): Buffer {
    const whole = this.reads === 1 ? this.copiedTo : undefined;
    const isPiece = whole !== undefined && !whole.isStored && whole.writers.length > 1;
    return isPiece && whole.storage.byteLength <= 2 * this.storage.byteLength ? whole.home : this;
  }

  /** Whether storing it is quicker than computing so many of its items, some of them more than once. */
  isWorthStoring(computed: number, { hasCostlyJobs }: Device): boolean {
    const { byteLength, descriptor } = this.storage as Placeholder;
    let storing = byteLength > CACHED_BYTES ? UNCACHED_STORE_COST : STORE_COST;
    if (byteLength > Math.max(LARGE_BYTES, MIN_EXPANSION * this.sourceBytes)) storing = BROADCAST_STORE_COST;
    const job = hasCostlyJobs ? COSTLY_JOB_COST : JOB_COST;
    return (computed - descriptor.size) * this.work > descriptor.size * storing + job;
  }
}

export class Buffers {
  readonly #known = new Map<Storage, Buffer>();

  constructor(operations: readonly Operation[], { wanted, materialized = [], inputsMayOverlap }: Demands) {
    let lastInputWrite = -1;
    for (const [index, operation] of operations.entries()) {
      for (const storage of storagesRead(operation)) {
        const buffer = this.of(storage);
        buffer.reads++;
        buffer.firstRead = Math.min(buffer.firstRead, index);
        buffer.isStored ||= operation.kind === "job";
      }
      for (const storage of storagesWritten(operation)) {
        const buffer = this.of(storage);
        const { input, isZeroed } = storage as Placeholder;
        buffer.writers.push(operation);
        buffer.lastWrite = index;
        buffer.isMutable ||= operation.kind === "job" || buffer.firstRead <= index || input >= 0 || isZeroed;
        buffer.isStored ||=
          buffer.isMutable || operation.kind !== "map" || operation.kernel?.canFail === true;
        if (input >= 0 && inputsMayOverlap) lastInputWrite = index;
      }
    }
    for (const storage of wanted) this.of(storage).isWanted = true;
    for (const storage of [...wanted, ...materialized]) this.of(storage).isStored = true;
    for (const buffer of this.#known.values()) {
      buffer.isStored ||= buffer.writers.length === 0;
      if (buffer.isInput) buffer.lastWrite = Math.max(buffer.lastWrite, lastInputWrite);
    }
    for (const [index, operation] of operations.entries()) {
      if (operation.kind === "map") this.#weigh(operation, index);
    }
  }

  #weigh({ kernel, inputs, outputs: [output] }: MapLoop, index: number): void {
    const buffer = this.of(output.storage);
    const sources = inputs.map(({ storage }) => this.of(storage));
    // It could not be computed later from what has changed by then.
    buffer.isStored ||= sources.some(({ lastWrite }) => lastWrite > index);
    const work = sources.reduce(
      (sum, source) => sum + (source.isStored ? LOAD_COST : source.work),
      kernel?.cost ?? 0,
    );
    if (kernel === undefined) sources[0].copiedTo = buffer;
    for (const { isStored, storage, sourceBytes } of sources) {
      buffer.sourceBytes = Math.max(buffer.sourceBytes, isStored ? storage.byteLength : sourceBytes);
    }
    buffer.work = Math.max(buffer.work, work);
  }

  of(storage: Storage): Buffer {
    let buffer = this.#known.get(storage);
    if (buffer === undefined) {
      buffer = new Buffer(this.#known.size, storage);
      this.#known.set(storage, buffer);
    }
    return buffer;
  }
}
