// What the calls in progress have been given. None of it is collected or freed until they return.
import { koffi } from "../koffi.ts";
import { lenderOf, Memory } from "./memory.ts";

type Item = Memory | ArrayBufferView;

const memoryOf = (item: Item) => (ArrayBuffer.isView(item) ? lenderOf(item.buffer) : item);

/** Arithmetic on bigints is slow, and a result is most often the argument itself. */
const distance = (from: bigint, to: bigint) => (from === to ? 0 : Number(to - from));

/**
 * A stack, on which being listed keeps an item from the collector. Items are pinned only once something is about to
 * be freed, which in most calls nothing is.
 */
export class Pins {
  /** Counted by hand, since an array that is emptied after every call would be reallocated as often. */
  readonly #items: (Item | undefined)[] = [];
  count = 0;
  #pinned = 0;

  add(item: Item): void {
    this.#items[this.count++] = item;
  }

  has(memory: Memory): boolean {
    return this.#items.includes(memory);
  }

  pinAll(): void {
    while (this.#pinned < this.count) memoryOf(this.#items[this.#pinned++] as Item)?.pin();
  }

  /** Lets go of all but the first `count`. */
  releaseDownTo(count: number): void {
    while (this.count > count) {
      const item = this.#items[--this.count] as Item;
      this.#items[this.count] = undefined;
      if (this.#pinned <= this.count) continue;
      this.#pinned--;
      memoryOf(item)?.unpin();
    }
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
  find(address: bigint): { memory: Memory; offset: number } | undefined {
    for (let i = 0; i < this.count; i++) {
      const item = this.#items[i] as Item;
      if (ArrayBuffer.isView(item)) {
        const offset = distance(koffi().address(item), address);
        if (offset >= 0 && offset < item.byteLength) return { memory: Memory.wrap(item), offset };
      } else if (item.kind === "allocated" || item.kind === "wrapped") {
        const offset = distance(item.address, address);
        if (offset >= 0 && offset < item.size) return { memory: item, offset };
      }
    }
    return undefined;
  }
}

/** Those of the synchronous calls, outermost first. */
export const pins = new Pins();
