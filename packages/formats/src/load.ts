import { asarray, type NDArray } from "@ndkit/ndarray";
import { checkDType, checkOptions, type DType } from "@ndkit/primitives";
import { type ArrayFormat, SIGNATURE_BYTES } from "./format.ts";
import { gunzip, isGzip } from "./gzip.ts";
import { idx } from "./idx.ts";
import { ByteReader } from "./reader.ts";
import { openSource, type Source } from "./sources.ts";

/** The first that matches reads the file. IDX has the weakest signature, so it belongs last. */
const formats: readonly ArrayFormat[] = [idx];

export interface LoadOptions {
  /** Converts the items as `asarray` does: floats round, and an integer dtype must hold every value. */
  readonly dtype?: DType;
}

async function recognise(reader: ByteReader): Promise<ArrayFormat> {
  const start = await reader.peek(SIGNATURE_BYTES);
  const format = formats.find(({ matches }) => matches(start));
  if (format !== undefined) return format;
  const known = formats.map(({ name }) => name).join(", ");
  const hex = Array.from(start, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  const found = start.length === 0 ? "an empty file" : `one that starts ${hex}`;
  throw reader.error(`expected a file in a known format (${known}), found ${found}`);
}

/**
 * Reads a new array from an IDX file, plain or gzipped. The content decides the format, never the name.
 * A stream is read to its end, or cancelled if there is an error.
 *
 * @throws {@link FileError} if the source cannot be read, and {@link FormatError} if its bytes are wrong.
 * @example
 * import { load } from "@ndkit/formats";
 * (await load(new Uint8Array([0, 0, 8, 1, 0, 0, 0, 2, 7, 9]))).toArray(); // => [7, 9]
 */
export async function load(source: Source, options?: LoadOptions): Promise<NDArray> {
  const op = "load";
  checkOptions(op, options, ["dtype"]);
  const dtype = options?.dtype === undefined ? undefined : checkDType(op, options.dtype);

  let reader = new ByteReader(await openSource(op, source));
  try {
    if (isGzip(await reader.peek(2))) reader = new ByteReader(gunzip(reader));
    const format = await recognise(reader);
    const array = await format.read(reader);
    // This is also what makes gzip reach its checksum.
    await reader.expectEnd();
    return asarray(array, { dtype });
  } finally {
    await reader.close();
  }
}
