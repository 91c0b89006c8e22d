// The base of the iterators that stream rows from files. A subclass only turns bytes into rows:
//
//   class LineIter extends FileIter {
//     readonly #file: Source;
//     constructor(options: FileIterOptions & { file: Source }) {
//       super("LineIter", options, ["file"]); // checks the shared options, and refuses unknown ones
//       this.#file = options.file;
//       this.declare([new DataDesc(this.dataName, [0, 3])], []); // only if the shapes are known already
//     }
//     protected async *readRows({ files }: Epoch): RowBlocks {
//       const reader = await files.open(this.#file); // closed for you, and counted in the progress
//       for await (const matrix of parse(reader)) yield { data: matrix };
//     }
//   }
//
// `readRows` runs once for each epoch, and only as far as the next batch needs. Its blocks may have any
// number of rows, but all have the same dtypes and row shapes, and nothing may write to them afterwards.
// A block of no rows gives the shapes of an empty file.
//
// Parts: by default the blocks hold every row of the file in order, and row r goes to part r % numParts.
// A subclass that shuffles, or can save work by passing over other parts' rows, yields only its own part's
// rows, each block with an `index`, and returns the number of rows in all parts together. Its parts may
// differ by one row at most.
import type { Progress } from "@ndkit/formats/internal";
import { asarray, NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkInteger, checkOptions, describe, LimitError } from "@ndkit/primitives";
import { type DataDesc, ShapeError, span } from "@ndkit/shape";
import { AsyncDataIter } from "../async-data-iter.ts";
import { type Arrays, DataBatch } from "../data-batch.ts";
import { NoSuchElementError } from "../errors.ts";
import {
  type BatchPlan,
  carriesRows,
  checkDiscard,
  checkLastBatchHandle,
  hasBatch,
  type LastBatchHandle,
  planBatch,
} from "../last-batch.ts";
import { checkPart, type Part, type PartOptions, paceOf } from "../parts.ts";
import { checkName, countRows, readSources, type Sources } from "../sources.ts";
import { EpochFiles } from "./epoch-files.ts";
import { joinRows, noRowsLike, RowQueue, type Rows } from "./row-queue.ts";

/** How far an epoch has come. The bytes are the files' own: for gzip, the compressed ones. */
export interface FileProgress extends Progress {
  /** The rows given out in this epoch, without filler. */
  readonly rows: number;
}

export interface FileIterOptions extends PartOptions {
  /** The default is 1. */
  readonly batchSize?: number;
  /** What becomes of the rows that do not fill a batch. The default is `keep`. */
  readonly lastBatchHandle?: LastBatchHandle;
  /** The default is `data`. */
  readonly dataName?: string;
  /** The default is `label`. */
  readonly labelName?: string;
  /** Called with each batch, and at the end of the epoch. */
  readonly onProgress?: (progress: FileProgress) => void;
}

/** Some rows, along axis 0 of each array. */
export interface RowBlock {
  readonly data: Sources;
  readonly label?: Sources;
  /** The source row of each row, given by a subclass that picks its part's rows itself. */
  readonly index?: Int32Array;
  /** Marks row 0 of the file, which such a subclass yields if its part is empty, as filler for `pad`. */
  readonly isFiller?: boolean;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a generator with no `return` has the result void
export type RowBlocks = AsyncGenerator<RowBlock, number | void, undefined>;

export interface Epoch extends Part {
  /** From 0. An epoch that is closed before its first batch is read again under the same number. */
  readonly number: number;
  readonly files: EpochFiles;
}

const OPTIONS = [
  "batchSize",
  "lastBatchHandle",
  "dataName",
  "labelName",
  "numParts",
  "partIndex",
  "onProgress",
];
/** A batch's index is int32. */
const MAX_ROWS = 2 ** 31;

/** What is known of an epoch, from the first byte that is read of it. */
class Reading {
  /** This part's unread rows, beginning with those carried over. */
  readonly queue = new RowQueue();
  /** The epoch's first rows, from which `pad` takes its filler. */
  readonly head = new RowQueue();
  /** Row 0 of the file, for a part with no rows of its own. */
  readonly spare = new RowQueue();
  readonly files: EpochFiles;
  blocks: RowBlocks | undefined;
  /** The rows in all parts, and in this one, that have been read. */
  fileRows = 0;
  ownRows = 0;
  givenRows = 0;
  /** The pace as far as it is certain, which is all of it once `isAtEnd`. */
  pace = 0;
  /** As in {@link planBatch}, by that pace. */
  due: number;
  isAtEnd = false;
  /** Why it cannot go on. */
  failure: { error: unknown } | undefined;

