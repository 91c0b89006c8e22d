// Writes one pass of Stockham's self-sorting FFT as WebAssembly, for any radix. A vector holds one complex
// double. Small butterflies are unrolled here, so that their values stay in registers.
import {
  access,
  below,
  type Code,
  FunctionBuilder,
  int,
  minus,
  op,
  plus,
  shuffle,
  simd,
  times,
  vectorOpcodes,
} from "@ndkit/kernels/assembler";

export const ITEM_BYTES = 16;

/** Unrolled, a prime's butterfly grows as its square. Above this, its results are made in a loop. */
const MAX_UNROLLED_RADIX = 31;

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

/** `v128.load64_zero`, which reads a real number as a complex one. */
const LOAD_LOW_HALF = 93;

interface Root {
  readonly cos: Code;
  readonly sin: Code;
}

/** Takes result `k`. For an odd radix, `isUpper` marks those past the middle. */
type Store = (k: Code, result: Code, isUpper?: boolean) => void;

const add = (a: Code, b: Code) => simd(vectorOpcodes.add.f64, a, b);
const subtract = (a: Code, b: Code) => simd(vectorOpcodes.subtract.f64, a, b);
const multiply = (a: Code, b: Code) => simd(vectorOpcodes.multiply.f64, a, b);

/** `condition ? a : b` for integers, with no branch. */
const choose = (condition: Code, a: Code, b: Code): Code => [a, b, condition, 0x1b];

const loadRoot = (table: Code, index = 0): Root => ({
  cos: access(op.load64Splat, index * ITEM_BYTES, table),
  sin: access(op.load64Splat, index * ITEM_BYTES + 8, table),
});

/** Emits the transforms of one radix. Their direction is in the signs, so the same code serves both. */
class Butterfly {
  readonly #code: FunctionBuilder;
  readonly #radix: number;
  readonly #table: Code;
  readonly #signs: Code;
  readonly #roots: Root[];

