// RecordIO's framing, which comes from dmlc-core. A file is a run of parts, and a part is the magic number,
// a word with a flag in its top three bits and a length in the rest, the payload, and zeros up to a multiple
// of four bytes. A writer splits a record wherever it holds the magic number at such a multiple, and leaves
// those four bytes out.
import { checkChoice, LimitError } from "@ndkit/primitives";
import { newBytes } from "../bytes/input.ts";
import { describeStart, inHex } from "../bytes/magic-numbers.ts";
import type { ByteReader } from "../bytes/reader.ts";

const MAGIC = 0xced7230a;
const MAGIC_BYTES = Uint8Array.of(0x0a, 0x23, 0xd7, 0xce);
const HEADER_BYTES = 8;
const LENGTH_BITS = 29;
const MAX_RECORD_BYTES = 2 ** LENGTH_BITS - 1;
const WHOLE = 0;
const FIRST = 1;
const MIDDLE = 2;
const LAST = 3;

/** How the parts of a split record are joined: with the magic number between them, or with nothing. */
export type RecordDialect = "mxnet" | "ml-io";

export function checkDialect(op: string, dialect: unknown): RecordDialect | undefined {
  return dialect === undefined ? undefined : checkChoice(op, "dialect", dialect, ["mxnet", "ml-io"]);
}

const paddingOf = (length: number) => -length & 3;

function tooLong(place: string, found: string): LimitError {
  return new LimitError(`${place}: a record may have ${MAX_RECORD_BYTES} bytes, but this has ${found}`);
}

/** The length of the next part, and whether it ends its record. */
async function readHeader(reader: ByteReader, isFirst: boolean) {
  const start = reader.position;
  const bytes = await reader.readUpTo(HEADER_BYTES);
  if (!bytes.subarray(0, 4).every((byte, i) => byte === MAGIC_BYTES[i])) {
    const found =
      start === 0
        ? describeStart(Uint8Array.of(...bytes, ...(await reader.readUpTo(24))))
        : inHex(bytes.subarray(0, 4));
    throw reader.error(`expected RecordIO, whose parts start 0a 23 d7 ce, found ${found}`, start);
  }
  if (bytes.length < HEADER_BYTES) {
    const what = isFirst ? "a record's header" : "the header of a split record's next part";
    throw reader.error(`truncated: expected ${HEADER_BYTES} bytes for ${what}, found ${bytes.length}`, start);
  }
  const word = bytes[4] | (bytes[5] << 8) | (bytes[6] << 16) | (bytes[7] << 24);
  const flag = word >>> LENGTH_BITS;
  const [ending, continuing] = isFirst ? [WHOLE, FIRST] : [LAST, MIDDLE];
  if (flag !== ending && flag !== continuing) {
    const expected = isFirst ? "the start of a record (flag 0 or 1)" : "more of a split record (flag 2 or 3)";
    throw reader.error(`expected ${expected}, found flag ${flag}`, start + 4);
  }
  return { length: word & MAX_RECORD_BYTES, isLast: flag === ending };
}

async function readPayload(reader: ByteReader, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const payload = await reader.read(length, "a record");
  if (paddingOf(length) > 0) await reader.skip(paddingOf(length), "a record's padding");
  return payload;
}

/** Parts are joined as they come, since a list of millions of tiny ones would fill the heap. */
class JoinedParts {
  readonly #place: string;
  #bytes = new Uint8Array();
  #length = 0;

  constructor(place: string) {
    this.#place = place;
  }

  append(part: Uint8Array): void {
    const length = this.#length + part.length;
    if (length > MAX_RECORD_BYTES) throw tooLong(this.#place, "more");
    if (length > this.#bytes.length) {
      const grown = newBytes(this.#place, Math.min(2 * length, MAX_RECORD_BYTES));
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    this.#bytes.set(part, this.#length);
    this.#length = length;
  }

  finish(): Uint8Array<ArrayBuffer> {
    const record = newBytes(this.#place, this.#length);
    record.set(this.#bytes.subarray(0, this.#length));
    return record;
  }
}

/** The record that starts at the reader's position, in a buffer of its own. */
export async function readRecord(
  reader: ByteReader,
  dialect: RecordDialect | undefined,
): Promise<Uint8Array<ArrayBuffer>> {
  const start = reader.position;
  let part = await readHeader(reader, true);
  if (part.isLast) return readPayload(reader, part.length);

  // Until a part shows the dialect, the record is joined in both ways.
  let withMagic = dialect === "ml-io" ? undefined : new JoinedParts(reader.place(start));
  const plain = dialect === "mxnet" ? undefined : new JoinedParts(reader.place(start));
  for (;;) {
    const payload = await readPayload(reader, part.length);
    if (plain && !part.isLast && paddingOf(part.length) > 0) withMagic = undefined;
    plain?.append(payload);
    withMagic?.append(payload);
    if (part.isLast) return ((withMagic ?? plain) as JoinedParts).finish();
    withMagic?.append(MAGIC_BYTES);
    part = await readHeader(reader, false);
  }
}

/** Passes over one record, and checks its framing. */
export async function skipRecord(reader: ByteReader): Promise<void> {
  for (let isFirst = true; ; isFirst = false) {
    const { length, isLast } = await readHeader(reader, isFirst);
    await reader.skip(length + paddingOf(length), "a record");
    if (isLast) return;
  }
}

function* framePart(flag: number, payload: Uint8Array): Generator<Uint8Array, void> {
  const header = new Uint8Array(HEADER_BYTES);
  const word = (flag << LENGTH_BITS) | payload.length;
  header.set(MAGIC_BYTES);
  header.set([word, word >>> 8, word >>> 16, word >>> 24], 4);
  yield header;
  yield payload;
  if (paddingOf(payload.length) > 0) yield new Uint8Array(paddingOf(payload.length));
}

/** The bytes that store one record, as MXNet would write them. */
export function* frameRecord(place: string, record: Uint8Array): Generator<Uint8Array, void> {
  if (record.length > MAX_RECORD_BYTES) throw tooLong(place, String(record.length));
  const words = new DataView(record.buffer, record.byteOffset, record.length);
  let start = 0;
  for (let at = findMagic(words, 0); at >= 0; at = findMagic(words, start)) {
    yield* framePart(start === 0 ? FIRST : MIDDLE, record.subarray(start, at));
    start = at + 4;
  }
  yield* framePart(start === 0 ? WHOLE : LAST, record.subarray(start));
}

function findMagic(words: DataView, start: number): number {
  for (let at = start, last = words.byteLength - 4; at <= last; at += 4) {
    if (words.getUint32(at, true) === MAGIC) return at;
  }
  return -1;
}
