// The passes of Stockham's self-sorting FFT. A pass reads `[radix, groups, run]` rows, transforms along the radix,
// multiplies result `k` of group `g` by its twiddle, and writes `[groups, radix, run]`.
//
// Its counts are the groups, the run, the rows from one run that it reads to the next, and the radix. Its table holds
// the roots that `rootsOfPass` lists, then `radix - 1` twiddles for each group after the first.

import { range } from "../range.ts";
import {
  type Body,
  type Bound,
  constant,
  type Factor,
  type FftKernel,
  type Frame,
  factorAt,
  type Int,
  ITEM_BYTES,
  int,
  load,
  loadItem,
  quarterTurn,
  rotate,
  SPARE_OFFSET,
  type Vector,
  vectorBytes,
} from "./language.ts";

/** A pass's time and rounding error grow with its radix. Past this, Bluestein's method does as well. */
export const MAX_RADIX = 163;
/** These butterflies are unrolled, so that their values stay in registers. Any other is a product by a matrix. */
export const UNROLLED_RADICES = [2, 3, 4, 5, 7, 8, 9, 11, 13];
/** That product makes this many pairs of results at a time. The last block moves back over the one before. */
const BLOCK = 4;

/** Which powers of the first root of unity begin the table of a pass. */
export function rootsOfPass(radix: number): number[] {
  if (UNROLLED_RADICES.includes(radix)) return range(radix);
  const half = (radix - 1) / 2;
  const powers: number[] = [];
  for (let done = 0; done < half; done += BLOCK) {
    const first = 1 + Math.min(done, half - BLOCK);
    for (let j = 1; j <= half; j++) for (let k = first; k < first + BLOCK; k++) powers.push((j * k) % radix);
  }
  return powers;
}

/** One butterfly's memory. */
interface Legs {
  read(j: Int | number): Vector;
  /** For every result but the first, which has no twiddle. */
  write(k: Int | number, result: Vector): void;
}

/** Makes the function that writes a butterfly, and gives its first result. */
type Butterfly = (body: Body, frame: Frame, signs: Vector) => (legs: Legs) => Vector;

function definePass(
  name: string,
  sizes: (given: Int) => { radix: Int; roots: Int; bounds: Bound[] },
  butterfly: Butterfly,
): FftKernel {
  return {
    name,
    moves: true,
    bounds([groups, run, pitch, given], rows, tableItems) {
      const { radix, roots, bounds } = sizes(given);
      return [
        ...bounds,
        [1, groups],
        [run, pitch],
        [radix.times(groups).times(pitch), rows],
        [roots.plus(groups.minus(1).times(radix.minus(1))), tableItems],
      ];
    },
    write(body, frame) {
      const { tile, other, table, work, rowBytes, counts } = frame;
      const [groups, run, pitch, given] = counts;
      const { radix, roots } = sizes(given);
      const signs = body.keep(loadItem(work));
      const runBytes = body.keep(run.times(rowBytes));
      const pitchBytes = body.keep(pitch.times(rowBytes));
      const legBytes = body.keep(groups.times(pitchBytes));
      const writeButterfly = butterfly(body, frame, signs);
      const [from, to] = [body.keep(tile), body.keep(other)];

      const writeGroup = (twiddles?: Int) => {
        body.loop(0, runBytes, vectorBytes(), (offset) => {
          const [source, target] = [body.keep(from.plus(offset)), body.keep(to.plus(offset))];
          const first = writeButterfly({
            read: (j) => body.keep(load(source.plus(legBytes.times(j)))),
            write(k, value) {
              const result = body.keep(value);
              const turned = twiddles ? rotate(result, factorAt(twiddles, k), signs) : result;
              body.store(target.plus(runBytes.times(k)), turned);
            },
          });
          body.store(target, first);
        });
        body.assign(from, from.plus(pitchBytes));
        body.assign(to, to.plus(runBytes.times(radix)));
      };

      // The first group's twiddles are all 1, and in the last pass it is the only group.
      writeGroup();
      const twiddles = body.keep(table.plus(roots.minus(1).times(ITEM_BYTES)));
      body.loop(1, groups, 1, () => {
        writeGroup(twiddles);
        body.assign(twiddles, twiddles.plus(radix.minus(1).times(ITEM_BYTES)));
      });
    },
  };
}

const keptRoots = (body: Body, table: Int, radix: number): Factor[] =>
  Array.from({ length: radix }, (_, k) => {
    const { cos, sin } = factorAt(table, k);
    return { cos: body.keep(cos), sin: body.keep(sin) };
  });

