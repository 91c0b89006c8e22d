/**
 * What the calls in progress have been given, as a stack. Being listed keeps an item from the collector. Items are
 * pinned only once JavaScript is about to run or something is about to be freed, which in most calls never happens.
 */
export class PinStack<Item> {
  /** Counted by hand, since an array that is emptied after every call would be reallocated as often. */
  readonly items: (Item | undefined)[] = [];
  count = 0;
  readonly #pin: (item: Item) => () => void;
  /** How to unpin each of the first items. */
  readonly #unpins: (() => void)[] = [];

  /** `pin` returns the function that undoes it. */
  constructor(pin: (item: Item) => () => void) {
    this.#pin = pin;
  }

  add(item: Item): void {
    this.items[this.count++] = item;
  }

  pinAll(): void {
    const unpins = this.#unpins;
    while (unpins.length < this.count) unpins.push(this.#pin(this.items[unpins.length] as Item));
  }

  /** Lets go of all but the first `count`. */
  releaseDownTo(count: number): void {
    while (this.count > count) {
      this.items[--this.count] = undefined;
      if (this.#unpins.length > this.count) this.#unpins.pop()?.();
    }
  }

  /** Moves all but the first `count` to a stack of their own, where they are pinned at once. */
  splitAt(count: number): PinStack<Item> {
    const rest = new PinStack(this.#pin);
    for (const item of this.items.slice(count, this.count)) rest.add(item as Item);
    rest.pinAll();
    this.releaseDownTo(count);
    return rest;
  }
}