  constructor(code: FunctionBuilder, radix: number, table: Code, signs: Code) {
    this.#code = code;
    this.#radix = radix;
    this.#table = table;
    this.#signs = this.keep(access(op.load, 0, signs));
    this.#roots = Array.from({ length: radix > MAX_UNROLLED_RADIX ? 0 : radix }, (_, k) => {
      const { cos, sin } = loadRoot(table, k);
      return { cos: this.keep(cos), sin: this.keep(sin) };
    });
  }

  keep(value: Code): Code {
    return this.#code.vector(value).get;
  }

  /** `x` times a root of unity, or times its conjugate in a forward transform. */
  rotate(x: Code, { cos, sin }: Root): Code {
    return add(multiply(x, cos), multiply(this.#quarterTurn(x), sin));
  }

  /** Transforms `items`, and returns result 0. `store` gets each of the others, with the code for its index. */
  transform(items: Code[], store: Store): Code {
    if (this.#radix % 2 === 1) return this.#byPairs(items, store);
    const [first, ...rest] = this.#byHalves(items);
    for (const [i, result] of rest.entries()) store(int(i + 1), result);
    return first;
  }

  #quarterTurn(x: Code): Code {
    return simd(vectorOpcodes.xor.i64, shuffle(8, [1, 0], x), this.#signs);
  }

  #byHalves(items: Code[]): Code[] {
    if (items.length === 1) return items;
    const [evens, odds] = [0, 1].map((parity) => this.#byHalves(items.filter((_, j) => j % 2 === parity)));
    const turned = odds.map((odd, k) => {
      if (k === 0) return odd;
      const root = this.#roots[(k * this.#radix) / items.length];
      return this.keep(4 * k === items.length ? this.#quarterTurn(odd) : this.rotate(odd, root));
    });
    return [add, subtract].flatMap((join) => evens.map((even, k) => this.keep(join(even, turned[k]))));
  }

  /** Items `j` and `-j` meet conjugate roots, and so do results `k` and `-k`: that saves three quarters. */
  #byPairs([first, ...rest]: Code[], store: Store): Code {
    const code = this.#code;
    const radix = this.#radix;
    const front = rest.slice(0, rest.length / 2);
    const [sums, differences] = [add, subtract].map((join) =>
      front.map((item, j) => this.keep(join(item, rest[rest.length - 1 - j]))),
    );

    /** @param rootAt Gives root `j × k`, and is called for each `j` from 1 up. */
    const emitPair = (k: Code, rootAt: (j: number) => Root) => {
      const root = rootAt(1);
      const even = code.vector(add(first, multiply(sums[0], root.cos)));
      const odd = code.vector(multiply(differences[0], root.sin));
      for (let j = 1; j < front.length; j++) {
        const { cos, sin } = rootAt(j + 1);
        code.emit(
          even.set(add(even.get, multiply(sums[j], cos))),
          odd.set(add(odd.get, multiply(differences[j], sin))),
        );
      }
      const turned = this.keep(this.#quarterTurn(odd.get));
      store(k, this.keep(add(even.get, turned)));
      store(minus(int(radix), k), this.keep(subtract(even.get, turned)), true);
    };

    if (radix <= MAX_UNROLLED_RADIX) {
      for (let k = 1; k <= front.length; k++) emitPair(int(k), (j) => this.#roots[(j * k) % radix]);
    } else {
      code.loop(int(1), int(front.length + 1), 1, (k) => emitPair(k, this.#rootWalker(k)));
    }
    return this.keep(sums.reduce(add, first));
  }

  /** Steps around the table of roots, `k` at a time. */
  #rootWalker(k: Code): () => Root {
    const code = this.#code;
    const turn = int(this.#radix * ITEM_BYTES);
    const offset = code.integer(int(0));
    return () => {
      code.emit(offset.set(plus(offset.get, times(k, int(ITEM_BYTES)))));
      code.emit(offset.set(choose(below(offset.get, turn), offset.get, minus(offset.get, turn))));
      return loadRoot(plus(this.#table, offset.get));
    };
  }
}

/**
 * A module that exports a {@link Pass}. The radix is odd or a power of two.
 *
 * @param isReal Makes a first pass of odd radix for real items. It writes only the first `(radix + 1) / 2`
 *   results of each butterfly, since the others would lead to the conjugates of what those lead to.
 */
export function emitPass(radix: number, isReal: boolean): Uint8Array<ArrayBuffer> {
  const code = new FunctionBuilder(7);
  const [source, target, slabs, groups, run, table, signs] = code.parameters;
  const butterfly = new Butterfly(code, radix, table, signs);
  const runBytes = code.integer(times(run, int(ITEM_BYTES))).get;
  const readBytes = int(isReal ? ITEM_BYTES / 2 : ITEM_BYTES);
  const legBytes = code.integer(times(times(groups, run), readBytes)).get;
  const results = int(isReal ? (radix + 1) / 2 : radix);
  const [from, to] = [code.integer(source), code.integer(target)];

  const emitGroup = (twiddles?: Code) => {
    code.loop(int(0), runBytes, ITEM_BYTES, (offset) => {
      const read = code.integer(from.get);
      const items = Array.from({ length: radix }, () => {
        const item = butterfly.keep(access(isReal ? LOAD_LOW_HALF : op.load, 0, read.get));
        code.emit(read.set(plus(read.get, legBytes)));
        return item;
      });
      const write = code.integer(plus(to.get, offset)).get;
      const first = butterfly.transform(items, (k, result, isUpper) => {
        if (isReal && isUpper) return;
        const twiddle = twiddles && loadRoot(plus(twiddles, times(minus(k, int(1)), int(ITEM_BYTES))));
        const turned = twiddle ? butterfly.rotate(result, twiddle) : result;
        code.emit(access(op.store, 0, plus(write, times(k, runBytes)), turned));
      });
      code.emit(access(op.store, 0, write, first), from.set(plus(from.get, readBytes)));
    });
    code.emit(to.set(plus(to.get, times(runBytes, results))));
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
