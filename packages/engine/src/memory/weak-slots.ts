import type { Addon } from "@ndkit/native";

/** Weak references. Unlike a `WeakRef`, these are cleared by a minor collection, and inside a synchronous loop. */
export class WeakSlots {
  readonly addon: Addon;
  readonly #free: number[] = [];
  #count = 0;

  constructor(addon: Addon) {
    this.addon = addon;
  }

  /** Gives the slot that holds it. */
  hold(target: object): number {
    const slot = this.#free.pop() ?? this.#count++;
    this.addon.watch(slot, target);
    return slot;
  }

  /** Undefined once it has been collected. */
  get(slot: number): object | undefined {
    return this.addon.watched(slot);
  }

  /** Its reference keeps nothing alive, so that stays until the slot is used again. */
  release(slot: number): void {
    this.#free.push(slot);
  }
}
