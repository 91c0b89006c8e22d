// Transforms one lane that is too long for a device's tile, or that has no other lanes to fill the SIMD vectors. Each stage
// is a sweep of its own, whose lanes are pieces of the long one.
//
// Its transform is the four-step FFT. The lane is read as a matrix, whose columns are transformed, twiddled and
// transposed, and the new columns are transformed again.
import { host, type View } from "@ndkit/engine";
import { FINE_ROOTS } from "@ndkit/kernels/fft";
import { checkLimits } from "@ndkit/shape";
import { allocateComplex, Lanes, type Sign } from "../lanes/lanes.ts";
import { transform } from "./bluestein.ts";
import { balancedFactors, nextFastLength, radicesOf } from "./radices.ts";
import { quarterRoots, setRoot } from "./roots.ts";
import { ShortTile, signsOf } from "./short.ts";
import { cachedTable } from "./tables.ts";
import type { Tile } from "./tile.ts";

/** A side with a large prime factor takes Bluestein's method by itself, if the sides are within these. */
const [MIN_SIDE, MAX_SIDE] = [4, 2 ** 13];

function splits(length: number): boolean {
  if (radicesOf(length) !== undefined) return true;
  const [lesser, greater] = balancedFactors(length);
  return lesser >= MIN_SIDE && greater <= MAX_SIDE;
}

const coarseRoots = (rows: number) => Math.ceil((rows - 1) / FINE_ROOTS);

/** Each twiddle factor is a fine root times a coarse one. A table of the products themselves would be as large as the lane. */
function buildTwiddles(rows: number, columns: number): Float64Array {
  const count = FINE_ROOTS + coarseRoots(rows);
  const table = allocateComplex(count * columns);
  for (let i = 0, index = 0; i < count; i++) {
    const row = i < FINE_ROOTS ? i + 1 : (i - FINE_ROOTS) * FINE_ROOTS;
    for (let column = 0; column < columns; column++)
      setRoot(table, index++, (row * column) % (rows * columns), rows * columns);
  }
  return table;
}

/** `count` items of a lane, from `first` on, as a lane each. */
const spread = (lane: Lanes, first: number, count: number, direction: Sign = 1) =>
  lane.items(first, count, direction).asMatrix(1, count);

/** Writes the results of one thing that is done to the lane, times `factor`. */
type Stage = (target: Lanes, factor: number) => void;

/**
 * The first stage reads the source where it lies, and the last one writes to the target, so neither is copied. For
 * that, a stage waits until the next is known.
 */
class LongTile implements Tile {
  readonly kind = "long";
  readonly #capacity: number;
  readonly #scratch: View[] = [];
  #items: Lanes | undefined;
  #waiting: { readonly length: number; readonly stage: Stage } | undefined;

  constructor(capacity: number) {
    this.#capacity = checkLimits("fft", [capacity])[0];
  }

  /** The first holds the items between stages, and the second those between the sweeps of a transform. */
  #buffer(which: 0 | 1): Lanes {
    this.#scratch[which] ??= host.allocate("complex128", [this.#capacity]);
    return Lanes.along(this.#scratch[which], 0, "write");
  }

  free(): void {
    for (const view of this.#scratch) if (view) host.free(view);
  }

  /** Runs the stage that is waiting, and gives the items. */
  #materialize(): Lanes {
    if (this.#waiting !== undefined) {
      this.#items = this.#buffer(0);
      this.#waiting.stage(this.#items.items(0, this.#waiting.length), 1);
      this.#waiting = undefined;
    }
    return this.#items as Lanes;
  }

  load(source: Lanes): void {
    this.#items = source;
  }

  store(target: Lanes, factor: number): void {
    this.#waiting?.stage(target, factor);
    this.#waiting = undefined;
  }

  /** It follows a stage, so the items are the tile's own. */
  clear(first: number, count: number): void {
    this.#materialize().parts.fill(0, 2 * first, 2 * (first + count));
  }

