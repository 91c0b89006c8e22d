// Batches from arrays in memory, after MXNet's NDArrayIter.
import { asarray, type NDArray, take } from "@ndkit/ndarray";
import { ArgumentError, checkFlag, checkInteger, checkOptions } from "@ndkit/primitives";
import { defaultRng, type Seed } from "@ndkit/random";
import type { DataDesc, Dims } from "@ndkit/shape";
import { DataBatch } from "./data-batch.ts";
import { NoSuchElementError } from "./errors.ts";
import { checkDiscard, checkLastBatchHandle, type LastBatchHandle } from "./last-batch.ts";
import { checkPart, type PartOptions, paceOf, runOf } from "./parts.ts";
import { RowCursor } from "./row-cursor.ts";
import {
  batchDesc,
  countRows,
  describedSource,
  namedSource,
  readSources,
  type Source,
  type Sources,
} from "./sources.ts";

export interface NDArrayIterOptions extends PartOptions {
  readonly data: Sources;
  readonly label?: Sources;
  /** The default is 1. */
  readonly batchSize?: number;
  /** Whether each epoch has a new random order, the same for every source. */
  readonly shuffle?: boolean;
  /** Makes the shuffling repeatable: the epochs follow `defaultRng(seed)`'s permutations. */
  readonly seed?: Seed;
  /** What becomes of the rows that do not fill a batch. The default is `keep`. */
  readonly lastBatchHandle?: LastBatchHandle;
  /** The name for data that has none. The default is `data`. */
  readonly dataName?: string;
  /** The name for labels that have none. The default is `label`. */
  readonly labelName?: string;
}

const OPTIONS = [
  "data",
  "label",
  "batchSize",
  "shuffle",
  "seed",
  "lastBatchHandle",
  "dataName",
  "labelName",
  "numParts",
  "partIndex",
];

function shapesByName(descs: readonly DataDesc[]): Map<string, Dims> {
  return new Map(descs.map(({ name, shape }) => [name, shape]));
}

/**
 * Cuts arrays into batches of rows. Each `for…of` loop is one epoch, and each batch is a copy.
 *
 * @throws if there is no data, if the sources differ in length, or if `discard` would leave no batch.
 * @example
 * import { NDArrayIter } from "@ndkit/io";
 * import { arange } from "@ndkit/ndarray";
 * const batches = new NDArrayIter({ data: arange(5), batchSize: 2 });
 * Array.from(batches, ({ data }) => data[0].toArray()); // => [[0, 1], [2, 3], [4]]
 */
export class NDArrayIter implements Iterable<DataBatch> {
  readonly batchSize: number;
  readonly lastBatchHandle: LastBatchHandle;
  /** The rows in each source, or in this part of it, counting any that are discarded. */
  readonly numData: number;
  /** The data sources and label sources together. */
  readonly numSource: number;
  /** Describes a full batch of each data source. */
  readonly provideDataDesc: readonly DataDesc[];
  /** Describes a full batch of each label source. */
  readonly provideLabelDesc: readonly DataDesc[];
  /** Null, since rows are not grouped by length. */
  readonly defaultBucketKey = null;

  readonly #data: readonly Source[];
  readonly #label: readonly Source[];
  readonly #cursor: RowCursor;
  #current: DataBatch | undefined;