  constructor(op: string, carried: Carried) {
    this.files = new EpochFiles(op);
    for (const rows of carried.runs) this.queue.push(rows);
    this.due = carried.due;
  }

  setPace(pace: number): void {
    this.due += pace - this.pace;
    this.pace = pace;
  }
}

/** What `roll_over` brings into an epoch. */
interface Carried {
  readonly runs: readonly Rows[];
  readonly due: number;
}

const NOTHING_CARRIED: Carried = { runs: [], due: 0 };

/** Batches from files, which are read as the batches are asked for. Each `for await…of` loop is one epoch. */
export abstract class FileIter<
  Data extends Arrays = Arrays,
  Label extends Arrays = Arrays,
> extends AsyncDataIter<Data, Label> {
  readonly batchSize: number;
  readonly lastBatchHandle: LastBatchHandle;
  protected readonly dataName: string;
  protected readonly labelName: string;
  readonly #op: string;
  readonly #part: Part;
  readonly #onProgress: FileIterOptions["onProgress"];
  #descs: { data: readonly DataDesc[]; label: readonly DataDesc[] } | undefined;
  #noRows: Rows | undefined;
  #epochNumber = 0;
  #carried = NOTHING_CARRIED;
  #reading: Reading;
  /** Whether a batch has been taken, or the end or an error seen. */
  #isTouched = false;
  #hasReportedEnd = false;

  /** @param ownOptions The names of the subclass's options. */
  constructor(op: string, options: FileIterOptions, ownOptions: readonly string[]) {
    super();
    if (options === undefined)
      throw new ArgumentError(`${op}: expected an object of options, received undefined`);
    checkOptions(op, options, [...ownOptions, ...OPTIONS]);
    this.#op = op;
    this.batchSize = checkInteger(op, "batchSize", options.batchSize ?? 1, 1);
    this.lastBatchHandle = checkLastBatchHandle(op, options.lastBatchHandle ?? "keep");
    this.dataName = checkName(op, options.dataName ?? "data");
    this.labelName = checkName(op, options.labelName ?? "label");
    this.#part = checkPart(op, options);
    this.#onProgress = options.onProgress;
    if (this.#onProgress !== undefined && typeof this.#onProgress !== "function") {
      throw new ArgumentError(`${op}: onProgress must be a function, received ${describe(this.#onProgress)}`);
    }
    this.#reading = new Reading(op, this.#carried);
  }

  /** One epoch's rows. The top of this file says how to write it. */
  protected abstract readRows(epoch: Epoch): RowBlocks;

  /** Describes a full batch of each data source. Where only the file tells, it is known after {@link open}. */
  get provideDataDesc(): readonly DataDesc[] {
    return this.#knownDescs("provideDataDesc").data;
  }

  /** As {@link provideDataDesc}, for the labels. */
  get provideLabelDesc(): readonly DataDesc[] {
    return this.#knownDescs("provideLabelDesc").label;
  }

  get progress(): FileProgress {
    return { ...this.#reading.files.progress, rows: this.#reading.givenRows };
  }

  /** Reads the first rows, so that the descriptors are known and a bad file is noticed. It consumes nothing. */
  open(): Promise<this> {
    return this.inTurn(async () => {
      await this.#readUntil(() => this.#noRows !== undefined);
      return this;
    });
  }

  /** As `reset`, but drops any rows that `roll_over` holds. */
  hardReset(): Promise<void> {
    return this.inTurn(async () => {
      this.setCurrent(undefined);
      if (this.#isTouched || this.#reading.failure || this.#carried.runs.length + this.#carried.due > 0) {
        await this.#restart(NOTHING_CARRIED, 1);
      }
    });
  }

  /** Gives the descriptors before any file is read. Their lengths along axis 0 do not matter. */
  protected declare(data: readonly DataDesc[], label: readonly DataDesc[]): void {
    const ofBatch = (descs: readonly DataDesc[]) =>
      Object.freeze(descs.map((desc) => desc.withBatchSize(this.batchSize)));
    this.#descs = { data: ofBatch(data), label: ofBatch(label) };
  }

  protected async findBatch(): Promise<boolean> {
    await this.#readBatch();
    if (hasBatch(this.lastBatchHandle, this.batchSize, this.#reading.due)) return true;
    this.#isTouched = true;
    if (!this.#hasReportedEnd) {
      this.#hasReportedEnd = true;
      this.#onProgress?.(this.progress);
    }
    return false;
  }

  protected takeBatch(): DataBatch<Data, Label> {
    const reading = this.#reading;
    const { queue, head, spare } = reading;
    const { count, pad, due } = planBatch(
      this.lastBatchHandle,
      this.batchSize,
      reading.due,
      queue.length,
    ) as BatchPlan;
    // Whatever may throw comes before the cursor moves, so that no batch is lost.
    const filler = pad > 0 ? [joinRows((head.length > 0 ? head : spare).peek(pad), pad)] : [];
    const { views, index } = joinRows([this.#noRows as Rows, ...queue.peek(count), ...filler], count + pad);
    this.#onProgress?.({ ...this.progress, rows: reading.givenRows + count });
    queue.shift(count);
    reading.due = due;
    reading.givenRows += count;
    this.#isTouched = true;
    const arrays: Arrays = views.map((view) => new NDArray(view));
    const { data, label } = this.#knownDescs("next");
    return new DataBatch({
      data: arrays.slice(0, data.length) as Arrays as Data,
      label: arrays.slice(data.length) as Arrays as Label,
      index: asarray(index),
      pad,
      names: [...data, ...label].map(({ name }) => name),
    });
  }

  protected async beginEpoch(): Promise<void> {
    if (!this.#isTouched) {
      if (this.#reading.failure) await this.#restart(this.#carried, 0);
      return;
    }
    await this.#lookForCarriedRows();
    const { isAtEnd, failure, due, queue } = this.#reading;
    const carries = isAtEnd && !failure && carriesRows(this.lastBatchHandle, this.batchSize, due);
    await this.#restart(carries ? { runs: queue.peek(queue.length), due } : NOTHING_CARRIED, 1);
  }

  protected async release(): Promise<void> {
    const reading = this.#reading;
    if (reading.isAtEnd || reading.failure) return;
    if (!this.#isTouched) return this.#restart(this.#carried, 0);
    await this.#lookForCarriedRows();
    if (reading.isAtEnd) return;
    const problem = "this epoch was closed part-way, as by break; reset() begins another";
    reading.failure ??= { error: new NoSuchElementError(`${this.#op}: ${problem}`) };
    await this.#closeFiles();
  }

  #knownDescs(member: string) {
    if (this.#descs) return this.#descs;
    const why = this.#reading.isAtEnd
      ? "the file has no rows to tell the shapes"
      : "await open() first, since the file tells the shapes";
    throw new NoSuchElementError(`${member}: ${why}`);
  }

  /** Rows are held as soon as no full batch remains, which only reading on can tell. */
  async #lookForCarriedRows(): Promise<void> {
    if (this.lastBatchHandle !== "roll_over" || !this.#reading.files.canReopen) return;
    // The next epoch will meet the same fault, and report it.
    await this.#readBatch().catch(() => {});
  }

  async #restart(carried: Carried, epochs: 0 | 1): Promise<void> {
    await this.#closeFiles();
    this.#carried = carried;
    this.#reading = new Reading(this.#op, carried);
    this.#epochNumber += epochs;
    this.#isTouched = false;
    this.#hasReportedEnd = false;
  }

  async #closeFiles(): Promise<void> {
    const { blocks, files } = this.#reading;
    await blocks?.return().catch(() => {});
    await files.close();
  }

  #readBatch(): Promise<void> {
    return this.#readUntil(() => this.#reading.due >= this.batchSize);
  }

  async #readUntil(isEnough: () => boolean): Promise<void> {
    const reading = this.#reading;
    if (reading.failure) throw reading.failure.error;
    const { numParts } = this.#part;
    try {
      while (!reading.isAtEnd && !isEnough()) {
        reading.blocks ??= this.readRows({ ...this.#part, number: this.#epochNumber, files: reading.files });
        const next = await reading.blocks.next();
        if (next.done) {
          reading.setPace(paceOf(next.value ?? reading.fileRows, numParts, this.lastBatchHandle));
          checkDiscard(this.#op, this.lastBatchHandle, this.batchSize, reading.pace, numParts);
          reading.isAtEnd = true;
          await this.#closeFiles();
        } else {
          this.#add(next.value);
          // Another part may turn out to have a row fewer.
          reading.setPace(Math.max(0, reading.ownRows - (numParts > 1 ? 1 : 0)));
        }
      }
    } catch (error) {
      reading.failure = { error };
      await this.#closeFiles();
      throw error;
    }
  }

  #add(block: RowBlock): void {
    const reading = this.#reading;
    const data = readSources(this.#op, this.dataName, block.data);
    const label = readSources(this.#op, this.labelName, block.label ?? []);
    const sources = [...data, ...label];
    const count = countRows(this.#op, sources);
    if (!this.#descs)
      this.declare(
        data.map(({ desc }) => desc),
        label.map(({ desc }) => desc),
      );
    this.#checkLikeDescs(sources.map(({ desc }) => desc));

    const views = sources.map(({ array }) => viewOf(array));
    this.#noRows ??= noRowsLike(views);
    if (block.isFiller || (!block.index && reading.fileRows === 0 && count > 0)) {
      reading.spare.push({ views: views.map((view) => view.along(0, span(0, 1))), index: Int32Array.of(0) });
    }
    if (block.isFiller) return;
    const rows = block.index ? { views, index: block.index } : this.#dealRows(views, count);
    reading.queue.push(rows);
    if (this.lastBatchHandle === "pad") reading.head.push(rows, this.batchSize - reading.head.length);
    reading.ownRows += rows.index.length;
  }

  /** This part's share of the file's next `count` rows. */
  #dealRows(views: Rows["views"], count: number): Rows {
    const { numParts, partIndex } = this.#part;
    const start = this.#reading.fileRows;
    this.#reading.fileRows += count;
    if (start + count > MAX_ROWS)
      throw new LimitError(`${this.#op}: an epoch may have ${MAX_ROWS} rows, but the file has more`);
    const skipped = (partIndex - (start % numParts) + numParts) % numParts;
    const own = views.map((view) => view.along(0, span(skipped, count, numParts)));
    return {
      views: own,
      index: new Int32Array(own[0].shape[0]).map((_, i) => start + skipped + i * numParts),
    };
  }

  /** A file may change between epochs, and rows that are copied into a batch would be cast or stretched. */
  #checkLikeDescs(found: readonly DataDesc[]): void {
    const { data, label } = this.#knownDescs("next");
    const spell = (descs: readonly DataDesc[]) =>
      descs.map(({ dtype, shape }) => `${dtype} [${shape.slice(1).join(", ")}]`).join(" and ");
    const expected = spell([...data, ...label]);
    if (spell(found) !== expected)
      throw new ShapeError(`${this.#op}: expected rows of ${expected}, found rows of ${spell(found)}`);
  }
}