/** For a power of two. */
const byHalves =
  (radix: number): Butterfly =>
  (body, { table }, signs) => {
    const roots = keptRoots(body, table, radix);
    const transform = (items: Vector[]): Vector[] => {
      if (items.length === 1) return items;
      const [evens, odds] = [0, 1].map((parity) => transform(items.filter((_, j) => j % 2 === parity)));
      const turned = odds.map((odd, k) => {
        if (k === 0) return odd;
        const root = roots[(k * radix) / items.length];
        return body.keep(4 * k === items.length ? quarterTurn(odd, signs) : rotate(odd, root, signs));
      });
      return [
        ...evens.map((even, k) => body.keep(even.add(turned[k]))),
        ...evens.map((even, k) => body.keep(even.subtract(turned[k]))),
      ];
    };
    return ({ read, write }) => {
      const [first, ...rest] = transform(roots.map((_, j) => read(j)));
      for (const [i, result] of rest.entries()) write(i + 1, result);
      return first;
    };
  };

// In an odd butterfly, items `j` and `-j` meet conjugate roots, and so do results `k` and `-k`. That saves three
// quarters of the work: the sums of such items take the cosines, and their differences the sines.

interface Pair {
  readonly even: Vector;
  readonly odd: Vector;
}

function readPair(body: Body, { read }: Legs, j: Int | number, opposite: Int | number, signs: Vector): Pair {
  const [near, far] = [read(j), read(opposite)];
  return {
    even: body.keep(near.add(far)),
    odd: body.keep(quarterTurn(body.keep(near.subtract(far)), signs)),
  };
}

function accumulate(body: Body, total: Pair, term: Pair, { cos, sin }: Factor): void {
  body.assign(total.even, term.even.mulAdd(cos, total.even));
  body.assign(total.odd, term.odd.mulAdd(sin, total.odd));
}

function writePair({ write }: Legs, k: Int | number, opposite: Int | number, { even, odd }: Pair): void {
  write(k, even.add(odd));
  write(opposite, even.subtract(odd));
}

const byPairs =
  (radix: number): Butterfly =>
  (body, { table }, signs) => {
    const roots = keptRoots(body, table, radix);
    const rootAt = (power: number) => ({
      cos: roots[Math.min(power, radix - power)].cos,
      sin: roots[power].sin,
    });
    return (legs) => {
      const first = legs.read(0);
      const terms = Array.from({ length: (radix - 1) / 2 }, (_, i) =>
        readPair(body, legs, i + 1, radix - 1 - i, signs),
      );
      for (let k = 1; k <= terms.length; k++) {
        const total = {
          even: body.keep(terms[0].even.mulAdd(rootAt(k).cos, first)),
          odd: body.keep(terms[0].odd.multiply(rootAt(k).sin)),
        };
        for (let j = 2; j <= terms.length; j++)
          accumulate(body, total, terms[j - 1], rootAt((j * k) % radix));
        writePair(legs, k, radix - k, total);
      }
      return terms.reduce((sum, { even }) => sum.add(even), first);
    };
  };

const byMatrix: Butterfly = (body, { table, work, counts }, signs) => {
  const radix = counts[3];
  const half = body.keep(radix.half());
  const pairBytes = vectorBytes().times(2);
  return (legs) => {
    const first = legs.read(0);
    const sum = body.keep(first);
    const forEachTerm = (visit: (j: Int, even: Int, odd: Int) => void) => {
      const place = body.keep(work.plus(SPARE_OFFSET));
      body.loop(1, half.plus(1), 1, (j) => {
        visit(j, place, place.plus(vectorBytes()));
        body.assign(place, place.plus(pairBytes));
      });
    };
    forEachTerm((j, evenPlace, oddPlace) => {
      const { even, odd } = readPair(body, legs, j, radix.minus(j), signs);
      body.store(evenPlace, even);
      body.store(oddPlace, odd);
      body.assign(sum, sum.add(even));
    });
    const roots = body.keep(table);
    body.loop(0, half, BLOCK, (done) => {
      const totals = Array.from({ length: BLOCK }, () => ({
        even: body.keep(first),
        odd: body.keep(constant(0, 0)),
      }));
      forEachTerm((_, evenPlace, oddPlace) => {
        const term = { even: body.keep(load(evenPlace)), odd: body.keep(load(oddPlace)) };
        for (const [i, total] of totals.entries()) accumulate(body, total, term, factorAt(roots, i));
        body.assign(roots, roots.plus(BLOCK * ITEM_BYTES));
      });
      const before = body.keep(done.atMost(half.minus(BLOCK)));
      for (const [i, total] of totals.entries()) {
        const k = body.keep(before.plus(i + 1));
        writePair(legs, k, body.keep(radix.minus(k)), total);
      }
    });
    return sum;
  };
};

export function unrolledPass(radix: number): FftKernel {
  const sizes = () => ({ radix: int(radix), roots: int(radix), bounds: [] });
  return definePass(`pass${radix}`, sizes, (radix % 2 === 0 ? byHalves : byPairs)(radix));
}

export function primePass(): FftKernel {
  const sizes = (radix: Int) => {
    const half = radix.half();
    const blocks = half
      .plus(BLOCK - 1)
      .half()
      .half();
    const bounds: Bound[] = [
      [BLOCK, half],
      [radix, MAX_RADIX],
    ];
    return { radix, roots: blocks.times(half).times(BLOCK), bounds };
  };
  return definePass("primePass", sizes, byMatrix);
}
