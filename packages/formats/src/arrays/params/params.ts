// MXNet's list of arrays, as in .params checkpoints: a magic number, the arrays, and then their names.
// Everything is little-endian, and nothing is aligned.
import type { View } from "@ndkit/engine";
import { mxnetDTypes } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import type { Chunks } from "../../bytes/streams.ts";
import { readUtf8, toUtf8 } from "../../bytes/strings.ts";
import { type Contents, MAX_ARRAYS, tooManyArrays } from "../contents.ts";
import { byteLengthOf, bytesOfItems, describeArray, type Placement, readItems } from "../items.ts";
import { codeOf, type Outgoing } from "../outgoing.ts";
import { type RecordHead, readRecordHead, V2, V3 } from "./record.ts";
import { ExpansionBudget, toDense, toSparse } from "./sparse.ts";

const MAGIC = 0x112;
const DENSE = 0;
const CPU = 1;
/** MXNet ignores what follows the names. Gzip's checksum lies beyond that, and is looked for this far. */
const MAX_TRAILING_BYTES = 2 ** 20;

interface Entry {
  readonly head: RecordHead;
  /** Where its items start. */
  readonly position: number;
  /** Unless they were passed over. */
  blocks?: View[];
}

async function readCount(reader: ByteReader, what: string): Promise<number> {
  return Number((await reader.readFields(8, what)).getBigUint64(0, true));
}

async function readBlocks(reader: ByteReader, head: RecordHead, placement: Placement): Promise<View[]> {
  const blocks: View[] = [];
  for (const block of head.blocks)
    blocks.push(await readItems(reader, block, head.storage === "dense" ? placement : {}));
  return blocks;
}

/** An entry for each record, or undefined for one that stands for no array. */
async function readEntries(
  reader: ByteReader,
  readsItems: boolean,
  placement: Placement,
): Promise<(Entry | undefined)[]> {
  await reader.skip(16, "the header");
  const count = await readCount(reader, "the number of arrays");
  if (count > MAX_ARRAYS) throw tooManyArrays(reader.place(16));
  const entries: (Entry | undefined)[] = [];
  while (entries.length < count) {
    const head = await readRecordHead(reader);
    const entry: Entry | undefined = head && { head, position: reader.position };
    entries.push(entry);
    if (entry === undefined) continue;
    if (readsItems) entry.blocks = await readBlocks(reader, entry.head, placement);
    for (const { dtype, shape } of readsItems ? [] : entry.head.blocks) {
      await reader.skip(byteLengthOf(dtype, shape), describeArray(dtype, shape));
    }
  }
  return entries;
}

async function readName(reader: ByteReader, contents: Contents): Promise<string> {
  const place = reader.place();
  const length = await readCount(reader, "a name's length");
  contents.checkName(place, length);
  return readUtf8(reader, length, "a name");
}

export async function readParams(reader: ByteReader, contents: Contents): Promise<void> {
  const { reads, names, keepsSparse = false } = contents.request;
  // The names come last. To choose by them without reading everything, the source must be able to go back.
  const entries = await readEntries(
    reader,
    reads !== "headers" && !(names && reader.canSeek),
    contents.placement,
  );
  const nameCount = await readCount(reader, "the number of names");
  if (nameCount !== 0 && nameCount !== entries.length) {
    throw reader.error(`expected 0 or ${entries.length} names, found ${nameCount}`, reader.position - 8);
  }

  const wanted = new Map<string, Entry>();
  for (const [index, entry] of entries.entries()) {
    const name = nameCount === 0 ? String(index) : await readName(reader, contents);
    if (entry === undefined) continue;
    const { position, storage, dtype, shape } = entry.head;
    const storedAs = storage === "dense" ? dtype : `${storage} ${dtype}`;
    if (contents.declare(reader, position, name, { dtype, shape, storedAs })) wanted.set(name, entry);
  }
  const following = await reader.peek(8);
  if (int64s(MAGIC).every((byte, i) => byte === following[i])) {
    throw reader.error("expected one list of arrays, found another after it; save each to a file of its own");
  }
  contents.checkNoneMissing(reader.label);
  if (!reader.canSeek) {
    await reader.seek(reader.position + MAX_TRAILING_BYTES);
    await reader.expectEnd();
  }

  const budget = new ExpansionBudget();
  for (const [name, { head, position, blocks: alreadyRead }] of wanted) {
    if (head.storage !== "dense") budget.spend(reader.place(head.position), head, keepsSparse);
    if (alreadyRead === undefined) await reader.seek(position);
    const blocks = alreadyRead ?? (await readBlocks(reader, head, contents.placement));
    if (head.storage === "dense") contents.arrays.set(name, blocks[0]);
    else if (keepsSparse) contents.matrices.set(name, toSparse(reader, head, blocks));
    else contents.arrays.set(name, toDense(reader, head, blocks));
  }
}

const int32s = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
const int64s = (...values: number[]) => new Uint8Array(BigUint64Array.from(values, BigInt).buffer);

export function writeParams(op: string, arrays: readonly Outgoing[]): Chunks {
  const dtypesByCode = new Map(mxnetDTypes.entries());
  const codes = arrays.map((array) => codeOf(op, "MXNet", dtypesByCode, array));
  // MXNet reads V3 only in its NumPy mode, and V2 only outside it, so a file keeps to one of them.
  const version = arrays.some(({ view }) => view.ndim === 0 || view.size === 0) ? V3 : V2;
  const names = arrays.flatMap(({ name }) => (name === undefined ? [] : [toUtf8(name)]));
  return (function* () {
    yield int64s(MAGIC, 0, arrays.length);
    for (const [index, { view }] of arrays.entries()) {
      yield int32s(version, DENSE, view.ndim);
      yield int64s(...view.shape);
      yield int32s(CPU, 0, codes[index]);
      yield* bytesOfItems(view);
    }
    yield int64s(names.length);
    for (const name of names) yield* [int64s(name.length), name];
  })();
}
