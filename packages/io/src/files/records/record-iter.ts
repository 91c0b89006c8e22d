// Batches from a RecordIO file, whose records the caller decodes.
import type { ReadRecordsOptions, RecordDialect, RecordKey, Source } from "@ndkit/formats";
import {
  type ByteReader,
  checkDialect,
  indexOfRecords,
  type RecordIndex,
  readIndexedRecord,
  readRecord,
  skipRecord,
} from "@ndkit/formats/internal";
import { ArgumentError, checkArity, checkFlag, checkInteger, describe } from "@ndkit/primitives";
import type { Seed } from "@ndkit/random";
import { runOf } from "../../epochs/parts.ts";
import { RowOrders } from "../../epochs/row-orders.ts";
import { DecodeError } from "../../errors.ts";
import { checkSource, shareOf } from "../epoch-files.ts";
import { checkRowCount } from "../epoch-rows.ts";
import { type Epoch, FileIter, type FileIterOptions, type RowBlock, type RowBlocks } from "../file-iter.ts";
import { checkForm, type Example, readExample } from "./examples.ts";
import { mapAhead } from "./map-ahead.ts";

const OP = "RecordIter";
/** Twice as many as Node has threads for files, so that none of those waits. */
const READS_AHEAD = 8;

/** The options of {@link RecordIter}. */
export interface RecordIterOptions extends FileIterOptions, ReadRecordsOptions {
  /** The `.rec` file. */
  readonly records: Source;
  /** The `.idx` file. Only the records that it lists are read, in its order. */
  readonly index?: Source;
  /** Makes one example of a record. Without an index, the key is the record's position. */
  readonly decode: (record: Uint8Array<ArrayBuffer>, key: RecordKey) => Example | PromiseLike<Example>;
  /** How many calls of an asynchronous decoder may be at work at once. The default is 1. */
  readonly concurrency?: number;
  /** Whether each epoch has a new random order. Without an index, the file is first read through to make one. */
  readonly shuffle?: boolean;
  /** Makes the shuffling repeatable: the epochs follow `defaultRng(seed)`'s permutations. */
  readonly seed?: Seed;
}

interface Found {
  readonly record: Uint8Array<ArrayBuffer>;
  readonly key: RecordKey;
  /** Its place in the index, or else in the file. */
  readonly row: number;
  readonly offset: number;
  readonly isFiller?: boolean;
}

/** A part's records, and then, once they have all been read, the number in all parts. */
interface Selection {
  readonly records: AsyncIterable<Found>;
  readonly total: () => number;
}

/**
 * Batches from a RecordIO file. `decode` makes an example of each record, and examples are stacked along a
 * new first axis. Only this part's records are decoded.
 *
 * @throws {@link DecodeError} on reaching a record that `decode` fails on, or gives other shapes for.
 * @example
 * import { packImageRecord, unpackImageRecord, writeRecordsToBytes } from "@ndkit/formats";
 * import { RecordIter } from "@ndkit/io";
 * const records = await writeRecordsToBytes([0, 1].map((label) => packImageRecord({ label }, Uint8Array.of(7, 8))));
 * function decode(record: Uint8Array) {
 *   const { body, label } = unpackImageRecord(record);
 *   return { data: body, label };
 * }
 * const { data, label } = await new RecordIter({ records, decode, batchSize: 2 }).next();
 * data[0].toArray(); // => [[7, 8], [7, 8]]
 * label[0].toArray(); // => [0, 1]
 */
export class RecordIter extends FileIter {
  readonly #records: Source;
  readonly #indexSource: Source | undefined;
  readonly #decode: RecordIterOptions["decode"];
  readonly #concurrency: number;
  readonly #dialect: RecordDialect | undefined;
  readonly #shuffle: boolean;
  readonly #orders: RowOrders;
  /** Kept between epochs, for as long as the file is the same. */
  #known: { index: RecordIndex; version: string } | undefined;
  #form: string | undefined;