  modulate(factors: Float64Array, sign: Sign): void {
    const source = this.#materialize();
    const stage: Stage = (target, factor) => {
      const { length } = target;
      const tile = new ShortTile();
      tile.load(spread(source, 0, length));
      tile.move("load", spread(Lanes.of(factors), 0, length), 1);
      tile.call("modulateLong", 1, [1], signsOf(sign));
      tile.store(spread(target, 0, length), factor);
    };
    this.#waiting = { length: factors.length / 2, stage };
  }

  takes(length: number): boolean {
    return splits(length);
  }

  transform(length: number, sign: Sign, isReal: boolean): void {
    const source = this.#materialize();
    const [columns, rows] = balancedFactors(length);
    // The spectra of real columns are symmetric too, so half of each is enough.
    const kept = isReal ? (rows + 1) / 2 : rows;
    const stage: Stage = (target, factor) => {
      const canHold = target.length === length && target.imagStep === 1 && target.step === 2;
      const halfway = canHold && target.parts.buffer !== source.parts.buffer ? target : this.#buffer(1);
      const coarse = coarseRoots(kept);
      const twiddles = cachedTable("long twiddles", length, () => buildTwiddles(rows, columns));

      const first = new ShortTile();
      first.load(source.asMatrix(rows, columns));
      transform(first, rows, sign, isReal);
      first.move("load", Lanes.of(twiddles).asMatrix(FINE_ROOTS + coarse, columns), kept);
      first.call("twiddle", kept, [kept, coarse], signsOf(sign));
      first.store(halfway.asMatrix(kept, columns, 1, kept), 1);

      const second = new ShortTile();
      second.load(halfway.asMatrix(columns, kept));
      transform(second, columns, sign);
      const front = isReal ? (columns + 1) / 2 : columns;
      if (front < columns) {
        // The items past the middle are the conjugates of those that the first sweep left out.
        const back = target.items(length - front * rows, 0, -1).asMatrix(columns - front, kept, rows);
        second.scale(front, columns - front, factor, -1);
        second.move("store", back, front);
      }
      second.store(target.asMatrix(front, kept, rows), factor);
    };
    this.#waiting = { length: isReal ? (length + 1) / 2 : length, stage };
  }

  untangle(direction: "unpack" | "pack", half: number, sign: Sign): void {
    const source = this.#materialize();
    const unpacks = direction === "unpack";
    const stage: Stage = (target, factor) => {
      const [roots, count] = [quarterRoots(half), Math.floor(half / 2)];
      // The two ends are untangled as the shortest lane is.
      const ends = new ShortTile();
      ends.load(source.items(0, unpacks ? 1 : 2, half));
      ends.call(direction, 2, [1], signsOf(sign), roots);
      ends.store(target.items(0, unpacks ? 2 : 1, half), factor);
      // And each other two as the middle of a lane of three, which is followed by their root.
      const tile = new ShortTile();
      tile.move("load", spread(source, 1, count), 1);
      tile.move("load", spread(source, half - 1, count, -1), 2);
      tile.move("load", spread(Lanes.of(roots), 1, count), 3);
      tile.call(`${direction}Long`, 4, [3], signsOf(sign));
      tile.scale(1, 2, factor);
      tile.move("store", spread(target, half - 1, count, -1), 2);
      tile.move("store", spread(target, 1, count), 1);
      tile.run();
    };
    this.#waiting = { length: unpacks ? half + 1 : half, stage };
  }

  mirror(length: number): void {
    const [source, whole, half] = [this.#materialize(), this.#buffer(0), (length - 1) / 2];
    const tile = new ShortTile();
    tile.load(spread(source, 1, half));
    tile.move("store", spread(whole, 1, half));
    tile.scale(0, 1, 1, -1);
    tile.store(spread(whole, length - 1, half, -1), 1);
    whole.parts[0] = source.parts[source.start];
    whole.parts[1] = 0;
    this.#items = whole;
  }

  withAnother(length: number, use: (tile: Tile) => void): void {
    withLongTile(length, use);
  }
}

/** Calls `use` with a tile for transforms of this length. */
export function withLongTile(length: number, use: (tile: Tile) => void): void {
  const tile = new LongTile(splits(length) ? length : nextFastLength(2 * length - 1));
  use(tile);
  tile.free();
}
