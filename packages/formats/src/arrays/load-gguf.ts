import type { View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { checkArity, checkOptions, type DType } from "@ndkit/primitives";
import { QuantizedMatrix } from "@ndkit/quantized";
import type { Unknown } from "@ndkit/shape";
import { siblingsOf } from "../bytes/siblings.ts";
import { type Source, withReader } from "../bytes/sources.ts";
import { type ArrayHeader, Contents } from "./contents.ts";
import { readGguf } from "./gguf/gguf.ts";
import { blockFormatOf } from "./gguf/tensor-types.ts";
import { type GgufValue, toRecord } from "./gguf/values.ts";
import { contextOf, type LoadOptions, loadOptionNames, namesOf, readLoadOptions } from "./load-options.ts";
import { recognise } from "./recognise.ts";

/** The options of {@link loadGguf}. Its `dtype` and `convert` leave the quantised tensors alone. */
export interface LoadGgufOptions<D extends DType = DType> extends LoadOptions<D> {
  /** Reads only these tensors, and gives them in this order. Each must be in the file. */
  readonly names?: readonly string[];
}

/** What {@link loadGguf} finds. */
export interface GgufFile<D extends DType = Unknown> {
  /** By key, such as `"general.architecture"`. A long list, such as a vocabulary, is decoded when it is first read. */
  readonly metadata: Record<string, GgufValue>;
  /** By name. A weight is `[out, in]`, as `linear` takes it. */
  readonly tensors: Map<string, NDArray<D> | QuantizedMatrix>;
}

/**
 * Reads a GGUF file, the format of llama.cpp. A tensor in a block format stays so, as a `QuantizedMatrix`, whose rows
 * are all its axes but the last. The first part of a split model, by its path or URL, gives the whole model.
 *
 * @throws as {@link loadNamed} does.
 * @example
 * import { loadGguf } from "@ndkit/formats";
 * const header = "R0dVRgMAAAABAAAAAAAAAAEAAAAAAAAAAQAAAAAAAABuAAAAAAcBAAAAAAAAAHcBAAAAAgAAAAAAAAAYAAAAAAAAAAAAAAAA";
 * const { metadata, tensors } = await loadGguf(`data:;base64,${header}${"A".repeat(32)}AwQ=`);
 * metadata; // => { n: 7 }
 * tensors.get("w")?.shape; // => [2]
 */
export async function loadGguf<D extends DType = Unknown>(
  source: Source,
  options?: LoadGgufOptions<D>,
): Promise<GgufFile<D>> {
  const op = "loadGguf";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["names", ...loadOptionNames]);
  const names = namesOf(op, options);
  const contents = new Contents({
    reads: "named",
    names,
    keepsBlocks: true,
    ...readLoadOptions(op, options),
  });
  const context = contextOf(op, options);
  const metadata = await withReader(op, source, context, async (reader) => {
    const format = await recognise(reader, "gguf");
    if (format !== "gguf") throw reader.error(`expected GGUF, found a ${format} file; loadNamed reads those`);
    return readGguf(reader, contents, siblingsOf(op, source, context));
  });
  function loaded(name: string) {
    const array = new NDArray(contents.arrays.get(name) as View) as NDArray<D>;
    const format = blockFormatOf((contents.headers.get(name) as ArrayHeader).storedAs);
    return format ? new QuantizedMatrix(array, { format }) : array;
  }
  const tensors = new Map(Array.from(names ?? contents.headers.keys(), (name) => [name, loaded(name)]));
  return { metadata: toRecord(metadata), tensors };
}
