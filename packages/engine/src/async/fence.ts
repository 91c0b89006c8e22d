// What stands between an array and the tasks that have yet to read or write it.
import type { Storage, StorageFence } from "../memory/storage.ts";
import { disposeAsLost } from "../queue/node.ts";
import { finish } from "./scheduler.ts";
import type { Task } from "./task.ts";

export class Fence implements StorageFence {
  storage: Storage | undefined;
  /** The tasks' own storage over the same bytes. A new array has none until its task begins. */
  memory: Storage | undefined;
  /** The last task that writes it, and those that read it after that. */
  writer: Task | undefined;
  readonly #readers = new Set<Task>();
  readonly #users = new Set<Task>();

  /** @param storage Without one, the memory is the tasks' alone. */
  constructor(storage: Storage | undefined, memory: Storage | undefined) {
    this.storage = storage;
    this.memory = memory;
    if (storage !== undefined) storage.fence = this;
  }

  static of(storage: Storage): Fence | undefined {
    return storage.fence as Fence | undefined;
  }

  /** Puts a task after those that it conflicts with. */
  add(task: Task, writes: boolean): void {
    this.#users.add(task);
    if (this.writer === task) return;
    if (this.writer !== undefined) task.writers.push(this.writer);
    if (!writes) {
      this.#readers.add(task);
      return;
    }
    for (const reader of this.#readers) if (reader !== task) task.readers.push(reader);
    this.#readers.clear();
    this.writer = task;
  }

  remove(task: Task): void {
    if (!this.#users.delete(task)) return;
    this.#readers.delete(task);
    if (this.writer === task) {
      this.writer = undefined;
      if (this.memory !== undefined) this.storage?.adopt(this.memory);
    }
    if (this.#users.size > 0) return;
    if (this.storage === undefined) this.memory?.dispose();
    else this.storage.fence = undefined;
  }

  beforeRead(): void {
    if (this.writer !== undefined) finish([this.writer]);
  }

  beforeWrite(): void {
    finish(this.#users);
  }

  /** Its items will never be right. */
  spoil(): void {
    if (this.storage !== undefined) disposeAsLost(this.storage);
  }
}
