// Collects garbage when dropped owners pile up. V8 does not see the C memory behind them, and finalizers wait for the
// event loop, so a loop that drops owners would otherwise free nothing, nor even forget them.
import { type Addon, addon } from "../addon.ts";
import { koffi } from "../koffi.ts";

const LEAST_GROWTH = 64 * 2 ** 20;
/** About what it takes to keep track of one allocation. */
const OVERHEAD = 1024;
/** Reading the resident size is a system call, and little memory can be filled in this time. */
const SAMPLE_MS = 1;

export class MemoryPressure<Allocation> {
  readonly #onCollected: (dead: Allocation[]) => void;
  /** The addon's slot that holds each owner. Unlike a `WeakRef`, it can be emptied during a synchronous loop. */
  readonly #slots = new Map<Allocation, { slot: number; bytes: number }>();
  readonly #freeSlots: number[] = [];
  readonly #ballast = new WeakMap<object, ArrayBuffer>();
  #bytes = 0;
  /** The lowest figures since the last collection, from which growth is measured. */
  #lowestBytes = 0;
  #lowestResident = Infinity;
  #allowedGrowth = LEAST_GROWTH;
  #sampledAt = 0;
  #isWatchingExit = false;

  constructor(onCollected: (dead: Allocation[]) => void) {
    this.#onCollected = onCollected;
  }

  /** `unseenBytes` is how much it has that V8 does not know of, or undefined if nobody has said. */
  add(owner: { readonly address: bigint }, allocation: Allocation, unseenBytes: number | undefined): void {
    const native = addon();
    if (native === undefined) {
      // V8 counts the size of a buffer, and collects sooner. Nothing reads this one.
      if (unseenBytes && owner.address !== 0n)
        this.#ballast.set(owner, koffi().view(owner.address, Math.min(unseenBytes, LEAST_GROWTH)));
      return;
    }
    if (!this.#isWatchingExit && unseenBytes !== 0) this.#collectOnExit(native);
    // The new one is alive, so only the growth before it counts.
    if (this.#slots.size > 0 && this.#growth(unseenBytes !== undefined) > this.#allowedGrowth)
      this.#collect(native);
    const slot = this.#freeSlots.pop() ?? this.#slots.size;
    const bytes = OVERHEAD + (unseenBytes ?? 0);
    native.watch(slot, owner);
    this.#slots.set(allocation, { slot, bytes });
    this.#bytes += bytes;
  }

  remove(allocation: Allocation): void {
    const watched = this.#slots.get(allocation);
    if (watched === undefined) return;
    this.#slots.delete(allocation);
    this.#freeSlots.push(watched.slot);
    this.#bytes -= watched.bytes;
    this.#lowestBytes = Math.min(this.#lowestBytes, this.#bytes);
  }

  /** Where sizes are not declared, the process's own has to stand in for them. */
  #growth(isSizeKnown: boolean): number {
    const declared = this.#bytes - this.#lowestBytes;
    if (isSizeKnown || performance.now() < this.#sampledAt + SAMPLE_MS) return declared;
    this.#sampledAt = performance.now();
    const resident = process.memoryUsage.rss();
    this.#lowestResident = Math.min(this.#lowestResident, resident);
    return Math.max(declared, resident - this.#lowestResident);
  }

  /** No finalizer runs as a worker ends, but C's heap lives on. */
  #collectOnExit(native: Addon): void {
    this.#isWatchingExit = true;
    if (process.getBuiltinModule("node:worker_threads").isMainThread) return;
    process.prependListener("exit", () => {
      if (this.#slots.size > 0) this.#collect(native);
    });
  }

  #collect(native: Addon): void {
    this.#lowestBytes = this.#bytes;
    const wasSampled = this.#lowestResident < Infinity;
    this.#lowestResident = Infinity;
    native.collectGarbage();
    this.#onCollected(
      [...this.#slots].flatMap(([each, { slot }]) => (native.watched(slot) === undefined ? [each] : [])),
    );
    // Pages that malloc kept would be filled again without showing as growth.
    if (wasSampled) native.trimHeap();
    // A collection takes time in proportion to the heap, so a large heap waits for as much more.
    this.#allowedGrowth = Math.max(LEAST_GROWTH, process.memoryUsage().heapUsed);
  }
}
