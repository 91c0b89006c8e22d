import type { View } from "@ndkit/engine";
import type { NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkArity, checkFlag, checkOptions, type DType } from "@ndkit/primitives";
import type { Unknown } from "@ndkit/shape";
import type { CsrMatrix } from "@ndkit/sparse";
import { type ReadOptions, readOptionNames } from "../bytes/read-options.ts";
import type { ByteReader } from "../bytes/reader.ts";
import { type Siblings, siblingsOf } from "../bytes/siblings.ts";
import { type Source, withReader } from "../bytes/sources.ts";
import { isScipyMatrix } from "../sparse/scipy.ts";
import { type ArrayHeader, Contents, type Request } from "./contents.ts";
import { readGguf } from "./gguf/gguf.ts";
import { readIdx } from "./idx/idx.ts";
import {
  arrayOf,
  contextOf,
  type LoadOptions,
  loadOptionNames,
  namesOf,
  readLoadOptions,
} from "./load-options.ts";
import { readNpy } from "./npy/npy.ts";
import { readNpz } from "./npz.ts";
import { readParams } from "./params/params.ts";
import { type FileFormat, recognise, refuseKnownFormat } from "./recognise.ts";
import { readSafetensors } from "./safetensors/safetensors.ts";
import { readShards } from "./safetensors/shards.ts";

// Two tables, so that a bundle that only calls `load` leaves the other formats out.
const readersOfOne = { npy: readNpy, idx: readIdx };
const readers: Record<
  FileFormat,
  (reader: ByteReader, contents: Contents, siblings?: Siblings) => Promise<unknown>
> = {
  npy: readNpy,
  idx: readIdx,
  npz: readNpz,
  safetensors: (reader, contents) => readSafetensors(reader, contents),
  "safetensors index": readShards,
  params: readParams,
  gguf: readGguf,
};

/** Enough to hold the name of an archive's first member. */
const ZIP_START_BYTES = 512;

/** The options of {@link loadNamed}. */
export interface LoadNamedOptions<D extends DType = DType, Sparse extends boolean = false>
  extends LoadOptions<D> {
  /** Gives each sparse array of a .params file as a `CsrMatrix`. By default they are made dense. */
  readonly sparse?: Sparse;
  /** Reads only these arrays, and gives them in this order. Each must be in the file. */
  readonly names?: readonly string[];
}

/** What {@link loadHeader} finds. */
export interface FileHeader {
  /** As its first bytes show it. */
  readonly format: FileFormat;
  /** By the names that {@link loadNamed} gives. */
  readonly arrays: Map<string, ArrayHeader>;
  /** Only safetensors and GGUF have any. Numbers are given as text, and GGUF's lists are left to `loadGguf`. */
  readonly metadata: Record<string, string>;
}

function readAny(op: string, source: Source, request: Request, options: ReadOptions | undefined) {
  const context = contextOf(op, options);
  return withReader(op, source, context, async (reader) => {
    const format = await recognise(reader);
    const contents = new Contents(request);
    await readers[format](reader, contents, siblingsOf(op, source, context));
    contents.checkNoneMissing(reader.label);
    return { format, contents };
  });
}

/**
 * Reads a new row-major array from a .npy or IDX file, plain or gzipped. The content decides the format,
 * never the name. A stream is read to its end, or cancelled if there is an error.
 *
 * @throws {@link FileError} if the source cannot be read, {@link FormatError} if its bytes are wrong, and
 * `DTypeError` if it has another dtype than the option names, unless `convert` is set.
 * @example
 * import { load } from "@ndkit/formats";
 * (await load(new Uint8Array([0, 0, 8, 1, 0, 0, 0, 2, 7, 9]), { dtype: "uint8" })).toArray(); // => [7, 9]
 */
export async function load<D extends DType = Unknown>(
  source: Source,
  options?: LoadOptions<D>,
): Promise<NDArray<D>> {
  const op = "load";
  checkArity(op, arguments, 2);
  checkOptions(op, options, loadOptionNames);
  const contents = new Contents({ reads: "one", ...readLoadOptions(op, options) });
  return withReader(op, source, contextOf(op, options), async (reader) => {
    const format = await recognise(reader);
    if (format !== "npy" && format !== "idx") {
      if (format === "npz") await refuseKnownFormat(reader, ZIP_START_BYTES);
      throw reader.error(`expected one array, found a ${format} file of named ones; loadNamed reads those`);
    }
    await readersOfOne[format](reader, contents);
    const [view] = contents.arrays.values();
    return arrayOf(op, view, contents.request);
  });
}

/**
 * Reads the arrays of a .npz, .safetensors, GGUF or MXNet .params file, of the shards that a safetensors index lists,
 * or the columns of a structured .npy. Arrays that have no names are called "0", "1" and so on. Quantised tensors
 * become float32; `loadGguf` keeps them as they are.
 *
 * @throws as {@link load} does, and `ArgumentError` if one of `names` is not in the file.
 * @example
 * import { loadNamed, saveNamedToBytes } from "@ndkit/formats";
 * const bytes = await saveNamedToBytes({ w: [1, 2], b: [3] }, { format: "safetensors" });
 * (await loadNamed(bytes, { names: ["b"] })).get("b")?.toArray(); // => [3]
 */
export async function loadNamed<D extends DType = Unknown, Sparse extends boolean = false>(
  source: Source,
  options?: LoadNamedOptions<D, Sparse>,
): Promise<Map<string, NDArray<D> | (NoInfer<Sparse> extends false ? never : CsrMatrix)>> {
  const op = "loadNamed";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["names", "sparse", ...loadOptionNames]);
  const names = namesOf(op, options);
  const loading = readLoadOptions(op, options);
  const keepsSparse = checkFlag(op, "sparse", options?.sparse);
  if (keepsSparse && loading.isShared)
    throw new ArgumentError(`${op}: a sparse matrix cannot be shared, so pass sparse or shared, not both`);
  if (keepsSparse && loading.converts)
    throw new ArgumentError(`${op}: a sparse matrix is not converted, so pass sparse or convert, not both`);
  const { format, contents } = await readAny(
    op,
    source,
    { reads: "named", names, keepsSparse, ...loading },
    options,
  );
  if (keepsSparse && format === "npz" && isScipyMatrix(contents))
    throw new ArgumentError(
      `${op}: sparse is for .params, but this is one of SciPy's matrices; loadSparse reads those`,
    );
  const loaded = (name: string) =>
    contents.matrices.get(name) ?? arrayOf(op, contents.arrays.get(name) as View, contents.request);
  return new Map(Array.from(names ?? contents.headers.keys(), (name) => [name, loaded(name) as NDArray<D>]));
}

/**
 * Reads the names, dtypes and shapes of the arrays in a file of any format, without their items.
 *
 * @throws as {@link load} does.
 * @example
 * import { loadHeader, saveToBytes } from "@ndkit/formats";
 * const { format, arrays } = await loadHeader(await saveToBytes([[1, 2, 3]]));
 * format; // => "npy"
 * arrays.get("0"); // => { dtype: "float64", shape: [1, 3], storedAs: "<f8" }
 */
export async function loadHeader(source: Source, options?: ReadOptions): Promise<FileHeader> {
  const op = "loadHeader";
  checkArity(op, arguments, 2);
  checkOptions(op, options, readOptionNames);
  const { format, contents } = await readAny(op, source, { reads: "headers" }, options);
  return { format, arrays: contents.headers, metadata: contents.metadata };
}
