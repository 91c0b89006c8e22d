// Reads the body of a file whose header says where each array lies, as those of safetensors and GGUF do.
import { asOneAllocation, checkCanAllocate } from "@ndkit/engine";
import { describe } from "@ndkit/primitives";
import { allFinished } from "../all-finished.ts";
import type { ByteReader } from "../bytes/reader.ts";
import type { Contents } from "./contents.ts";
import {
  allocateItems,
  byteLengthOf,
  fillItems,
  mapItems,
  type Placement,
  readItems,
  type Stored,
} from "./items.ts";

/** Enough to keep the threads that read busy. */
const ARRAYS_AT_ONCE = 16;

/** Counted from the start of the body. */
interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Extent extends Range {
  readonly name: string;
  /** Undefined for an array that is to be skipped. */
  readonly stored: Stored | undefined;
  readonly placement: Placement;
}

type Wanted = Extent & { readonly stored: Stored };

export function inStoredOrder<T extends Range>(ranges: readonly T[]): T[] {
  return ranges.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** After a failure no more are started, and those under way are waited for. */
async function severalAtOnce<T>(items: readonly T[], handle: (item: T) => Promise<void>): Promise<void> {
  let next = 0;
  const workers = Array.from({ length: ARRAYS_AT_ONCE }, async () => {
    try {
      while (next < items.length) await handle(items[next++]);
    } finally {
      next = items.length;
    }
  });
  await allFinished(workers);
}

/** Gives the arrays' bytes in all. Checking them first saves running out of memory after minutes of reading. */
function checkCanAllocateAll(reader: ByteReader, wanted: readonly Wanted[]): number {
  let bytes = 0;
  for (const { stored, placement } of wanted)
    bytes += byteLengthOf(placement.convertsTo ?? stored.dtype, stored.shape);
  checkCanAllocate(reader.place(), bytes);
  return bytes;
}

async function readInParallel(reader: ByteReader, wanted: readonly Wanted[], contents: Contents) {
  const unmapped = wanted.filter(({ name, start, stored, placement }) => {
    const mapped = mapItems(reader, reader.position + start, stored, placement);
    if (mapped !== undefined) contents.arrays.set(name, mapped);
    return mapped === undefined;
  });
  // All at once. Between reads, V8 would make a full collection for every 64 MB.
  const jobs = asOneAllocation(checkCanAllocateAll(reader, unmapped), () =>
    unmapped.map((extent) => ({ ...extent, array: allocateItems(reader, extent.stored, extent.placement) })),
  );
  await severalAtOnce(jobs, async ({ name, start, stored, array }) => {
    await fillItems(reader.fork(reader.position + start), stored, array);
    contents.arrays.set(name, array);
  });
}

/** It begins at the start of the body, and stops at the end of the last extent. None may overlap another. */
export async function readExtents(reader: ByteReader, extents: readonly Extent[], contents: Contents) {
  const ordered = inStoredOrder(extents);
  const wanted = ordered.filter((extent): extent is Wanted => extent.stored !== undefined);
  const [body, size] = [reader.position, ordered.at(-1)?.end ?? 0];
  if (reader.size !== undefined) await reader.expect(size, "the tensors");
  if (reader.readsInParallel) {
    await readInParallel(reader, wanted, contents);
    return reader.skip(size, "the tensors");
  }
  if (reader.size !== undefined) checkCanAllocateAll(reader, wanted);
  for (const { name, start, end, stored, placement } of ordered) {
    await reader.skip(body + start - reader.position, `the padding before ${describe(name)}`);
    if (stored) contents.arrays.set(name, await readItems(reader, stored, placement));
    else await reader.skip(end - start, describe(name));
  }
}
