import type { Dims } from "@ndkit/shape";

/** Goes through the tiles of a shape, beginning with the first. */
export class TileWalk {
  /** The tile's place among the tiles, along each axis. */
  readonly index: number[];
  /** Its shape, which is smaller at an edge. */
  readonly lengths: number[];
  readonly #shape: Dims;
  readonly #tile: Dims;
  readonly #order: readonly number[] | undefined;

  /** @param order The axes, from the slowest to the fastest. */
  constructor(shape: Dims, tile: Dims, order?: readonly number[]) {
    this.index = tile.map(() => 0);
    this.lengths = tile.slice();
    this.#shape = shape;
    this.#tile = tile;
    this.#order = order;
  }

  /** Gives false if that was the last tile, and is then back at the first. */
  advance(): boolean {
    for (let rank = this.index.length - 1; rank >= 0; rank--) {
      const axis = this.#order?.[rank] ?? rank;
      const length = this.#tile[axis];
      const left = this.#shape[axis] - ++this.index[axis] * length;
      this.lengths[axis] = left > 0 ? Math.min(left, length) : length;
      if (left > 0) return true;
      this.index[axis] = 0;
    }
    return false;
  }

  /** How far the tile lies from the first, given how far each lies from the one before along each axis. */
  offset(steps: Dims): number {
    let offset = 0;
    for (let axis = 0; axis < steps.length; axis++) offset += this.index[axis] * steps[axis];
    return offset;
  }
}
