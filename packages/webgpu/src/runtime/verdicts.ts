// WebGPU reports an error long after the call that caused it. A verdict is a promise of whether some work succeeded. Each
// array carries the verdicts on the work that it was computed from, its doubts, and reading the array waits for them.

/** Longer lists, as when many reads are pending, are joined into one verdict. */
const MAX_DOUBTS = 16;

/** Whether some work has succeeded. */
export class Verdict {
  hasPassed = false;
  hasFailed = false;
  /** It gives the error, if there is one, and never rejects. */
  readonly outcome: Promise<unknown>;
  #resolve!: (error: unknown) => void;

  constructor() {
    this.outcome = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  settle(error: unknown): void {
    this.hasPassed = error === undefined;
    this.hasFailed = !this.hasPassed;
    this.#resolve(error);
  }
}

export type Doubts = readonly Verdict[];

export async function firstError(doubts: Doubts): Promise<unknown> {
  for (const { outcome } of doubts) {
    const error = await outcome;
    if (error !== undefined) return error;
  }
  return undefined;
}

/** `own`, and those of `others` that have not passed. */
export function withDoubts(own: Doubts, others: Doubts): Doubts {
  let all = own;
  for (const verdict of others) if (!verdict.hasPassed && !all.includes(verdict)) all = [...all, verdict];
  if (all.length <= MAX_DOUBTS) return all;
  const joined = new Verdict();
  firstError(all).then((error) => joined.settle(error));
  return [joined];
}
