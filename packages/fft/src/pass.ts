// Writes one pass of Stockham's self-sorting FFT as WebAssembly, for any radix. A vector holds one complex
// double. The butterfly is unrolled here, so that its values stay in registers.
import {
  access,
  type Code,
  FunctionBuilder,
  int,
  op,
  plus,
  shuffle,
  simd,
  times,
  vectorOpcodes,
} from "@ndkit/kernels/assembler";

export const ITEM_BYTES = 16;

/**
 * Reads `[slabs, radix, groups, run]` items, transforms along the radix, multiplies result `k` of group `g`
 * by its twiddle, and writes `[slabs, groups, radix, run]`. All but the counts are byte addresses.
 *
 * `table` holds the `radix` roots of unity, then `radix - 1` twiddles for each group after the first.
 * `signs` holds the sign bit that turns an item whose parts have been swapped into that item times ±i.
 */
export type Pass = (
  source: number,
  target: number,
  slabs: number,
  groups: number,
  run: number,
  table: number,
  signs: number,
) => void;

interface Root {
  readonly cos: Code;
  readonly sin: Code;
}

const add = (a: Code, b: Code) => simd(vectorOpcodes.add.f64, a, b);
const subtract = (a: Code, b: Code) => simd(vectorOpcodes.subtract.f64, a, b);
const multiply = (a: Code, b: Code) => simd(vectorOpcodes.multiply.f64, a, b);

const loadRoot = (table: Code, index: number): Root => ({
  cos: access(op.load64Splat, index * ITEM_BYTES, table),
  sin: access(op.load64Splat, index * ITEM_BYTES + 8, table),
});

/** Emits small transforms. Their direction is in the signs, so the same code serves both. */
class Butterflies {
  readonly #code: FunctionBuilder;
  readonly #signs: Code;
  readonly #roots: Root[];

  constructor(code: FunctionBuilder, radix: number, table: Code, signs: Code) {
    this.#code = code;
    this.#signs = this.keep(access(op.load, 0, signs));
    this.#roots = Array.from({ length: radix }, (_, k) => loadRoot(table, k)).map(({ cos, sin }) => ({
      cos: this.keep(cos),
      sin: this.keep(sin),
    }));
  }

  keep(value: Code): Code {
    return this.#code.vector(value).get;
  }

  /** `x` times a root of unity, or times its conjugate in a forward transform. */
  rotate(x: Code, { cos, sin }: Root): Code {
    return add(multiply(x, cos), multiply(this.#quarterTurn(x), sin));
  }

  /** The transform of items whose number is odd or a power of two. */
  transform(items: Code[]): Code[] {
    if (items.length === 1) return items;
    return items.length % 2 === 0 ? this.#byHalves(items) : this.#byPairs(items);
  }

  #quarterTurn(x: Code): Code {
    return simd(vectorOpcodes.xor.i64, shuffle(8, [1, 0], x), this.#signs);
  }

  #byHalves(items: Code[]): Code[] {
    const [evens, odds] = [0, 1].map((parity) => this.transform(items.filter((_, j) => j % 2 === parity)));
    const turned = odds.map((odd, k) => {
      if (k === 0) return odd;
      const root = this.#roots[(k * this.#roots.length) / items.length];
      return this.keep(4 * k === items.length ? this.#quarterTurn(odd) : this.rotate(odd, root));
    });
    return [add, subtract].flatMap((join) => evens.map((even, k) => this.keep(join(even, turned[k]))));
  }

  /** Items `j` and `-j` meet conjugate roots, and so do results `k` and `-k`: that saves three quarters. */
  #byPairs([first, ...rest]: Code[]): Code[] {
    const radix = rest.length + 1;
    const front = rest.slice(0, rest.length / 2);
    const [sums, differences] = [add, subtract].map((join) =>
      front.map((item, j) => this.keep(join(item, rest[rest.length - 1 - j]))),
    );
    const results = [this.keep(sums.reduce(add, first))];
    for (let k = 1; k <= front.length; k++) {
      const roots = front.map((_, j) => this.#roots[((j + 1) * k) % radix]);
      const even = this.keep(sums.map((sum, j) => multiply(sum, roots[j].cos)).reduce(add, first));
      const odd = this.keep(differences.map((gap, j) => multiply(gap, roots[j].sin)).reduce(add));
      const turned = this.keep(this.#quarterTurn(odd));
      results[k] = this.keep(add(even, turned));
      results[radix - k] = this.keep(subtract(even, turned));
    }
    return results;
  }
}

/** A module that exports a {@link Pass}. The radix is odd or a power of two. */
export function emitPass(radix: number): Uint8Array<ArrayBuffer> {
  const code = new FunctionBuilder(7);
  const [source, target, slabs, groups, run, table, signs] = code.parameters;
  const butterflies = new Butterflies(code, radix, table, signs);
  const runBytes = code.integer(times(run, int(ITEM_BYTES))).get;
  const legBytes = code.integer(times(groups, runBytes)).get;
  const [from, to] = [code.integer(source), code.integer(target)];

  /** The addresses of the radix's legs, each a stride past the one before. */
  const legs = (first: Code, stride: Code) => {
    const addresses = [first];
    while (addresses.length < radix) {
      addresses.push(code.integer(plus(addresses[addresses.length - 1], stride)).get);
    }
    return addresses;
  };

  const emitGroup = (twiddles?: Code) => {
    code.loop(int(0), runBytes, ITEM_BYTES, (offset) => {
      const items = legs(plus(from.get, offset), legBytes).map((leg) =>
        butterflies.keep(access(op.load, 0, leg)),
      );
      const results = butterflies.transform(items).map((result, k) => {
        return twiddles === undefined || k === 0
          ? result
          : butterflies.rotate(result, loadRoot(twiddles, k - 1));
      });
      code.emit(legs(plus(to.get, offset), runBytes).map((leg, k) => access(op.store, 0, leg, results[k])));
    });
    code.emit(from.set(plus(from.get, runBytes)), to.set(plus(to.get, times(runBytes, int(radix)))));
  };

  const twiddleBytes = (radix - 1) * ITEM_BYTES;
  const secondGroup = plus(table, int(radix * ITEM_BYTES));
  const tableEnd = plus(plus(table, int(ITEM_BYTES)), times(groups, int(twiddleBytes)));
  code.loop(int(0), slabs, 1, () => {
    // The first group's twiddles are all 1, and in the last pass it is the only group.
    emitGroup();
    code.loop(secondGroup, tableEnd, twiddleBytes, emitGroup);
    code.emit(from.set(plus(from.get, times(legBytes, int(radix - 1)))));
  });
  return code.toModule();
}
