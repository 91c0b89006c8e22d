// Transforms lanes that are too long for the workspace. Each is read as a matrix, whose columns do fit:
// they are transformed, twiddled and transposed, and the new columns are transformed again.
import { checkLimits } from "@ndkit/shape";
import { copyItems } from "../lanes/copy.ts";
import { allocateComplex, Lanes, type Sign } from "../lanes/lanes.ts";
import { radicesOf } from "./radices.ts";
import { rootsOf } from "./roots.ts";
import { cachedTable } from "./tables.ts";
import { forEachTile, MAX_TILE_ITEMS, type Tile, type Visitor } from "./tiles.ts";

/** Two factors of `length` that are close together. */
function sidesOf(length: number): number[] {
  const sides = [1, 1];
  for (const radix of (radicesOf(length) as number[]).sort((a, b) => b - a))
    sides[sides[0] <= sides[1] ? 0 : 1] *= radix;
  return sides;
}

/** Writes item `[row, column]` of a matrix to `[column, row]`, times root number `row × column`. */
function twiddleAndTranspose(
  to: Float64Array,
  band: Lanes,
  firstColumn: number,
  columns: number,
  sign: Sign,
): void {
  const { length: rows, inner, step, parts: from } = band;
  // Each root is the product of two, since a table of them all would be as large as the lane.
  const coarse = cachedTable("roots", rows, () => rootsOf(rows, rows));
  const fine = cachedTable("first roots", rows * columns, () => rootsOf(rows * columns, columns));
  for (let lane = 0; lane < inner; lane++) {
    const column = firstColumn + lane;
    let read = band.start + 2 * lane;
    let write = 2 * column * rows;
    for (let row = 0, high = 0, low = 0; row < rows; row++, read += step, write += 2) {
      const cos = coarse[high] * fine[low] - coarse[high + 1] * fine[low + 1];
      const sin = sign * (coarse[high] * fine[low + 1] + coarse[high + 1] * fine[low]);
      const real = from[read];
      const imag = from[read + 1];
      // Leaving out a factor of 0 keeps an infinite sum from becoming NaN.
      to[write] = sin === 0 ? real * cos : real * cos - imag * sin;
      to[write + 1] = sin === 0 ? imag * cos : real * sin + imag * cos;
      low += 2 * column;
      if (low >= 2 * columns) {
        low -= 2 * columns;
        high += 2;
      }
    }
  }
}

/** One lane, in ordinary memory. */
class LongTile implements Tile {
  readonly lanes: Lanes;
  readonly #halfway: Float64Array;

  constructor(length: number) {
    checkLimits("fft", [length]);
    this.lanes = new Lanes(allocateComplex(length), 0, 1, length, 1);
    this.#halfway = allocateComplex(length);
  }

  transform(sign: Sign): void {
    const [rows, columns] = sidesOf(this.lanes.length);
    const matrix = new Lanes(this.lanes.parts, 0, 1, rows, columns);
    forEachTile(matrix, matrix, rows, (_, source, tile, firstColumn) => {
      copyItems(tile.lanes, source);
      tile.transform(sign);
      twiddleAndTranspose(this.#halfway, tile.lanes, firstColumn, columns, sign);
    });
    const [result, halfway] = [this.lanes.parts, this.#halfway].map(
      (parts) => new Lanes(parts, 0, 1, columns, rows),
    );
    forEachTile(result, halfway, columns, plainTransform(sign));
  }
}

/** Transforms complex lanes as they are. */
export function plainTransform(sign: Sign): Visitor {
  return (target, source, tile) => {
    copyItems(tile.lanes, source);
    tile.transform(sign);
    copyItems(target, tile.lanes);
  };
}

/** As `forEachTile`, with no limit on the length. */
export function forEachTileOfAnySize(target: Lanes, source: Lanes, length: number, visit: Visitor): void {
  if (length <= MAX_TILE_ITEMS) {
    forEachTile(target, source, length, visit);
    return;
  }
  const tile = new LongTile(length);
  for (let slab = 0; slab < source.outer; slab++) {
    for (let lane = 0; lane < source.inner; lane++) {
      visit(target.box(slab, 1, lane, 1), source.box(slab, 1, lane, 1), tile, lane);
    }
  }
}
