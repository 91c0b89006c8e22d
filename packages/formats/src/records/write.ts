// Writes RecordIO files and their indexes.
import { ArgumentError, checkArity, checkOptions, describe } from "@ndkit/primitives";
import {
  collectChunks,
  type Target,
  type WriteOptions,
  type Writer,
  wantsGzip,
  writeTogether,
} from "../bytes/targets.ts";
import { bytesOfBody, type RecordBody } from "./body.ts";
import { frameRecord } from "./framing.ts";
import { checkKey, RecordIndex, type RecordKey } from "./record-index.ts";

/** A record, alone or after its key. */
export type RecordEntry = RecordBody | readonly [key: RecordKey | bigint, record: RecordBody];

/** Records, or pairs of a key and a record such as a Map gives. A record with no key takes its position. */
export type Records = Iterable<RecordEntry> | AsyncIterable<RecordEntry>;

/** The options of {@link writeRecords} and {@link writeRecordsToBytes}. */
export interface WriteRecordsOptions extends WriteOptions {
  /** Where to write the `.idx` file, which is the only place that keys are stored. */
  readonly index?: Target;
}

function checkRecords(op: string, records: unknown): void {
  const isIterable = Symbol.iterator in Object(records) || Symbol.asyncIterator in Object(records);
  if (isIterable && typeof records !== "string" && !ArrayBuffer.isView(records)) return;
  throw new ArgumentError(
    `${op}: expected a list or another iterable of records, received ${describe(records)}`,
  );
}

async function* frameAll(
  op: string,
  records: Records,
  index?: RecordIndex,
): AsyncGenerator<Uint8Array, void> {
  let position = 0;
  let offset = 0;
  for await (const entry of records) {
    const place = `${op}: record ${position}`;
    const hasKey = Array.isArray(entry) && entry.length === 2;
    const record = bytesOfBody(place, hasKey ? entry[1] : entry);
    const key = hasKey ? checkKey(place, entry[0]) : position;
    if (index === undefined && key !== position) {
      throw new ArgumentError(
        `${place}: the key ${describe(key)} would be lost; give the option index to store it`,
      );
    }
    if (index?.positionOf(key) !== undefined) {
      throw new ArgumentError(`${place}: expected distinct keys, received ${describe(key)} twice`);
    }
    index?.set(op, key, offset);
    for (const chunk of frameRecord(place, record)) {
      offset += chunk.length;
      yield chunk;
    }
    position++;
  }
}

/** The index's target, as a list of one or none. */
function checkIndex(op: string, index: Target | undefined, isGzipped: boolean): Target[] {
  if (index === undefined) return [];
  if (!isGzipped) return [index];
  throw new ArgumentError(`${op}: gzipped records cannot be read by key, so they can have no index`);
}

/** Runs `write`, and then stores the index that it has filled, if one is asked for. */
async function withIndex<T>(
  writeIndex: Writer | undefined,
  write: (index?: RecordIndex) => Promise<T>,
): Promise<T> {
  if (writeIndex === undefined) return write();
  let result: T | undefined;
  // The index's target is opened first, so that a bad one fails before the records are used up.
  async function* lines() {
    const index = new RecordIndex();
    result = await write(index);
    yield* index.lines();
  }
  await writeIndex(lines());
  return result as T;
}

/**
 * Writes a RecordIO file that MXNet can read, a record at a time, and its index if asked. Both old files are
 * replaced, once the new ones are whole on disk, or neither is.
 *
 * @throws {@link FileError} if a target cannot be written, `ArgumentError` for a bad record or a repeated
 * key, `LimitError` for a record of 512 MiB or more, and whatever `records` throws.
 */
export async function writeRecords(
  target: Target,
  records: Records,
  options?: WriteRecordsOptions,
): Promise<void> {
  const op = "writeRecords";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["index", "gzip"]);
  checkRecords(op, records);
  const targets = [target, ...checkIndex(op, options?.index, wantsGzip(op, target, options))];
  await writeTogether(op, targets, ([write, writeIndex]) =>
    withIndex(writeIndex, (index) => write(frameAll(op, records, index), options)),
  );
}

/**
 * What {@link writeRecords} would write, in a buffer of its own.
 *
 * @example
 * import { writeRecordsToBytes } from "@ndkit/formats";
 * [...(await writeRecordsToBytes([Uint8Array.of(7)]))]; // => [10, 35, 215, 206, 1, 0, 0, 0, 7, 0, 0, 0]
 */
export async function writeRecordsToBytes(
  records: Records,
  options?: WriteRecordsOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const op = "writeRecordsToBytes";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["index", "gzip"]);
  checkRecords(op, records);
  return writeTogether(op, checkIndex(op, options?.index, options?.gzip === true), ([writeIndex]) =>
    withIndex(writeIndex, (index) => collectChunks(op, frameAll(op, records, index), options)),
  );
}
