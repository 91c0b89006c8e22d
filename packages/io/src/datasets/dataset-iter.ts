// Batches of examples that a function makes one at a time, after PyTorch's map-style Dataset and its DataLoader.
import { NDArray } from "@ndkit/ndarray";
import { checkArity, checkInteger, checkOptions, LimitError } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { defaultRng, type Generator, type Seed } from "@ndkit/random";
import { DataDesc, type Unknown } from "@ndkit/shape";
import { AsyncDataIter } from "../base/async-data-iter.ts";
import type { Arrays } from "../base/data-batch.ts";
import { checkName } from "../base/sources.ts";
import type { LastBatchHandle } from "../epochs/last-batch.ts";
import type { PartOptions } from "../epochs/parts.ts";
import { type BatchRows, RowCursor } from "../epochs/row-cursor.ts";
import { type NDArrayIterJSON, PREPARE_RESUME, readCounts } from "../epochs/saved-place.ts";
import { NoSuchElementError } from "../errors.ts";
import { asDecodeError, checkForm, makeExample } from "../examples/making.ts";
import { mapAhead } from "../examples/map-ahead.ts";
import { DatasetBatch, type ExampleFields } from "./dataset-batch.ts";
import {
  checkFillers,
  type FieldsExample,
  type Filler,
  type Fillers,
  readFields,
  stackFields,
} from "./fields.ts";

/** What a {@link DatasetIter}'s `get` receives after the index. */
export interface ExampleContext {
  /** This example's own generator. Its draws depend on the seed, the epoch and the index, and on nothing else. */
  readonly rng: Generator;
  /** The epoch's number, from 0. */
  readonly epoch: number;
}

/** The options of {@link DatasetIter}. */
export interface DatasetIterOptions<Fields = Unknown> extends PartOptions {
  /** The number of examples, in all parts together. */
  readonly length: number;
  /** Makes one example. All need the fields, the dtypes and, unless `padWith` names them, the shapes of the first. */
  readonly get: (index: number, context: ExampleContext) => Fields | PromiseLike<Fields>;
  /** The default is 1. */
  readonly batchSize?: number;
  /** How many calls of an asynchronous `get` may be at work at once. The default is 1. */
  readonly concurrency?: number;
  /** Whether each epoch has a new random order. */
  readonly shuffle?: boolean;
  /** Makes the shuffling and each `rng` repeatable. The epochs follow `defaultRng(seed)`'s permutations. */
  readonly seed?: Seed;
  /** What becomes of the examples that do not fill a batch. The default is `keep`. */
  readonly lastBatchHandle?: LastBatchHandle;
  /** For each field whose lengths vary, the value that fills it out to the longest in its batch. */
  readonly padWith?: { readonly [Name in keyof NoInfer<Fields>]?: Filler };
  /** The field that goes in a batch's `label`, if there is one. The others go in `data`. The default is `label`. */
  readonly labelName?: string;
}

/** What `JSON.stringify` writes for a DatasetIter. */
export interface DatasetIterJSON extends NDArrayIterJSON {
  /** The 32-bit words of the seed, from which each example's generator comes. */
  readonly entropy: readonly number[];
}

interface Made {
  readonly index: number;
  readonly example: FieldsExample;
}

const OP = "DatasetIter";
const OPTIONS = [
  "length",
  "get",
  "batchSize",
  "concurrency",
  "shuffle",
  "seed",
  "lastBatchHandle",
  "padWith",
  "labelName",
  "numParts",
  "partIndex",
];
/** A batch's index is int32. */
const MAX_LENGTH = 2 ** 31 - 1;

const failureOf = (index: number) => () => `${OP}: example ${index} cannot be made`;

function* indicesOf(batches: Iterable<BatchRows>): Iterable<number> {
  for (const { rows } of batches) yield* Array.from(rows.storage.read("int32"));
}

/**
 * Batches of the examples that `get` makes, stacked along a new first axis. Each `for await…of` loop is one epoch.
 * The batches do not depend on `concurrency`.
 *
 * @throws {@link DecodeError} on reaching an example that `get` fails on, or gives other fields or shapes for.
 * @example
 * import { DatasetIter } from "@ndkit/io";
 * const sentences = [[4, 9, 2], [7]];
 * const batches = new DatasetIter({
 *   length: sentences.length,
 *   get: (i) => ({ tokens: Int32Array.from(sentences[i]), label: i }),
 *   batchSize: 2,
 *   padWith: { tokens: 0 },
 * });
 * (await batches.next()).fields.tokens.toArray(); // => [[4, 9, 2], [7, 0, 0]]
 */
