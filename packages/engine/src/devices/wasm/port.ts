// How a tile of one operand passes between its array and the scratch. It is copied as it lies, in as few runs as will
// do, and kernels follow its strides. So nothing is repeated for a broadcast, nor rearranged for a transpose.
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { allAxes, type Dims } from "@ndkit/shape";
import { copyRun, copyRuns, type Word, type Words, wordFormat } from "../words.ts";

/** A run takes in a gap that is quicker to copy than a call, or than a loop over the words that are wanted. */
const MAX_GAP_BYTES = 1024;
const GAP_BYTES_PER_WORD = 32;
/** Runs a multiple of this far apart would compete for the same few places in the cache. */
const ALIASED_BYTES = 512;
const SKEW_BYTES = 64;

export class Port {
  readonly itemSize: number;
  readonly word: Word;
  readonly perItem: number;
  readonly strides: Dims;
  /** The strides of the copy. */
  readonly staged: number[];
  /** The items that the copy takes up, and how many of them come before the tile's first. */
  readonly items: number;
  readonly lead: number;
  /** The items in each run, gaps included. */
  readonly runItems: number;
  /** The axes that a run covers, from the fastest, and the others along which the operand moves, from the slowest. */
  readonly runAxes: number[] = [];
  readonly rowAxes: number[] = [];
  /** Whether kernels that suit the copy can also read the array as it lies. They can unless it is gathered item by item. */
  readonly canReside: boolean;
  readonly #fullRows: Dims;
  readonly #steps: Dims;
  readonly #stagedSteps: Dims;

  /** @param isWritten If so, a run has no gaps. */
  constructor(dtype: NumericDType, strides: Dims, tile: Dims, isWritten: boolean) {
    const { itemSize } = dtypeInfo[dtype];
    const { word, perItem } = wordFormat(dtype);
    [this.itemSize, this.word, this.perItem, this.strides] = [itemSize, word, perItem, strides];
    this.staged = tile.map(() => 0);
    const moving = allAxes(tile.length).filter((axis) => tile[axis] > 1 && strides[axis] !== 0);
    let [items, wanted, runItems] = [1, 1, 1];
    this.lead = 0;
    for (const axis of moving.sort((a, b) => Math.abs(strides[a]) - Math.abs(strides[b]))) {
      const distance = Math.abs(strides[axis]);
      const gap = (distance - items) * itemSize;
      const isClose = isWritten
        ? gap === 0
        : gap <= Math.min(MAX_GAP_BYTES, GAP_BYTES_PER_WORD * perItem * wanted);
      if (isClose && this.rowAxes.length === 0) {
        this.runAxes.push(axis);
        this.staged[axis] = strides[axis];
        items += (tile[axis] - 1) * distance;
        if (strides[axis] < 0) this.lead += (tile[axis] - 1) * distance;
        wanted *= tile[axis];
        runItems = items;
      } else {
        this.rowAxes.unshift(axis);
        this.staged[axis] = items + ((items * itemSize) % ALIASED_BYTES === 0 ? SKEW_BYTES / itemSize : 0);
        items = this.staged[axis] * tile[axis];
      }
    }
    [this.items, this.runItems] = [items, runItems];
    this.canReside = runItems > 1 || this.rowAxes.length === 0;
    this.#fullRows = this.rowAxes.map((axis) => tile[axis]);
    this.#steps = this.rowAxes.map((axis) => strides[axis] * perItem);
    this.#stagedSteps = this.rowAxes.map((axis) => this.staged[axis] * perItem);
  }

  /** The bytes of all the operand's items, without those that a broadcast repeats. */
  bytesIn(shape: Dims): number {
    let bytes = this.itemSize;
    for (let axis = 0; axis < shape.length; axis++) if (this.strides[axis] !== 0) bytes *= shape[axis];
    return bytes;
  }

  /**
   * Copies a tile whose first item is at `position` in the array, and at `place` in the scratch.
   *
   * @param lengths Those of the tile, unless it is a full one.
   * @param reach How many more items to take at the end of a run.
   */
  move(
    isOut: boolean,
    array: Words,
    position: number,
    scratch: Words,
    place: number,
    lengths?: Dims,
    reach = 0,
  ): void {
    const { runAxes, rowAxes, perItem } = this;
    let before = this.lead;
    let run = this.runItems;
    let rows = this.#fullRows;
    if (lengths !== undefined) {
      before = 0;
      run = 1;
      rows = rowAxes.map((axis) => lengths[axis]);
      for (const axis of runAxes) {
        const extent = (lengths[axis] - 1) * this.strides[axis];
        if (extent < 0) before -= extent;
        run += Math.abs(extent);
      }
    }
    const at = (position - before) * perItem;
    const stagedAt = (place - before) * perItem;
    const words = (run + reach) * perItem;
    if (rows.length === 0)
      copyRun(
        isOut ? array : scratch,
        isOut ? at : stagedAt,
        isOut ? scratch : array,
        isOut ? stagedAt : at,
        words,
      );
    else if (isOut) copyRuns(array, at, this.#steps, scratch, stagedAt, this.#stagedSteps, rows, words);
    else copyRuns(scratch, stagedAt, this.#stagedSteps, array, at, this.#steps, rows, words);
  }
}
