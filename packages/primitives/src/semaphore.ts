/** A counting semaphore, and with one permit a mutex. Those who wait are served in order. */
export class Semaphore {
  #permits: number;
  // A queue as two stacks, since taking the first item of a long list is slow.
  #arrived: (() => void)[] = [];
  #due: (() => void)[] = [];

  constructor(permits: number) {
    this.#permits = permits;
  }

  /** What to wait for, unless there is a permit now. */
  acquire(): Promise<void> | undefined {
    if (this.#permits === 0) return new Promise((resolve) => this.#arrived.push(resolve));
    this.#permits--;
    return undefined;
  }

  release(): void {
    if (this.#due.length === 0) [this.#due, this.#arrived] = [this.#arrived.reverse(), []];
    const next = this.#due.pop();
    if (next === undefined) this.#permits++;
    else next();
  }

  /** Holds a permit for the length of `step`, which never begins during this call. */
  async run<T>(step: () => Promise<T>): Promise<T> {
    await this.acquire();
    try {
      return await step();
    } finally {
      this.release();
    }
  }
}
