import { asarray, NDArray, type Operand } from "@ndkit/ndarray";
import { ArgumentError, checkInteger, checkOptions, describe } from "@ndkit/primitives";
import { DataDesc } from "@ndkit/shape";

/** A batch's arrays, one for each source. */
export type Arrays = readonly NDArray[];

export interface DataBatchOptions<Data extends Arrays = Arrays, Label extends Arrays = Arrays> {
  readonly data: Data;
  readonly label?: Label;
  readonly index?: Operand;
  readonly pad?: number;
  /** A name for each data array and then each label, for `get`. The default is the descriptors' names. */
  readonly names?: readonly string[];
  readonly bucketKey?: unknown;
  readonly provideDataDesc?: readonly DataDesc[] | null;
  readonly provideLabelDesc?: readonly DataDesc[] | null;
}

const OP = "DataBatch";
const OPTIONS = [
  "data",
  "label",
  "index",
  "pad",
  "names",
  "bucketKey",
  "provideDataDesc",
  "provideLabelDesc",
];

function checkArrays(name: string, arrays: unknown): readonly NDArray[] {
  if (Array.isArray(arrays) && arrays.every((array) => array instanceof NDArray)) return [...arrays];
  throw new ArgumentError(`${OP}: ${name} must be a list of NDArrays, received ${describe(arrays)}`);
}

function checkDescs(name: string, descs: unknown, count: number): readonly DataDesc[] | null {
  if (descs === undefined || descs === null) return null;
  if (Array.isArray(descs) && descs.length === count && descs.every((desc) => desc instanceof DataDesc)) {
    return [...descs];
  }
  throw new ArgumentError(
    `${OP}: ${name} must list ${count} DataDescs, one for each array, received ${describe(descs)}`,
  );
}

/** Some rows of each data and label source. */
export class DataBatch<Data extends Arrays = Arrays, Label extends Arrays = Arrays> implements Disposable {
  /** One array for each data source. */
  readonly data: Data;
  /** One array for each label source. */
  readonly label: Label;
  /** The source row of each row in the batch. It is empty if none were given. */
  readonly index: NDArray<"int32">;
  /** How many rows at the end are filler, to be left out of predictions and metrics. */
  readonly pad: number;
  /** Which group the batch is from, where rows are grouped by length. Otherwise null. */
  readonly bucketKey: unknown;
  readonly provideDataDesc: readonly DataDesc[] | null;
  readonly provideLabelDesc: readonly DataDesc[] | null;
  readonly #names: readonly (string | undefined)[];

  constructor(options: DataBatchOptions<Data, Label>) {
    checkOptions(OP, options, OPTIONS);
    this.data = checkArrays("data", options?.data) as Data;
    this.label = checkArrays("label", options.label ?? []) as Label;
    this.index = asarray(options.index ?? [], { dtype: "int32" });
    this.pad = checkInteger(OP, "pad", options.pad ?? 0, 0);
    this.bucketKey = options.bucketKey ?? null;
    this.provideDataDesc = checkDescs("provideDataDesc", options.provideDataDesc, this.data.length);
    this.provideLabelDesc = checkDescs("provideLabelDesc", options.provideLabelDesc, this.label.length);
    const names = options.names ?? [
      ...this.data.map((_, i) => this.provideDataDesc?.[i].name),
      ...this.label.map((_, i) => this.provideLabelDesc?.[i].name),
    ];
    const count = this.data.length + this.label.length;
    if (!Array.isArray(names) || names.length !== count) {
      throw new ArgumentError(
        `${OP}: names must list ${count} names, one for each array, received ${describe(names)}`,
      );
    }
    this.#names = [...names];
  }

  static builder(): DataBatchBuilder {
    return new DataBatchBuilder();
  }

  /**
   * The data or label array with this name.
   *
   * @throws {@link ArgumentError} unless exactly one has it.
   */
  get(name: string): NDArray {
    const matches = [...this.data, ...this.label].filter((_, i) => this.#names[i] === name);
    if (matches.length === 1) return matches[0];
    throw new ArgumentError(
      `get: expected one array named ${describe(name)}, but the batch has ${describe(this.#names)}`,
    );
  }

  /** Disposes of the batch's arrays, which is never required. A `using` declaration calls it. */
  dispose(): void {
    for (const array of [...this.data, ...this.label, this.index]) array.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Collects the parts of a {@link DataBatch}. Every method but `build` changes the builder and returns it. */
export class DataBatchBuilder {
  #options: Partial<DataBatchOptions> = {};

  setData(data: readonly NDArray[]): this {
    return this.#set({ data });
  }

  setLabel(label: readonly NDArray[]): this {
    return this.#set({ label });
  }

  setIndex(index: Operand): this {
    return this.#set({ index });
  }

  setPad(pad: number): this {
    return this.#set({ pad });
  }

  setBucketKey(bucketKey: unknown): this {
    return this.#set({ bucketKey });
  }

  provideDataDesc(provideDataDesc: readonly DataDesc[]): this {
    return this.#set({ provideDataDesc });
  }

  provideLabelDesc(provideLabelDesc: readonly DataDesc[]): this {
    return this.#set({ provideLabelDesc });
  }

  /** @throws {@link ArgumentError} unless `setData` has been called. */
  build(): DataBatch {
    return new DataBatch(this.#options as DataBatchOptions);
  }

  #set(options: Partial<DataBatchOptions>): this {
    this.#options = { ...this.#options, ...options };
    return this;
  }
}
