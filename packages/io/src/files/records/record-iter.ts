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
import { checkFunction } from "@ndkit/primitives/internal";
import type { Seed } from "@ndkit/random";
import { checkPart, type Run, runOf } from "../../epochs/parts.ts";
import { RowOrders } from "../../epochs/row-orders.ts";
import { otherSetting, PREPARE_RESUME } from "../../epochs/saved-place.ts";
import { asDecodeError, checkForm, makeExample } from "../../examples/making.ts";
import { mapAhead } from "../../examples/map-ahead.ts";
import { checkSource, shareOf } from "../epoch-files.ts";
import { checkRowCount } from "../epoch-rows.ts";
import { type Epoch, FileIter, type FileIterOptions, type RowBlock, type RowBlocks } from "../file-iter.ts";
import { type Example, readExample } from "./examples.ts";
import { type RecordIterJSON, type RecordSettings, readRecordPlace } from "./saved-place.ts";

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
  readonly isCarried?: boolean;
}

/** A part's records, and then, once they have all been read, the number in all parts. */
interface Selection {
  readonly records: AsyncIterable<Found>;
  readonly total: () => number;
}

const endOf = ({ first, count }: Run) => first + count;

function beyondTheFile({ label }: ByteReader, rows: number): ArgumentError {
  return new ArgumentError(`${label}: has ${rows} records, but the place that was resumed lies beyond them`);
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
  readonly #settings: RecordSettings;
  readonly #orders: RowOrders;
  /** Kept between epochs, for as long as the file is the same. */
  #known: { index: RecordIndex; version: string } | undefined;
  #form: string | undefined;
  /** The records in all parts, as the index last told them or a place was saved with. */
  #rowCount: number | null = null;
  /** The epoch that was resumed, which must find that many. A file may change between any others. */
  #resumedEpoch: number | undefined;

  /** Checks the options. Nothing is read until `open()` or the first batch. */
  constructor(options: RecordIterOptions) {
    checkArity("RecordIter", arguments, 1);
    super(OP, options, ["records", "index", "decode", "concurrency", "dialect", "shuffle", "seed"]);
    this.#records = checkSource(OP, "records", options.records);
    this.#indexSource = options.index;
    this.#decode = options.decode;
    checkFunction(OP, this.#decode, "decode");
    this.#concurrency = checkInteger(OP, "concurrency", options.concurrency ?? 1, 1);
    this.#dialect = checkDialect(OP, options.dialect);
    const { batchSize, lastBatchHandle } = this;
    const shuffle = checkFlag(OP, "shuffle", options.shuffle);
    const hasIndex = options.index !== undefined;
    this.#settings = { batchSize, lastBatchHandle, shuffle, ...checkPart(OP, options), hasIndex };
    this.#orders = new RowOrders(shuffle, options.seed);
  }

  /** The number of the epoch that the cursor is in, from 0. */
  get epoch(): number {
    return this.savePlace().epoch;
  }

  override get isRepeatable(): boolean {
    return this.#orders.isRepeatable;
  }

  /** The place after the batch last returned, for {@link resume}. It holds no data. */
  toJSON(): RecordIterJSON {
    const place = this.savePlace();
    const rows = this.#rowCount;
    const generator = this.#orders.generatorFor(place.epoch, runOf(rows ?? 0, this.#settings).count);
    return { version: 1, ...this.#settings, rows, generator, ...place };
  }

  /**
   * Goes to a place that {@link toJSON} gave, from which the batches and all later epochs are those of the
   * iterator that saved it. The next loop finishes that epoch, unless it had reported its end.
   *
   * @throws {@link ArgumentError} if the place is malformed, or is from an iterator with other settings, and
   * {@link OutOfStepError} while an earlier call has yet to settle.
   */
  resume(json: RecordIterJSON): this {
    checkArity("resume", arguments, 1);
    this[PREPARE_RESUME](json)();
    return this;
  }

  /** @internal */
  [PREPARE_RESUME](json: RecordIterJSON): () => void {
    this.checkIdle("resume");
    const place = readRecordPlace("resume", json, this.#settings);
    return () => {
      this.restorePlace(place);
      this.#orders.restore(place.epoch, place.generator);
      this.#rowCount = place.rows;
      this.#resumedEpoch = place.epoch;
    };
  }

  protected async *readRows(epoch: Epoch): RowBlocks {
    const isIndexed = this.#settings.shuffle || this.#settings.hasIndex;
    const reader = await epoch.files.open(this.#records, { willJump: isIndexed });
    const { records, total } = isIndexed
      ? await this.#byIndex(reader, epoch)
      : this.#inFileOrder(reader, epoch);
    const decode = this.#decode;
    const failureOf =
      ({ key, offset }: Found) =>
      () =>
        `${reader.place(offset)}: record ${describe(key)} cannot be decoded`;
    const decoded = mapAhead(records, this.#concurrency, async (found) => ({
      found,
      example: await asDecodeError(failureOf(found), () =>
        makeExample(() => decode(found.record, found.key), readExample),
      ),
    }));
    for await (const { found, example } of decoded) {
      yield await asDecodeError(failureOf(found), (): RowBlock => {
        this.#form ??= example.form;
        checkForm("decode", example.form, this.#form);
        const { row, isFiller, isCarried } = found;
        return { ...example, index: Int32Array.of(row), isFiller, isCarried };
      });
    }
    return total();
  }

  /** The parts take records in turn, since their number is known only at the end. */
  #inFileOrder(reader: ByteReader, epoch: Epoch): Selection {
    const { numParts, partIndex, skipped } = epoch;
    const dialect = this.#dialect;
    const carried = () => this.#findCarried(epoch);
    let row = 0;
    async function* records(): AsyncGenerator<Found, void> {
      if (epoch.reread.length > 0) yield* await carried();
      let first: Found | undefined;
      let own = 0;
      for (; !(await reader.isAtEnd()); row++) {
        checkRowCount(OP, row + 1);
        const isOwn = row % numParts === partIndex;
        const isWanted = isOwn && (own < skipped.first || own >= endOf(skipped));
        if (isOwn) own++;
        if (isWanted || row === 0) {
          const found = { offset: reader.position, record: await readRecord(reader, dialect), key: row, row };
          first = isOwn ? undefined : found;
          if (isOwn) yield found;
        } else {
          await skipRecord(reader);
        }
      }
      if (own < endOf(skipped)) throw beyondTheFile(reader, row);
      if (first) yield { ...first, isFiller: true };
    }
    return { records: records(), total: () => row };
  }

  /** Reads the records that `roll_over` carried. They are near the file's end, so without an index this is an extra pass. */
  async #findCarried({ files, reread }: Epoch): Promise<Found[]> {
    const reader = await files.open(this.#records);
    const wanted = new Set(reread);
    const found = new Map<number, Found>();
    for (let row = 0; found.size < wanted.size; row++) {
      if (await reader.isAtEnd()) throw beyondTheFile(reader, row);
      const offset = reader.position;
      if (!wanted.has(row)) await skipRecord(reader);
      else
        found.set(row, {
          offset,
          record: await readRecord(reader, this.#dialect),
          key: row,
          row,
          isCarried: true,
        });
    }
    // A file that is shorter than a batch carries a record twice, and the decoder may write to its bytes.
    return reread.map((row) => structuredClone(found.get(row) as Found));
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
    if (epoch.number === this.#resumedEpoch && (this.#rowCount ?? keys.length) !== keys.length)
      throw otherSetting(reader.label, "rows", keys.length, this.#rowCount);
    this.#rowCount = keys.length;
    const own = this.#orders.of(epoch.number, runOf(keys.length, epoch));
    const { reread, skipped } = epoch;
    if (own.length < endOf(skipped) || reread.some((row) => row >= keys.length))
      throw beyondTheFile(reader, keys.length);

    function* wanted(): Generator<Pick<Found, "row" | "isCarried" | "isFiller">, void> {
      for (const row of reread) yield { row, isCarried: true };
      for (const row of own.subarray(0, skipped.first)) yield { row };
      for (const row of own.subarray(endOf(skipped))) yield { row };
      if (own.length === 0 && keys.length > 0) yield { row: 0, isFiller: true };
    }
    let done = skipped.count;
    epoch.files.measure = () => shareOf(size ?? 0, done, own.length);
    const records = mapAhead(wanted(), reader.readsInParallel ? READS_AHEAD : 1, async (picked) => {
      const record = await readIndexedRecord(reader, index, picked.row, this.#dialect);
      if (!picked.isCarried) done++;
      return { ...picked, record, key: keys[picked.row], offset: offsets[picked.row] };
    });
    return { records, total: () => keys.length };
  }
}
