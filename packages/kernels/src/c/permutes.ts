// Gathers 16-bit words from anywhere in a few cache lines, with AVX-512's permutes of whole vectors.

const VECTOR_BYTES = 64;
/** One permute takes so many. Beyond that it is cheaper to read pieces and transpose them. */
const MAX_WINDOWS = 2;

/** Loads **windows**, a vector each, from the C variable `bytes`. Later gathers use the same ones where they can. */
export class Permutes {
  readonly #lastStart: number;
  readonly #starts: number[] = [];

  /** @param length How many bytes may be read. */
  constructor(length: number) {
    this.#lastStart = length - VECTOR_BYTES;
  }

  /** The starts of the fewest windows that hold all these words. */
  #cover(offsets: readonly number[]): number[] {
    if (offsets.length === 0) return [];
    const first = Math.min(...offsets);
    const beyond = (start: number) => offsets.filter((offset) => offset >= start + VECTOR_BYTES);
    const fresh = Math.min(first, this.#lastStart);
    const known = this.#starts.find(
      (start) => start <= first && beyond(start).length === beyond(fresh).length,
    );
    return [known ?? fresh, ...this.#cover(beyond(fresh))];
  }

  /** An expression for the vector of the words at these even offsets, unless they lie too far apart. */
  gather(offsets: readonly number[]): string | undefined {
    if (Math.max(...offsets) >= this.#lastStart + VECTOR_BYTES) return undefined;
    const starts = this.#cover(offsets);
    if (starts.length > MAX_WINDOWS) return undefined;
    this.#starts.push(...starts);
    // A permute counts on from the first window's words into the second's.
    const [first, second] = starts;
    const places = offsets.map((offset) =>
      offset < first + VECTOR_BYTES ? (offset - first) / 2 : (VECTOR_BYTES + offset - second) / 2,
    );
    // Intel's processors move pairs of words in fewer steps.
    const inPairs = places.every((place, i) => (i % 2 === 0 ? place % 2 === 0 : place === places[i - 1] + 1));
    const each = (list: number[]) => list.filter((_, i) => !inPairs || i % 2 === 0);
    const type = inPairs ? "epi32" : "epi16";
    const index = `(Register)(${inPairs ? "Ints" : "Shorts"}){${each(places).map((place) => (inPairs ? place / 2 : place))}}`;
    const loads = starts.map((start) => `_mm512_loadu_si512(bytes + ${start})`);
    const vector =
      loads.length === 1
        ? `_mm512_permutexvar_${type}(${index}, ${loads[0]})`
        : `_mm512_permutex2var_${type}(${loads[0]}, ${index}, ${loads[1]})`;
    return `(Words)${vector}`;
  }
}
