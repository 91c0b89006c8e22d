// Lanes that fit in a device's tile. All that is done to them makes one sweep, with a pass for each radix.
import { currentAddon } from "@ndkit/engine";
import { rootsOfPass, UNROLLED_RADICES } from "@ndkit/kernels/fft";
import { allocateComplex, type Lanes, type Sign } from "../lanes/lanes.ts";
import { sweepInAddon } from "../sweeps/native.ts";
import { type Call, type Move, numberOfKernel, type Pair, type Sweep } from "../sweeps/sweep.ts";
import { sweepInWasm } from "../sweeps/wasm.ts";
import { radicesOf } from "./radices.ts";
import { quarterRoots, setRoot } from "./roots.ts";
import { cachedTable } from "./tables.ts";
import type { Tile } from "./tile.ts";

/** The sign bits that turn an item whose parts have been swapped into that item times ±i. */
const [FORWARD, INVERSE]: Pair[] = [
  [0, -0],
  [-0, 0],
];
export const signsOf = (sign: Sign) => (sign < 0 ? FORWARD : INVERSE);

/** A pass of a large radix takes about as long as a quick step for each so much of it. */
const RADIX_PER_STEP = 8;

const passes: { number: number; roots: number }[] = [];

function passOf(radix: number): { number: number; roots: number } {
  passes[radix] ??= {
    number: numberOfKernel(UNROLLED_RADICES.includes(radix) ? `pass${radix}` : "primePass"),
    roots: rootsOfPass(radix).length,
  };
  return passes[radix];
}

/** The table of each pass, one after another. */
function buildTwiddles(length: number, radices: readonly number[]): Float64Array {
  // The passes' counts of twiddles form a telescoping sum.
  const table = allocateComplex(
    radices.reduce((sum, radix) => sum + passOf(radix).roots - radix + 1, length - 1),
  );
  let index = 0;
  let span = length;
  for (const radix of radices) {
    for (const power of rootsOfPass(radix)) setRoot(table, index++, power, radix);
    for (let group = 1; group < span / radix; group++) {
      for (let k = 1; k < radix; k++) setRoot(table, index++, group * k, span);
    }
    span /= radix;
  }
  return table;
}

export class ShortTile implements Tile, Sweep {
  readonly kind = "short";
  readonly steps: (Move | Call)[] = [];
  rows = 0;
  cost = 0;

  #reach(first: number, count: number): void {
    this.rows = Math.max(this.rows, first + count);
    this.cost += count;
  }

  move(kind: Move["kind"], lanes: Lanes, first = 0): void {
    this.#reach(first, lanes.length);
    this.steps.push({ kind, lanes, first });
  }

  /** @param rows How many the kernel works on, from the first. */
  call(name: string, rows: number, counts: number[], pair: Pair, table?: Float64Array): void {
    this.#reach(0, rows);
    this.steps.push({ kind: "kernel", number: numberOfKernel(name), counts, pair, table, tableStart: 0 });
  }

  /** Multiplies some rows by `factor`, and conjugates them if `sign` is -1. */
  scale(first: number, count: number, factor: number, sign: Sign = 1): void {
    if (factor !== 1 || sign < 0) this.call("scale", first + count, [first, count], [factor, sign * factor]);
  }

  run(): void {
    const addon = currentAddon();
    if (addon === undefined) sweepInWasm(this);
    else sweepInAddon(addon, this);
  }

  load(source: Lanes): void {
    this.move("load", source);
  }

  store(target: Lanes, factor: number): void {
    this.scale(0, target.length, factor);
    this.move("store", target);
    this.run();
  }

  clear(first: number, count: number): void {
    this.call("clear", first + count, [first, count], FORWARD);
  }

  modulate(factors: Float64Array, sign: Sign): void {
    const count = factors.length / 2;
    this.call("modulate", count, [count], signsOf(sign), factors);
  }

  takes(length: number): boolean {
    return radicesOf(length) !== undefined;
  }

  transform(length: number, sign: Sign, isReal: boolean): void {
    if (length === 1) return;
    const radices = radicesOf(length) as number[];
    const table = cachedTable("twiddles", length, () => buildTwiddles(length, radices));
    const [period] = radices;
    const pair = signsOf(sign);
    let [groups, run, pitch, tableStart] = [length, 1, 1, 0];
    for (const radix of radices) {
      const { number, roots } = passOf(radix);
      groups /= radix;
      this.#reach(0, length);
      this.cost += (length * radix) / RADIX_PER_STEP;
      this.steps.push({
        kind: "kernel",
        number,
        counts: [groups, run, pitch, radix],
        pair,
        table,
        tableStart,
      });
      pitch = run * radix;
      // Of real items, the later results of the first pass would lead to the conjugates of what the others lead to.
      run = isReal && tableStart === 0 ? (radix + 1) / 2 : pitch;
      tableStart += 2 * (roots + (groups - 1) * (radix - 1));
    }
    if (isReal && period < length) this.call("unfold", length, [length / period, period], pair);
  }

  untangle(direction: "unpack" | "pack", half: number, sign: Sign): void {
    this.call(direction, half + 1, [half], signsOf(sign), quarterRoots(half));
  }

  mirror(length: number): void {
    this.call("mirror", length, [(length - 1) / 2], FORWARD);
  }

  withAnother(_: number, use: (tile: Tile) => void): void {
    use(new ShortTile());
  }
}