  constructor(options: NDArrayIterOptions) {
    const op = "NDArrayIter";
    checkOptions(op, options, OPTIONS);
    this.#data = readSources(op, options?.dataName ?? "data", options?.data ?? []);
    if (this.#data.length === 0)
      throw new ArgumentError(`${op}: expected at least one data array, received none`);
    this.#label = readSources(op, options.labelName ?? "label", options.label ?? []);
    const rows = countRows(op, [...this.#data, ...this.#label]);
    const batchSize = checkInteger(op, "batchSize", options.batchSize ?? 1, 1);
    const handle = checkLastBatchHandle(op, options.lastBatchHandle ?? "keep");
    const part = checkPart(op, options);
    const { first, count } = runOf(rows, part);
    const pace = paceOf(rows, part.numParts, handle);
    checkDiscard(op, handle, batchSize, pace, part.numParts);
    const shuffle = checkFlag(op, "shuffle", options.shuffle);
    const rng = defaultRng(options.seed);

    this.batchSize = batchSize;
    this.lastBatchHandle = handle;
    this.numData = count;
    this.numSource = this.#data.length + this.#label.length;
    this.provideDataDesc = Object.freeze(this.#data.map((source) => batchDesc(source, batchSize)));
    this.provideLabelDesc = Object.freeze(this.#label.map((source) => batchDesc(source, batchSize)));
    this.#cursor = new RowCursor(batchSize, handle, pace, () =>
      shuffle
        ? rng.permutation(count).data.map((row: number) => first + row)
        : new Int32Array(count).map((_, row) => first + row),
    );
  }

  static builder(): NDArrayIterBuilder {
    return new NDArrayIterBuilder();
  }

  /** The shapes in {@link provideDataDesc}, by name. */
  get provideData(): Map<string, Dims> {
    return shapesByName(this.provideDataDesc);
  }

  /** The shapes in {@link provideLabelDesc}, by name. */
  get provideLabel(): Map<string, Dims> {
    return shapesByName(this.provideLabelDesc);
  }

  /** Whether this epoch has another batch. It consumes nothing. */
  hasNext(): boolean {
    return this.#cursor.hasNext();
  }

  /** @throws {@link NoSuchElementError} at the end of the epoch. */
  next(): DataBatch {
    const picked = this.#cursor.next();
    if (!picked) throw new NoSuchElementError("next: the epoch has no more batches; reset() begins another");
    const index = asarray(picked.rows);
    const cut = ({ array, axis }: Source) => take(array, index, { axis });
    this.#current = new DataBatch({
      data: this.#data.map(cut),
      label: this.#label.map(cut),
      index,
      pad: picked.pad,
      names: [...this.#data, ...this.#label].map(({ desc }) => desc.name),
    });
    return this.#current;
  }

  /** Begins the next epoch. It does nothing until this one has given a batch or reported its end. */
  reset(): void {
    this.#cursor.reset();
    this.#current = undefined;
  }

  /** As {@link reset}, but drops any rows that `roll_over` holds. */
  hardReset(): void {
    this.#cursor.hardReset();
    this.#current = undefined;
  }

  /** The data of the batch last returned in this epoch. */
  getData(): readonly NDArray[] {
    return this.#lastBatch("getData").data;
  }

  /** The labels of the batch last returned in this epoch. */
  getLabel(): readonly NDArray[] {
    return this.#lastBatch("getLabel").label;
  }

  /** How many rows at the end of the batch last returned are filler. */
  getPad(): number {
    return this.#lastBatch("getPad").pad;
  }

  /** The source row of each row in the batch last returned. */
  getIndex(): NDArray<"int32"> {
    return this.#lastBatch("getIndex").index;
  }

  /** Resets, then gives one epoch. All loops share the iterator's one cursor. */
  *[Symbol.iterator](): Generator<DataBatch, void, undefined> {
    this.reset();
    while (this.hasNext()) yield this.next();
  }

  #lastBatch(op: string): DataBatch {
    if (this.#current) return this.#current;
    throw new NoSuchElementError(`${op}: this epoch has given no batch yet; call next() first`);
  }
}

/**
 * Collects the parts of an {@link NDArrayIter} that does not shuffle. Every method but `build` changes the
 * builder and returns it.
 */
export class NDArrayIterBuilder {
  readonly #data: Source[] = [];
  readonly #label: Source[] = [];
  #batchSize: number | undefined;
  #lastBatchHandle: LastBatchHandle | undefined;

  addData(name: string, array: NDArray): this {
    this.#data.push(namedSource("addData", name, array));
    return this;
  }

  addLabel(name: string, array: NDArray): this {
    this.#label.push(namedSource("addLabel", name, array));
    return this;
  }

  /** The name, dtype and layout are reported from `desc`, and the shape from the array. Nothing is cast. */
  addDataWithDesc(desc: DataDesc, array: NDArray): this {
    this.#data.push(describedSource("addDataWithDesc", desc, array));
    return this;
  }

  /** As {@link addDataWithDesc}, for labels. */
  addLabelWithDesc(desc: DataDesc, array: NDArray): this {
    this.#label.push(describedSource("addLabelWithDesc", desc, array));
    return this;
  }

  setBatchSize(batchSize: number): this {
    this.#batchSize = checkInteger("setBatchSize", "batchSize", batchSize, 1);
    return this;
  }

  setLastBatchHandle(handle: LastBatchHandle): this {
    this.#lastBatchHandle = checkLastBatchHandle("setLastBatchHandle", handle);
    return this;
  }

  /** A new iterator, which later changes to the builder leave alone. It throws if there is no data. */
  build(): NDArrayIter {
    return new NDArrayIter({
      data: this.#data,
      label: this.#label,
      batchSize: this.#batchSize,
      lastBatchHandle: this.#lastBatchHandle,
    });
  }
}
