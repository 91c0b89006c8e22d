// A pool of buffers. The queue runs in order, so a freed one can be reused at once, though work on it is still pending.
import { roundUp } from "@ndkit/primitives/internal";
import type { Doubts, Verdict } from "./verdicts.ts";

const LEAST_CAPACITY = 256;
/** Free blocks may add up to this, or to the most that has lately been in use. */
const LEAST_SPARE_BYTES = 16 * 2 ** 20;
const IDLE_MILLISECONDS = 2000;

export interface Block {
  readonly id: number;
  readonly buffer: GPUBuffer;
  readonly capacity: number;
  /** The outcome of the work that created the buffer. If that failed, the buffer may be invalid. */
  readonly origin: Verdict;
  /** How much of it was asked for. */
  bytes: number;
  /** The outcomes of all the work that its bytes depend on. */
  doubts: Doubts;
  /** The last batch of commands that used it. */
  batch: number;
}

/** How a pool gets buffers, and is rid of them. */
export interface Supplier {
  create(capacity: number): Pick<Block, "buffer" | "origin">;
  destroy(block: Block): void;
}

let made = 0;

export class BufferPool {
  bytesInUse = 0;
  bytesFree = 0;
  #peak = 0;
  readonly #supplier: Supplier;
  readonly #maxCapacity: number;
  /** The free blocks, by capacity and all together. Both are in the order of freeing. */
  readonly #byCapacity = new Map<number, Block[]>();
  readonly #free = new Set<Block>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isBusy = false;

  constructor(supplier: Supplier, maxCapacity: number) {
    this.#supplier = supplier;
    this.#maxCapacity = maxCapacity;
  }

  /** Rounds up to a size class. There are four classes between each two powers of two. */
  #capacityFor(bytes: number): number {
    const unit = Math.max(LEAST_CAPACITY, 2 ** (Math.floor(Math.log2(bytes)) - 2));
    return Math.min(roundUp(Math.max(bytes, 1), unit), this.#maxCapacity);
  }

  #reuse(capacity: number): Block | undefined {
    const block = this.#byCapacity.get(capacity)?.pop();
    if (block === undefined) return undefined;
    this.#free.delete(block);
    this.bytesFree -= capacity;
    return block;
  }

  #create(capacity: number): Block {
    this.trim(Math.max(LEAST_SPARE_BYTES, this.#peak));
    const { buffer, origin } = this.#supplier.create(capacity);
    return { id: made++, buffer, capacity, origin, bytes: 0, doubts: [], batch: -1 };
  }

  /** @param makeRoom It may free other blocks. */
  take(bytes: number, makeRoom?: () => void): Block {
    const capacity = this.#capacityFor(bytes);
    if (!this.#byCapacity.get(capacity)?.length) makeRoom?.();
    const block = this.#reuse(capacity) ?? this.#create(capacity);
    block.bytes = bytes;
    this.bytesInUse += capacity;
    this.#peak = Math.max(this.#peak, this.bytesInUse);
    this.#isBusy = true;
    return block;
  }

  free(block: Block): void {
    const { capacity } = block;
    this.bytesInUse -= capacity;
    if (block.origin.hasFailed) {
      this.#supplier.destroy(block);
      return;
    }
    if (!this.#byCapacity.has(capacity)) this.#byCapacity.set(capacity, []);
    this.#byCapacity.get(capacity)?.push(block);
    this.#free.add(block);
    this.bytesFree += capacity;
    if (this.#timer === undefined) this.#waitForIdleness();
  }

  /** Destroys the oldest free blocks, until at most so many bytes are left. */
  trim(bytes: number): void {
    for (const block of this.#free) {
      if (this.bytesFree <= bytes) return;
      this.#free.delete(block);
      this.#byCapacity.get(block.capacity)?.shift();
      this.bytesFree -= block.capacity;
      this.#supplier.destroy(block);
    }
  }

  #waitForIdleness(): void {
    this.#isBusy = false;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#isBusy) return this.#waitForIdleness();
      this.#peak = this.bytesInUse;
      this.trim(0);
    }, IDLE_MILLISECONDS);
    // A browser's timer is a plain number, and holds nothing open.
    this.#timer.unref?.();
  }
}