  /** Checks the options. Nothing is read until `open()` or the first batch. */
  constructor(options: RecordIterOptions) {
    checkArity("RecordIter", arguments, 1);
    super(OP, options, ["records", "index", "decode", "concurrency", "dialect", "shuffle", "seed"]);
    this.#records = checkSource(OP, "records", options.records);
    this.#indexSource = options.index;
    this.#decode = options.decode;
    if (typeof this.#decode !== "function") {
      throw new ArgumentError(`${OP}: decode must be a function, received ${describe(this.#decode)}`);
    }
    this.#concurrency = checkInteger(OP, "concurrency", options.concurrency ?? 1, 1);
    this.#dialect = checkDialect(OP, options.dialect);
    this.#shuffle = checkFlag(OP, "shuffle", options.shuffle);
    this.#orders = new RowOrders(this.#shuffle, options.seed);
  }

  override get isRepeatable(): boolean {
    return this.#orders.isRepeatable;
  }

  protected async *readRows(epoch: Epoch): RowBlocks {
    const isIndexed = this.#shuffle || this.#indexSource !== undefined;
    const reader = await epoch.files.open(this.#records, { willJump: isIndexed });
    const { records, total } = isIndexed
      ? await this.#byIndex(reader, epoch)
      : this.#inFileOrder(reader, epoch);
    const decoded = mapAhead(records, this.#concurrency, (found) =>
      this.#blaming(reader, found, async () => {
        const decode = this.#decode;
        const result = decode(found.record, found.key);
        // A decoder that answers at once may use its memory again before an await would return.
        return { found, example: readExample("then" in Object(result) ? await result : (result as Example)) };
      }),
    );
    for await (const { found, example } of decoded) {
      yield await this.#blaming(reader, found, async (): Promise<RowBlock> => {
        this.#form ??= example.form;
        checkForm(example, this.#form);
        return { ...example, index: Int32Array.of(found.row), isFiller: found.isFiller };
      });
    }
    return total();
  }

  async #blaming<T>(reader: ByteReader, { key, offset }: Found, step: () => Promise<T>): Promise<T> {
    try {
      return await step();
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : describe(cause);
      throw new DecodeError(`${reader.place(offset)}: record ${describe(key)} cannot be decoded: ${reason}`, {
        cause,
      });
    }
  }

  /** The parts take records in turn, since their number is known only at the end. */
  #inFileOrder(reader: ByteReader, { numParts, partIndex }: Epoch): Selection {
    const dialect = this.#dialect;
    let row = 0;
    async function* records(): AsyncGenerator<Found, void> {
      let first: Found | undefined;
      for (; !(await reader.isAtEnd()); row++) {
        checkRowCount(OP, row + 1);
        const isOwn = row % numParts === partIndex;
        if (isOwn || row === 0) {
          const found = { offset: reader.position, record: await readRecord(reader, dialect), key: row, row };
          first = isOwn ? undefined : found;
          if (isOwn) yield found;
        } else {
          await skipRecord(reader);
        }
      }
      if (first) yield { ...first, isFiller: true };
    }
    return { records: records(), total: () => row };
  }

  async #byIndex(reader: ByteReader, epoch: Epoch): Promise<Selection> {
    const { size } = reader;
    const version = `${size} ${reader.version}`;
    if (this.#known?.version !== version || !reader.canSeek) {
      const source = this.#indexSource;
      const open = source === undefined ? undefined : () => epoch.files.open(source);
      this.#known = { index: await indexOfRecords(reader, open), version };
    }
    const { index } = this.#known;
    const { keys, offsets } = index;
    const own = this.#orders.of(epoch.number, runOf(keys.length, epoch));
    const isFiller = own.length === 0 && keys.length > 0;
    let done = 0;
    epoch.files.measure = () => shareOf(size ?? 0, done, own.length);
    const records = mapAhead(isFiller ? [0] : own, reader.readsInParallel ? READS_AHEAD : 1, async (row) => {
      const record = await readIndexedRecord(reader, index, row, this.#dialect);
      done++;
      return { record, key: keys[row], row, offset: offsets[row], isFiller };
    });
    return { records, total: () => keys.length };
  }
}
