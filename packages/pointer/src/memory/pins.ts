// What the calls in progress have been given. None of it is collected or freed until they return.
import { koffi } from "../koffi.ts";
import { addressAsNumber } from "./addresses.ts";
import { anchor } from "./anchors.ts";
import { lenderOf, Memory } from "./memory.ts";

type Item = Memory | ArrayBufferView;

const holds = (start: number, size: number, address: number) => address >= start && address < start + size;

/** Pins an item's memory, and all that C can reach through the addresses stored there. */
function pinReachable(item: Item): Set<Memory> {
  const reached = new Set<Memory>();
  const first = ArrayBuffer.isView(item) ? lenderOf(item.buffer) : item;
  if (first === undefined) anchor((item as ArrayBufferView).buffer);
  else reached.add(first);
  for (const memory of reached) {
    memory.pin();
    for (const { target } of memory.links?.values() ?? []) {
      const next = target instanceof WeakRef ? target.deref() : target;
      if (next !== undefined) reached.add(next);
    }
  }
  return reached;
}

/**
 * A stack, on which being listed keeps an item from the collector. Items are pinned only once JavaScript is about to
 * run or something is about to be freed, which in most calls never happens.
 */
export class Pins {
  /** Counted by hand, since an array that is emptied after every call would be reallocated as often. */
  readonly #items: (Item | undefined)[] = [];
  count = 0;
  /** What has been pinned for each of the first items. */
  readonly #pinned: Set<Memory>[] = [];

  add(item: Item): void {
    this.#items[this.count++] = item;
  }

  has(memory: Memory): boolean {
    return this.#items.includes(memory);
  }

  pinAll(): void {
    const pinned = this.#pinned;
    while (pinned.length < this.count) pinned.push(pinReachable(this.#items[pinned.length] as Item));
  }

  /** Lets go of all but the first `count`. */
  releaseDownTo(count: number): void {
    while (this.count > count) {
      this.#items[--this.count] = undefined;
      if (this.#pinned.length > this.count) this.#unpinLast();
    }
  }

  #unpinLast(): void {
    for (const memory of this.#pinned.pop() as Set<Memory>) memory.unpin();
  }

  /** Moves all but the first `count` to a stack of their own, where they are pinned at once. */
  splitAt(count: number): Pins {
    const rest = new Pins();
    for (const item of this.#items.slice(count, this.count)) rest.add(item as Item);
    rest.pinAll();
    this.releaseDownTo(count);
    return rest;
  }

  /**
   * The argument that a result points into, as that of `strchr` does. Unless the result keeps that argument alive,
   * the collector may free it at any moment. C's own memory is left out, since `realloc` may have changed its size.
   */
  find(address: number): Memory | undefined {
    for (let i = 0; i < this.count; i++) {
      const item = this.#items[i] as Item;
      if (ArrayBuffer.isView(item)) {
        if (holds(addressAsNumber(koffi().address(item)), item.byteLength, address)) return Memory.wrap(item);
      } else if (item.kind === "allocated" || item.kind === "wrapped") {
        if (holds(item.start, item.size, address)) return item;
      }
    }
    return undefined;
  }
}

/** Those of the synchronous calls, outermost first. */
export const pins = new Pins();
