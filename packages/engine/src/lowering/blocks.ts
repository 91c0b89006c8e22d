// Cuts a shape into blocks, for work whose temporaries must stay small.
import { type Dims, type Span, span } from "@ndkit/shape";

/** The length of the fewest equal blocks, of at most `most` but at least 1, that cover `length`. */
export function evenLength(length: number, most: number): number {
  return Math.ceil(length / Math.ceil(length / Math.max(1, Math.floor(most))));
}

/** The shape of a block of at most so many items, which is whole along as many of the last axes as fit. */
export function evenBlock(shape: Dims, items: number): number[] {
  const block = [...shape];
  for (let axis = shape.length - 1, budget = items; axis >= 0; axis--) {
    block[axis] = evenLength(shape[axis], budget);
    budget = block[axis] < shape[axis] ? 1 : budget / block[axis];
  }
  return block;
}

/** Visits the blocks in row-major order. */
export function forEachBlock(
  shape: Dims,
  block: Dims,
  visit: (spans: Span[], starts: Dims, ends: Dims) => void,
): void {
  const walk = (starts: Dims): void => {
    const axis = starts.length;
    if (axis < shape.length) {
      for (let start = 0; start < shape[axis]; start += block[axis]) walk([...starts, start]);
      return;
    }
    const ends = starts.map((start, i) => Math.min(start + block[i], shape[i]));
    visit(
      starts.map((start, i) => span(start, ends[i])),
      starts,
      ends,
    );
  };
  walk([]);
}
