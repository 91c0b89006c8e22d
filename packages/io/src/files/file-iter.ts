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
//
// Resuming: such a subclass may offer `savePlace` and `restorePlace` to its users, if it heeds the epoch's
// `reread` and `skipped`.
import type { ReadOptions } from "@ndkit/formats";
import { checkReadOptions, type Progress, readOptionNames } from "@ndkit/formats/internal";
import { asarray } from "@ndkit/ndarray";
import { ArgumentError, checkArity, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { type DataDesc, ShapeError } from "@ndkit/shape";
import { AsyncDataIter, closedPartWay } from "../base/async-data-iter.ts";
import { type AnyArrays, type Arrays, type BatchArray, DataBatch } from "../base/data-batch.ts";
import { arrayOf, rowViewOf } from "../base/row-views.ts";
import { type ArraySource, checkName, countRows, readSources, type Sources } from "../base/sources.ts";
import { checkLastBatchHandle, type LastBatchHandle } from "../epochs/last-batch.ts";
import { checkPart, type Part, type PartOptions } from "../epochs/parts.ts";
import { NoSuchElementError } from "../errors.ts";
import { EpochFiles } from "./epoch-files.ts";
import { EpochRows, FRESH_START, type Resumption, type RowsPlace, type Start } from "./epoch-rows.ts";
import { noRowsLike, type Rows } from "./row-queue.ts";

/** How far an epoch has come. The bytes are the files' own: for gzip, the compressed ones. */
export interface FileProgress extends Progress {
  /** The rows given out in this epoch, without filler. */
  readonly rows: number;
}

/** The options that every iterator over files takes. */
export interface FileIterOptions extends PartOptions, ReadOptions {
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
  readonly data: Sources<BatchArray>;
  readonly label?: Sources;
  /** The source row of each row, given by a subclass that picks its part's rows itself. */
  readonly index?: Int32Array;
  /** Marks row 0 of the file, which such a subclass yields if its part is empty, as filler for `pad`. */
  readonly isFiller?: boolean;
  /** Marks the rows of the epoch's `reread`. */
  readonly isCarried?: boolean;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a generator with no `return` has the result void
export type RowBlocks = AsyncGenerator<RowBlock, number | void, undefined>;

/** Where an iterator over files is, whatever decides the order of its rows. */
export interface FilePlace extends RowsPlace {
  /** The epoch's number, from 0. */
  readonly epoch: number;
  /** Whether the epoch has reported its end. */
  readonly hasEnded: boolean;
}

export interface Epoch extends Part, Resumption {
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

/** Batches from files, which are read as the batches are asked for. Each `for await…of` loop is one epoch. */
export abstract class FileIter<
  Data extends AnyArrays = Arrays,
  Label extends AnyArrays = Arrays,
> extends AsyncDataIter<Data, Label> {
  readonly batchSize: number;
  override readonly lastBatchHandle: LastBatchHandle;
  protected readonly dataName: string;
  protected readonly labelName: string;
  readonly #op: string;
  readonly #part: Part;
  readonly #onProgress: FileIterOptions["onProgress"];
  #descs: { data: readonly DataDesc[]; label: readonly DataDesc[] } | undefined;
  #noRows: Rows | undefined;
  #epochNumber = 0;
  #start = FRESH_START;
  #rows: EpochRows;
  #files: EpochFiles;
  #blocks: RowBlocks | undefined;
  /** Settles once the files that `restorePlace` left behind are closed. */
  #closed: Promise<unknown> | undefined;
  /** Why this epoch cannot go on. It is thrown again until a reset, so that it never passes for the end. */
  #failure: { error: unknown } | undefined;
  /** Whether a batch has been taken, or the end seen. Until then, `reset` stays in this epoch. */
  #isTouched = false;
  #hasReportedEnd = false;

  /** @param ownOptions The names of the subclass's options. */
  constructor(op: string, options: FileIterOptions, ownOptions: readonly string[], defaultBatchSize = 1) {
    super();
    if (options === undefined)
      throw new ArgumentError(`${op}: expected an object of options, received undefined`);
    checkOptions(op, options, [...ownOptions, ...OPTIONS, ...readOptionNames]);
    this.#op = op;
    this.batchSize = checkInteger(op, "batchSize", options.batchSize ?? defaultBatchSize, 1);
    this.lastBatchHandle = checkLastBatchHandle(op, options.lastBatchHandle ?? "keep");
    this.dataName = checkName(op, options.dataName ?? "data");
    this.labelName = checkName(op, options.labelName ?? "label");
    this.#part = checkPart(op, options);
    this.#onProgress = options.onProgress;
    if (this.#onProgress !== undefined) checkFunction(op, this.#onProgress, "onProgress");
    this.#rows = this.#newRows();
    this.#files = new EpochFiles(op, checkReadOptions(op, options));
  }

  /** One epoch's rows, in blocks. Only this package's iterators are meant to supply it. */
  protected abstract readRows(epoch: Epoch): RowBlocks;

  /** Describes a full batch of each data source. Where only the file tells, it is known after {@link open}. */
  get provideDataDesc(): readonly DataDesc[] {
    return this.#knownDescs("provideDataDesc").data;
  }

  /** As {@link provideDataDesc}, for the labels. */
  get provideLabelDesc(): readonly DataDesc[] {
    return this.#knownDescs("provideLabelDesc").label;
  }

  /** How far this epoch has come. */
  get progress(): FileProgress {
    return { ...this.#files.progress, rows: this.#rows.given };
  }

  /** As `reset`, but drops any rows that `roll_over` holds, and what is left of a resumed epoch. */
  hardReset(): Promise<void> {
    checkArity("hardReset", arguments, 0);
    return this.inTurn(async () => {
      this.setCurrent(undefined);
      const { carried, position, taken } = this.#start;
      const isFresh = carried.length === 0 && position === 0 && taken === 0;
      if (this.#isTouched || !isFresh) await this.#restart(FRESH_START, 1);
      else if (this.#failure) await this.#restart(FRESH_START, 0);
    });
  }

  /** The place after the batch last returned. */
  protected savePlace(): FilePlace {
    return { epoch: this.#epochNumber, ...this.#rows.place, hasEnded: this.#hasReportedEnd };
  }

  /** It takes effect at once, so no other call may be unsettled. */
  protected restorePlace({ epoch, carried, position, taken, hasEnded }: FilePlace): void {
    // Nothing more is wanted of those files, and no one may be there to hear that one failed to close.
    this.#closed = this.#closeFiles().catch(() => {});
    this.#enter(epoch, { carried, position, taken });
    this.#isTouched = hasEnded;
    this.#hasReportedEnd = hasEnded;
    this.setCurrent(undefined);
  }

  /** Gives the descriptors before any file is read. Their lengths along axis 0 do not matter. */
  protected declare(data: readonly DataDesc[], label: readonly DataDesc[]): void {
    const ofBatch = (descs: readonly DataDesc[]) =>
      Object.freeze(descs.map((desc) => desc.withBatchSize(this.batchSize)));
    this.#descs = { data: ofBatch(data), label: ofBatch(label) };
  }

  protected prepare(): Promise<void> {
    return this.#readUntil(() => this.#noRows !== undefined);
  }

  protected async findBatch(): Promise<boolean> {
    await this.#readBatch();
    if (this.#rows.hasBatch) return true;
    this.#isTouched = true;
    if (!this.#hasReportedEnd) {
      this.#hasReportedEnd = true;
      this.#onProgress?.(this.progress);
    }
    return false;
  }

  protected takeBatch(): DataBatch<Data, Label> {
    const { views, index, plan } = this.#rows.copyBatch(this.#noRows as Rows);
    // Whatever may throw comes before the cursor moves, so that no batch is lost.
    this.#onProgress?.({ ...this.progress, rows: this.#rows.given + plan.count });
    this.#rows.advance(plan);
    this.#isTouched = true;
    const arrays = views.map(arrayOf);
    const { data, label } = this.#knownDescs("next");
    return new DataBatch({
      data: arrays.slice(0, data.length) as AnyArrays as Data,
      label: arrays.slice(data.length) as AnyArrays as Label,
      index: asarray(index),
      pad: plan.pad,
      names: [...data, ...label].map(({ name }) => name),
    });
  }

  protected async beginEpoch(): Promise<void> {
    if (this.#isTouched) {
      await this.#lookForCarriedRows();
      await this.#restart(this.#rows.nextStart, 1);
    } else if (this.#failure) {
      await this.#restart(this.#start, 0);
    }
  }

  protected async release(): Promise<void> {
    if (this.#rows.isComplete || this.#failure) return;
    if (!this.#isTouched) return this.#restart(this.#start, 0);
    await this.#lookForCarriedRows();
    if (!this.#rows.isComplete) this.#failure ??= { error: closedPartWay(this.#op) };
    await this.#closeFiles();
  }

  #knownDescs(member: string) {
    if (this.#descs) return this.#descs;
    const why = this.#rows.isComplete
      ? "the file has no rows to tell the shapes"
      : "await open() first, since the file tells the shapes";
    throw new NoSuchElementError(`${member}: ${why}`);
  }

  /** Rows are held as soon as no full batch remains, which only reading on can tell. */
  async #lookForCarriedRows(): Promise<void> {
    if (this.lastBatchHandle !== "roll_over" || !this.#files.canReopen) return;
    // The next epoch will meet the same fault, and report it.
    await this.#readBatch().catch(() => {});
  }

  /** @param epochs 0 to read the same epoch again. */
  async #restart(start: Start, epochs: 0 | 1): Promise<void> {
    await this.#closeFiles();
    this.#enter(this.#epochNumber + epochs, start);
  }

  #enter(epoch: number, start: Start): void {
    this.#epochNumber = epoch;
    this.#start = start;
    this.#rows = this.#newRows();
    this.#files = new EpochFiles(this.#op, this.#files.context);
    this.#blocks = undefined;
    this.#failure = undefined;
    this.#isTouched = false;
    this.#hasReportedEnd = false;
  }

  #newRows(): EpochRows {
    return new EpochRows(this.#op, this.batchSize, this.lastBatchHandle, this.#part, this.#start);
  }

  async #closeFiles(): Promise<void> {
    // `restorePlace` replaces these without waiting.
    const [blocks, files] = [this.#blocks, this.#files];
    await this.#closed;
    await blocks?.return().catch(() => {});
    await files.close();
  }

  #readBatch(): Promise<void> {
    return this.#readUntil(() => this.#rows.hasFullBatch);
  }

  async #readUntil(isEnough: () => boolean): Promise<void> {
    if (this.#failure) throw this.#failure.error;
    try {
      this.#files.context.signal?.throwIfAborted();
      while (!this.#rows.isComplete && !isEnough()) {
        this.#blocks ??= this.readRows({
          ...this.#part,
          ...this.#rows.resumption,
          number: this.#epochNumber,
          files: this.#files,
        });
        const next = await this.#blocks.next();
        if (next.done) {
          this.#rows.complete(next.value ?? undefined);
          await this.#closeFiles();
        } else {
          this.#add(next.value);
        }
      }
    } catch (error) {
      this.#failure = { error };
      await this.#closeFiles();
      throw error;
    }
  }

  #add(block: RowBlock): void {
    const data = readSources(this.#op, this.dataName, block.data);
    const label = readSources(this.#op, this.labelName, block.label ?? []);
    const sources = [...data, ...label];
    countRows(this.#op, sources);
    const descsOf = (list: readonly ArraySource[]) => list.map(({ desc }) => desc);
    if (!this.#descs) this.declare(descsOf(data), descsOf(label));
    this.#checkLikeDescs(descsOf(sources));

    const views = sources.map(({ array }) => rowViewOf(array));
    this.#noRows ??= noRowsLike(views);
    if (block.isFiller) this.#rows.addFiller(views);
    else if (block.index && block.isCarried) this.#rows.addCarried({ views, index: block.index });
    else if (block.index) this.#rows.addOwn({ views, index: block.index });
    else this.#rows.deal(views);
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
