// Loops over an iterator. It has one cursor, which belongs to the loop that began last: an earlier loop that goes
// on is refused, since it would miss rows. An iterator that is merely abandoned stands in no one's way.
import { OutOfStepError } from "../errors.ts";

interface Cursor<Batch> {
  reset(): unknown;
  hasNext(): boolean | Promise<boolean>;
  next(): Batch;
  close(): Promise<void>;
}

const wrapped = new WeakMap<object, readonly object[]>();
const owners = new WeakMap<object, symbol>();

/** Records that a loop over `wrapper` also moves the cursors of `iters`. */
export function setWrapped(wrapper: object, iters: readonly object[]): void {
  wrapped.set(wrapper, iters.flatMap(cursorsOf));
}

/** The iterator, and all those inside it. */
export function cursorsOf(iter: object): object[] {
  return [iter, ...(wrapped.get(iter) ?? [])];
}

function claim(iter: object) {
  const [loop, cursors] = [Symbol(), cursorsOf(iter)];
  for (const cursor of cursors) owners.set(cursor, loop);
  const isOwner = () => cursors.every((cursor) => owners.get(cursor) === loop);
  const check = () => {
    if (isOwner()) return;
    throw new OutOfStepError(
      "iterate: another loop has moved this iterator's cursor; to nest loops or run them side by side, " +
        "give each its own iterator, as a DataPack does",
    );
  };
  return { isOwner, check };
}

/** Resets, then gives one epoch of an iterator that answers at once. */
export function* oneEpochSync<Batch>(iter: Cursor<Batch>): Generator<Batch, void, undefined> {
  const { check } = claim(iter);
  iter.reset();
  while (iter.hasNext()) {
    yield iter.next();
    check();
  }
}

/** Resets, then gives one epoch. One that is left early is closed, and one that ends has closed its own files. */
export async function* oneEpoch<Batch>(
  iter: Cursor<Batch | Promise<Batch>>,
): AsyncGenerator<Batch, void, undefined> {
  const { isOwner, check } = claim(iter);
  let hasEnded = false;
  try {
    await iter.reset();
    // Another loop can begin during any await.
    while (!hasEnded) {
      check();
      const hasNext = await iter.hasNext();
      check();
      if (hasNext) yield await iter.next();
      else hasEnded = true;
    }
  } finally {
    if (!hasEnded && isOwner()) await iter.close();
  }
}
