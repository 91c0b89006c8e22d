// Rows that have been read and wait for their batch.
import { allocate, along, copyInto, type View } from "@ndkit/engine";
import { span } from "@ndkit/shape";

/** Some rows of every source, along axis 0. Nothing writes to them. */
export interface Rows {
  /** The data sources, then the label sources. */
  readonly views: readonly View[];
  /** The source row of each. */
  readonly index: Int32Array;
}

function sliceRows({ views, index }: Rows, start: number, end: number): Rows {
  return { views: views.map((view) => along(view, 0, span(start, end))), index: index.subarray(start, end) };
}

/** A copy of the runs, one after another, that repeats itself if `length` is more than they have. */
export function joinRows(runs: readonly Rows[], length: number): Rows {
  const views = runs[0].views.map(({ dtype, shape }) => allocate(dtype, shape.with(0, length)));
  const joined = { views, index: new Int32Array(length) };
  let filled = 0;
  const append = (run: Rows) => {
    const target = sliceRows(joined, filled, filled + run.index.length);
    for (const [i, view] of run.views.entries()) copyInto(target.views[i], view);
    target.index.set(run.index);
    filled += run.index.length;
  };
  for (const run of runs) append(run);
  while (filled < length) append(sliceRows(joined, 0, Math.min(filled, length - filled)));
  return joined;
}

export class RowQueue {
  readonly #runs: Rows[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  /** Adds up to `limit` of the rows. */
  push(rows: Rows, limit = Infinity): void {
    const count = Math.min(rows.index.length, limit);
    if (count <= 0) return;
    this.#runs.push(count < rows.index.length ? sliceRows(rows, 0, count) : rows);
    this.#length += count;
  }

  /** The first `count` rows, or as many as there are. They stay in the queue. */
  peek(count: number): Rows[] {
    const first = new RowQueue();
    for (const run of this.#runs) {
      if (first.length === count) break;
      first.push(run, count - first.length);
    }
    return first.#runs;
  }

  /** Removes the first `count` rows. */
  drop(count: number): void {
    const taken = this.peek(count);
    const last = this.#runs.splice(0, taken.length).at(-1);
    const used = taken.at(-1)?.index.length ?? 0;
    if (last && used < last.index.length) this.#runs.unshift(sliceRows(last, used, last.index.length));
    this.#length -= count;
  }
}

/** No rows, with the dtypes and shapes of these, and no hold on their memory. */
export function noRowsLike(views: readonly View[]): Rows {
  return {
    views: views.map(({ dtype, shape }) => allocate(dtype, shape.with(0, 0))),
    index: new Int32Array(),
  };
}
