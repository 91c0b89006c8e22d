// Reads RecordIO files, in order or by key.
import { ArgumentError, checkArity, checkOptions, describe } from "@ndkit/primitives";
import { Semaphore } from "@ndkit/primitives/internal";
import { checkReadOptions, type ReadOptions, readOptionNames } from "../bytes/read-options.ts";
import type { ByteReader } from "../bytes/reader.ts";
import { openReader, type Source } from "../bytes/sources.ts";
import { FileError } from "../errors.ts";
import { checkDialect, type RecordDialect, readRecord } from "./framing.ts";
import { checkKey, type RecordIndex, type RecordKey, readIndex, scanIndex } from "./record-index.ts";

/** An index may leave records out, so a longer gap between two offsets need not be one record. */
const MAX_EXPECTED_BYTES = 2 ** 20;

/** The options of {@link readRecords}. */
export interface ReadRecordsOptions extends ReadOptions {
  /** By default a record is joined as MXNet's, unless it is split where MXNet never would. */
  readonly dialect?: RecordDialect;
}

/** The options of {@link openRecords}. */
export interface OpenRecordsOptions extends ReadRecordsOptions {
  /** The `.idx` file. Without one, the records are read through once, and their keys count from 0. */
  readonly index?: Source;
}

/**
 * The records of a RecordIO file, in order, each in a buffer of its own. The file is opened when the loop
 * starts, and closed however it ends.
 *
 * @throws {@link FileError} if the source cannot be read, and {@link FormatError} on reaching wrong bytes.
 * @example
 * import { readRecords, writeRecordsToBytes } from "@ndkit/formats";
 * const lengths = [];
 * for await (const record of readRecords(await writeRecordsToBytes(["ab", "c"]))) lengths.push(record.length);
 * lengths; // => [2, 1]
 */
export async function* readRecords(
  source: Source,
  options?: ReadRecordsOptions,
): AsyncGenerator<Uint8Array<ArrayBuffer>, void, undefined> {
  const op = "readRecords";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["dialect", ...readOptionNames]);
  const dialect = checkDialect(op, options?.dialect);
  const reader = await openReader(op, source, checkReadOptions(op, options));
  try {
    while (!(await reader.isAtEnd())) yield await readRecord(reader, dialect);
  } finally {
    await reader.close();
  }
}

/** The record at a position in the index. A server is asked for its bytes and no others. */
export function readIndexedRecord(
  records: ByteReader,
  index: RecordIndex,
  position: number,
  dialect: RecordDialect | undefined,
): Promise<Uint8Array<ArrayBuffer>> {
  const offset = index.offsets[position];
  // A file on disk is read exactly anyway, and is spared the sorting of the offsets.
  const next = records.readsInParallel ? undefined : index.offsetAfter(offset);
  return readRecord(records.fork(offset, Math.min(next ?? Infinity, offset + MAX_EXPECTED_BYTES)), dialect);
}

/** A RecordIO file whose records are read by key. Make one with {@link openRecords}, and close it. */
export class RecordFile implements AsyncDisposable {
  /** In the order of the index. */
  readonly keys: readonly RecordKey[];
  readonly #reader: ByteReader;
  readonly #index: RecordIndex;
  readonly #dialect: RecordDialect | undefined;
  readonly #mutex = new Semaphore(1);
  #isClosed = false;

  /** @internal */
  constructor(reader: ByteReader, index: RecordIndex, dialect: RecordDialect | undefined) {
    if (index?.keys === undefined)
      throw new ArgumentError("RecordFile: make one with openRecords(), not new");
    this.keys = Object.freeze(index.keys);
    this.#reader = reader;
    this.#index = index;
    this.#dialect = dialect;
  }

  /** The name that `Object.prototype.toString` shows. It also keeps Vue from proxying the private fields away. */
  get [Symbol.toStringTag](): string {
    return "RecordFile";
  }

  /**
   * Whether there is a record with this key.
   *
   * @throws {@link ArgumentError} for a value that cannot be a key.
   */
  has(key: RecordKey | bigint): boolean {
    checkArity("has", arguments, 1);
    return this.#index.positionOf(checkKey("has", key)) !== undefined;
  }

  /**
   * The record with this key, in a buffer of its own. Calls may overlap.
   *
   * @throws {@link ArgumentError} if there is none, and {@link FormatError} if the index points at no record.
   */
  async read(key: RecordKey | bigint): Promise<Uint8Array<ArrayBuffer>> {
    checkArity("read", arguments, 1);
    const reader = this.#reader;
    if (this.#isClosed) throw new FileError(`${reader.label}: has been closed`);
    const position = this.#index.positionOf(checkKey("read", key));
    if (position === undefined) {
      throw new ArgumentError(
        `${reader.label}: found no key ${describe(key)} among its ${this.keys.length}: ${describe(this.keys)}`,
      );
    }
    const read = () => readIndexedRecord(reader, this.#index, position, this.#dialect);
    // Reads of a URL share one response, and would keep moving it away from each other.
    if (!reader.readsInParallel) return this.#mutex.run(read);
    const record = read();
    // It starts at once, and takes a turn only so that `close` waits for it.
    this.#mutex.run(() => Promise.allSettled([record]));
    return record;
  }

  /** Waits for the reads in progress, then closes the file. */
  async close(): Promise<void> {
    checkArity("close", arguments, 0);
    this.#isClosed = true;
    await this.#mutex.run(() => this.#reader.close());
  }

  /** As {@link close}, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** The index of records that are to be read out of order: the one that `openIndex` opens, or else one made by scanning. */
export async function indexOfRecords(
  records: ByteReader,
  openIndex: (() => Promise<ByteReader>) | undefined,
): Promise<RecordIndex> {
  if (!records.canSeek && !(await records.isAtEnd())) {
    throw new FileError(
      `${records.label}: records are read out of order by jumping, which gzip, a stream and a server ` +
        "without ranges do not allow; pass a plain file, bytes or a Blob",
    );
  }
  if (openIndex === undefined) return scanIndex(records);
  const reader = await openIndex();
  return readIndex(reader, records).finally(() => reader.close());
}

/**
 * Opens a RecordIO file for reading by key. Only the index is held in memory.
 *
 * @throws {@link FileError} for a source that cannot jump, such as a stream or gzip, and {@link FormatError}
 * for an index that is malformed or points outside the file.
 * @example
 * import { openRecords, writeRecordsToBytes } from "@ndkit/formats";
 * const file = await openRecords(await writeRecordsToBytes(["ab", "c"]));
 * file.keys; // => [0, 1]
 * new TextDecoder().decode(await file.read(1)); // => "c"
 * await file.close();
 */
export async function openRecords(source: Source, options?: OpenRecordsOptions): Promise<RecordFile> {
  const op = "openRecords";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["index", "dialect", ...readOptionNames]);
  const dialect = checkDialect(op, options?.dialect);
  const context = checkReadOptions(op, options);
  const reader = await openReader(op, source, context, { willJump: true });
  try {
    const index = options?.index;
    const openIndex = index === undefined ? undefined : () => openReader(op, index, context);
    return new RecordFile(reader, await indexOfRecords(reader, openIndex), dialect);
  } catch (error) {
    await reader.close();
    throw error;
  }
}
