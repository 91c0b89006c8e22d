import { FormatError } from "../../errors.ts";
import { fieldError, type LibsvmLine, type LibsvmRecord } from "./records.ts";

/**
 * Whether a file's indices count from 0 or from 1. Unless the caller says, an index of 0 shows the first, and
 * one that equals the count of features shows the second.
 */
export class IndexBase {
  #base: 0 | 1 | undefined;
  /** Why it is that, for an error's message. */
  #origin = "";
  #hasIndices = false;
  readonly #features: number | undefined;

  constructor(zeroBased: boolean | undefined, features: number | undefined) {
    this.#features = features;
    if (zeroBased !== undefined) this.#fixBase(zeroBased ? 0 : 1, `zeroBased is ${zeroBased}`);
  }

  get isSettled(): boolean {
    return this.#base !== undefined;
  }

  /** @throws {@link FormatError} for an index that is out of range. */
  check(line: LibsvmLine, { indices }: LibsvmRecord): void {
    if (indices.length === 0) return;
    this.#hasIndices = true;
    let [first, last] = [indices[0], indices[0]];
    for (let i = 1; i < indices.length; i++) {
      if (indices[i] < first) first = indices[i];
      if (indices[i] > last) last = indices[i];
    }
    const features = this.#features ?? Infinity;
    if (!this.isSettled && (first === 0 || last === features)) {
      this.#fixBase(first === 0 ? 0 : 1, `line ${line.line} has index ${first === 0 ? first : last}`);
    }
    if (first === 0 && this.#base === 1) {
      throw fieldError(
        line,
        indices.indexOf(first) - indices.length,
        `found index 0, but indices count from 1, since ${this.#origin}`,
      );
    }
    if (last - (this.#base ?? 1) >= features) {
      const why = this.#base === 0 ? `; indices count from 0, since ${this.#origin}` : "";
      throw fieldError(
        line,
        indices.indexOf(last) - indices.length,
        `index ${last} is past the last of ${features} features${why}`,
      );
    }
  }

  /**
   * The first index, by all that has been checked. With no count of features and no index 0, it is the format's own 1.
   *
   * @throws {@link FormatError} if the rows fit the given count of features both ways, in different columns.
   */
  decide(label: string): 0 | 1 {
    if (this.isSettled || this.#features === undefined || !this.#hasIndices) return this.#base ?? 1;
    throw new FormatError(
      `${label}: no index is 0 or ${this.#features}, so they may count from 0 or from 1; pass zeroBased: true or false`,
    );
  }

  #fixBase(base: 0 | 1, origin: string): void {
    this.#base = base;
    this.#origin = origin;
  }
}
