// Writes ZIP archives (PKWARE's APPNOTE, sections 4.3 and 4.5.3). zip.js would do so in a pool that the whole
// process shares, where a few slow targets hold up every other archive.
import { crc32 } from "#platform/zlib";
import { type Chunks, copies, outputOf, writeToStream } from "./streams.ts";
import { toUtf8 } from "./strings.ts";

export const STORED = 0;
export const DEFLATED = 8;
/**
 * Up to this size a member is held back until its checksum is known, which then goes in front of it. Readers
 * that ignore the directory, such as Java's ZipInputStream, need it there.
 */
const MAX_HELD_BYTES = 2 ** 27;
/** More than deflating can make anything grow. */
const MAX_GROWTH = 1.01;

/** A field with all its bits set says that the value is in a ZIP64 record. */
const FULL_16 = 0xffff;
const FULL_32 = 0xffffffff;
const VERSION = 20;
const ZIP64_VERSION = 45;
const HAS_DESCRIPTOR = 0x8;
const HAS_UTF8_NAME = 0x800;
/** 1 January 1980, ZIP's earliest, so that the same arrays always give the same bytes. */
const DATE = 0x21;
const MADE_ON_UNIX = 0x300;
const FILE_MODE = 0o100644;

interface NewMember {
  readonly name: string;
  readonly size: number;
  readonly chunks: Chunks;
}

interface Entry {
  readonly name: Uint8Array;
  readonly method: number;
  readonly offset: number;
  readonly size: number;
  /** Whether its checksum and stored size come after its data. */
  readonly isStreamed: boolean;
  /** Whether its sizes may need more than 32 bits. */
  readonly isLarge: boolean;
  storedSize: number;
  checksum: number;
}

const littleEndian = (value: number, count: number) =>
  Array.from({ length: count }, (_, i) => Math.floor(value / 256 ** i) % 256);
const u16 = (value: number) => littleEndian(value, 2);
const u32 = (value: number) => littleEndian(value, 4);
const u64 = (value: number) => littleEndian(value, 8);
const record = (signature: number, ...fields: (number[] | Uint8Array)[]) =>
  Uint8Array.from([u32(signature), ...fields].flatMap((field) => [...field]));

const versionOf = ({ isLarge, offset }: Entry) => (isLarge || offset >= FULL_32 ? ZIP64_VERSION : VERSION);

const zip64Field = (values: number[]) =>
  values.length === 0 ? [] : [...u16(1), ...u16(8 * values.length), ...values.flatMap(u64)];

/** What a member's header and its entry in the directory have in common. */
function description(entry: Entry, extra: number[]): number[] {
  return [
    u16(versionOf(entry)),
    u16(HAS_UTF8_NAME | (entry.isStreamed ? HAS_DESCRIPTOR : 0)),
    u16(entry.method),
    u16(0), // The time of day.
    u16(DATE),
    u32(entry.checksum),
    u32(entry.isLarge ? FULL_32 : entry.storedSize),
    u32(entry.isLarge ? FULL_32 : entry.size),
    u16(entry.name.length),
    u16(extra.length),
  ].flat();
}

function header(entry: Entry): Uint8Array {
  const known = entry.isStreamed ? { ...entry, size: 0, storedSize: 0, checksum: 0 } : entry;
  const extra = zip64Field(entry.isLarge ? [known.size, known.storedSize] : []);
  return record(0x04034b50, description(known, extra), entry.name, extra);
}

function descriptor({ checksum, storedSize, size, isLarge }: Entry): Uint8Array {
  return record(0x08074b50, u32(checksum), ...[storedSize, size].map(isLarge ? u64 : u32));
}

function directoryEntry(entry: Entry): Uint8Array {
  const { name, offset, size, storedSize, isLarge } = entry;
  const extra = zip64Field([...(isLarge ? [size, storedSize] : []), ...(offset >= FULL_32 ? [offset] : [])]);
  return record(
    0x02014b50,
    u16(MADE_ON_UNIX | versionOf(entry)),
    description(entry, extra),
    littleEndian(0, 8), // No comment, the first disk, and no attributes but the mode.
    u16(FILE_MODE),
    u32(Math.min(offset, FULL_32)),
    name,
    extra,
  );
}

/** What follows a directory of `count` entries, which lies from `start` up to `stop`. */
function* ending(count: number, start: number, stop: number): Generator<Uint8Array> {
  const size = stop - start;
  if (count >= FULL_16 || stop >= FULL_32) {
    const versions = [MADE_ON_UNIX | ZIP64_VERSION, ZIP64_VERSION].map(u16);
    // The length of the rest of the record, and then after the versions, two numbers of the one disk.
    yield record(0x06064b50, u64(44), ...versions, u32(0), u32(0), ...[count, count, size, start].map(u64));
    yield record(0x07064b50, u32(0), u64(stop), u32(1));
  }
  const counts = [count, count].map((value) => u16(Math.min(value, FULL_16)));
  const place = [size, start].map((value) => u32(stop >= FULL_32 ? FULL_32 : value));
  yield record(0x06054b50, u16(0), u16(0), ...counts, ...place, u16(0));
}

/** The member's bytes as they are stored. At their end, the entry has its checksum and its stored size. */
async function* storedBytes(entry: Entry, chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  async function* summed() {
    for await (const chunk of copies(chunks)) {
      // zlib takes a buffer with no memory as a request to start again.
      if (chunk.length > 0) entry.checksum = crc32(chunk, entry.checksum);
      yield chunk;
    }
  }
  const output =
    entry.method === STORED
      ? summed()
      : outputOf(new CompressionStream("deflate-raw"), (input) => writeToStream(input, summed()));
  for await (const chunk of output) {
    entry.storedSize += chunk.length;
    yield chunk;
  }
}

async function* memberOf(entry: Entry, chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  if (entry.isStreamed) {
    yield header(entry);
    yield* storedBytes(entry, chunks);
    yield descriptor(entry);
  } else {
    const held: Uint8Array[] = [];
    for await (const chunk of storedBytes(entry, chunks)) held.push(chunk);
    yield header(entry);
    yield* held;
  }
}

/** An archive of these members, in ZIP64 where their sizes or their number call for it. */
export async function* zip(
  members: readonly NewMember[],
  deflates: boolean,
): AsyncGenerator<Uint8Array, void> {
  let offset = 0;
  async function* counted(chunks: Chunks) {
    for await (const chunk of chunks) {
      offset += chunk.length;
      yield chunk;
    }
  }
  const entries: Entry[] = [];
  for (const { name, size, chunks } of members) {
    const entry = {
      name: toUtf8(name),
      method: deflates ? DEFLATED : STORED,
      offset,
      size,
      isStreamed: size > MAX_HELD_BYTES,
      isLarge: size * (deflates ? MAX_GROWTH : 1) >= FULL_32,
      storedSize: 0,
      checksum: 0,
    };
    entries.push(entry);
    yield* counted(memberOf(entry, chunks));
  }
  const start = offset;
  yield* counted(entries.map(directoryEntry));
  yield* ending(entries.length, start, offset);
}