export class DatasetIter<Fields extends ExampleFields<Fields> = Unknown> extends AsyncDataIter<
  Arrays,
  Arrays,
  DatasetBatch<Fields>
> {
  readonly batchSize: number;
  override readonly lastBatchHandle: LastBatchHandle;
  /** The examples in this part, counting any that are discarded. */
  readonly numData: number;
  readonly #get: DatasetIterOptions<Fields>["get"];
  readonly #concurrency: number;
  readonly #fillers: Fillers;
  readonly #labelName: string;
  readonly #cursor: RowCursor;
  #entropy: readonly number[];
  /** The first example seen, which gives the descriptors, and the form that all must have. */
  #first: FieldsExample | undefined;
  /** The rest of the epoch's examples, from the batch after `#ready`. */
  #examples: AsyncGenerator<Made, void> | undefined;
  #ready: { batch: DatasetBatch<Fields>; rows: BatchRows } | undefined;
  /** Settles once no call of `get` is at work for examples that were given up. */
  #stopped: Promise<unknown> | undefined;

  /** Checks the options. `get` is not called until `open()` or the first batch. */
  constructor(options: DatasetIterOptions<Fields>) {
    checkArity(OP, arguments, 1);
    super();
    checkOptions(OP, options, OPTIONS);
    const length = checkInteger(OP, "length", options?.length, 0);
    if (length > MAX_LENGTH) throw new LimitError(`${OP}: length may be ${MAX_LENGTH}, received ${length}`);
    this.#get = options.get;
    checkFunction(OP, this.#get, "get");
    this.#concurrency = checkInteger(OP, "concurrency", options.concurrency ?? 1, 1);
    this.#fillers = checkFillers(OP, options.padWith);
    this.#labelName = checkName(OP, options.labelName ?? "label");
    this.#cursor = new RowCursor(OP, length, options);
    this.#entropy = defaultRng(options.seed).toJSON().entropy;
    this.batchSize = this.#cursor.settings.batchSize;
    this.lastBatchHandle = this.#cursor.settings.lastBatchHandle;
    this.numData = this.#cursor.run.count;
  }

  /** The number of the epoch that the cursor is in, from 0. */
  get epoch(): number {
    return this.#cursor.epoch;
  }

  override get isRepeatable(): boolean {
    return this.#cursor.isRepeatable;
  }

  /** Describes a full batch of each data field, by the first example. It is known after {@link open}. */
  get provideDataDesc(): readonly DataDesc[] {
    return this.#descs("provideDataDesc").filter(({ name }) => name !== this.#labelName);
  }

  /** As {@link provideDataDesc}, for the label. */
  get provideLabelDesc(): readonly DataDesc[] {
    return this.#descs("provideLabelDesc").filter(({ name }) => name === this.#labelName);
  }

  /** As `reset`, but drops any examples that `roll_over` holds, and what is left of a resumed epoch. */
  hardReset(): Promise<void> {
    checkArity("hardReset", arguments, 0);
    return this.inTurn(() => {
      this.setCurrent(undefined);
      return this.#move(() => this.#cursor.hardReset());
    });
  }

  /** The place after the batch last returned, for {@link resume}. It holds no data. */
  toJSON(): DatasetIterJSON {
    return { ...this.#cursor.save(), entropy: [...this.#entropy] };
  }

  /**
   * Goes to a place that {@link toJSON} gave, from which the batches, each `rng` and all later epochs are those of
   * the iterator that saved it. The next loop finishes that epoch, unless it had reported its end.
   *
   * @throws {@link ArgumentError} if the place is malformed, or is from an iterator with other settings, and
   * {@link OutOfStepError} while an earlier call has yet to settle.
   */
  resume(json: DatasetIterJSON): this {
    checkArity("resume", arguments, 1);
    this[PREPARE_RESUME](json)();
    return this;
  }

  /** @internal */
  [PREPARE_RESUME](json: DatasetIterJSON): () => void {
    const op = "resume";
    this.checkIdle(op);
    const place = this.#cursor.read(op, json);
    const entropy = readCounts(op, "entropy", json.entropy, 0, 2 ** 32 - 1);
    return () => {
      this.#entropy = entropy;
      this.#cursor.restore(place);
      this.#stop();
      this.setCurrent(undefined);
    };
  }

  protected async prepare(): Promise<void> {
    const { settings, run } = this.#cursor;
    if (this.#first !== undefined || settings.rows === 0) return;
    this.#first = (await this.#make(run.count > 0 ? run.first : 0)).example;
  }

  protected async findBatch(): Promise<boolean> {
    if (this.#ready) return true;
    const rows = this.#cursor.peek();
    if (rows === undefined) return false;
    try {
      this.#ready = { batch: await this.#gather(rows), rows };
    } catch (error) {
      // The cursor has not moved, so the next call tries this batch again.
      await this.release();
      throw error;
    }
    return true;
  }

  protected takeBatch(): DatasetBatch<Fields> {
    const { batch, rows } = this.#ready as { batch: DatasetBatch<Fields>; rows: BatchRows };
    this.#cursor.advance(rows.plan);
    this.#ready = undefined;
    return batch;
  }

  protected beginEpoch(): Promise<void> {
    return this.#move(() => this.#cursor.reset());
  }

  protected async release(): Promise<void> {
    this.#stop();
    await this.#stopped;
  }

  /** A reset that stays in its epoch keeps the examples that are on their way. */
  async #move(reset: () => void): Promise<void> {
    const { epoch } = this;
    reset();
    if (this.epoch !== epoch) await this.release();
  }

  #stop(): void {
    if (this.#examples) this.#stopped = this.#examples.return();
    this.#examples = undefined;
    this.#ready = undefined;
  }

  async #gather({ rows, plan }: BatchRows): Promise<DatasetBatch<Fields>> {
    await this.#stopped;
    this.#examples ??= mapAhead(indicesOf(this.#cursor.upcoming()), this.#concurrency, (i) => this.#make(i));
    const examples: FieldsExample[] = [];
    while (examples.length < rows.size) {
      // Forms are compared here, in the epoch's order, so that the concurrency cannot change which is blamed.
      const { index, example } = (await this.#examples.next()).value as Made;
      this.#first ??= example;
      const { form } = this.#first;
      await asDecodeError(failureOf(index), () =>
        checkForm("get", example.form, form, "; if only a field's lengths vary, name it in padWith"),
      );
      examples.push(example);
    }
    await this.prepare();
    const fields = [...stackFields(examples, this.#first as FieldsExample, this.#fillers)];
    const data = fields.filter(([name]) => name !== this.#labelName);
    const label = fields.filter(([name]) => name === this.#labelName);
    return new DatasetBatch({
      data: data.map(([, array]) => array),
      label: label.map(([, array]) => array),
      index: new NDArray(rows),
      pad: plan.pad,
      names: [...data, ...label].map(([name]) => name),
    });
  }

  async #make(index: number): Promise<Made> {
    const [get, entropy, { epoch }] = [this.#get, this.#entropy, this];
    let rng: Generator | undefined;
    const context = {
      epoch,
      // Seeding costs more than many examples do. Trailing zeros do not change a seed, so without the 1, example 0
      // of epoch 0 would repeat the draws that shuffle. Saved places rely on this seed staying as it is.
      get rng() {
        rng ??= defaultRng([...entropy, epoch, index, 1]);
        return rng;
      },
    };
    const example = await asDecodeError(failureOf(index), () =>
      makeExample(
        () => get(index, context),
        (made) => readFields(made, this.#fillers),
      ),
    );
    return { index, example };
  }

  #descs(member: string): DataDesc[] {
    if (this.#first === undefined) {
      const why =
        this.#cursor.settings.rows === 0
          ? "there is no example to tell the shapes"
          : "await open() first, since an example tells the shapes";
      throw new NoSuchElementError(`${member}: ${why}`);
    }
    return Array.from(
      this.#first.arrays,
      ([name, { shape, dtype }]) => new DataDesc(name, [this.batchSize, ...shape], dtype),
    );
  }
}
