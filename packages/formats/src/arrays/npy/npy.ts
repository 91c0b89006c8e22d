// NumPy's .npy: a header, then the items of one array. Structured ones are read as an array for each field.
import { dtypeInfo, isNumeric } from "@ndkit/primitives";
import { formatShape, sizeOf } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";
import type { Chunks } from "../../bytes/streams.ts";
import type { Contents } from "../contents.ts";
import { bytesOfItems, readItems } from "../items.ts";
import { codeOf, type Outgoing } from "../outgoing.ts";
import { numericDescrs, withBfloat16 } from "./descr.ts";
import { isNpy, npyHeader, readNpyHeader } from "./header.ts";
import { readFields } from "./records.ts";
import { encodeTexts, widthOf } from "./texts.ts";

/** The most axes that NumPy allows. */
const MAX_NUMPY_AXES = 64;

/**
 * Reads one header and what follows it.
 *
 * @param name What a plain array is called. A field is called `prefix`, and then its own name.
 * @returns Whether the reader is now past the items. For headers alone, whether it is at another header.
 */
export async function readNpyArray(
  reader: ByteReader,
  contents: Contents,
  name: string,
  prefix: string,
): Promise<boolean> {
  const header = await readNpyHeader(reader);
  const { position, shape, isColumnMajor } = header;
  const { reads, dtype: requested } = contents.request;
  const record = requested === "bfloat16" ? withBfloat16(header.record) : header.record;
  if (shape.length > MAX_NUMPY_AXES) {
    throw reader.error(`expected at most ${MAX_NUMPY_AXES} axes, found ${shape.length}`, position);
  }

  // One field of objects makes a pickle of the whole array.
  if (record.fields.some(({ type }) => type.letter === "O")) {
    if (reads !== "headers") {
      throw reader.error(
        "expected numbers or text, found pickled Python objects, which can run code and are never loaded",
        position,
      );
    }
    contents.declare(reader, position, name, { dtype: undefined, shape, storedAs: "|O" });
    return false;
  }
  const isPlain = record.fields.length === 1 && record.fields[0].path.length === 0;
  if (!isPlain && reads === "one") {
    throw reader.error("expected one array, found a structured one; loadNamed reads its columns", position);
  }

  const wanted = record.fields.flatMap((field) => {
    const fieldName = isPlain ? name : prefix + field.path.join(".");
    const { dtype, descr } = field.type;
    const declared = { dtype, shape: [...shape, ...field.shape], storedAs: descr };
    return contents.declare(reader, position, fieldName, declared) ? [{ fieldName, field }] : [];
  });
  if (reads === "headers") {
    // Another array may follow, but a header is not worth reading through all the items for.
    if (!reader.canSeek) return false;
    await reader.seek(reader.position + sizeOf(shape) * record.bytes);
    return isNpy(reader);
  }

  const [first] = wanted.map(({ field }) => field);
  if (first === undefined) {
    await reader.skip(sizeOf(shape) * record.bytes, `${formatShape(shape)} items of ${record.bytes} bytes`);
  } else if (isPlain && first.shape.length === 0 && first.type.dtype && isNumeric(first.type.dtype)) {
    const stored = { dtype: first.type.dtype, shape, isBigEndian: first.type.isBigEndian, isColumnMajor };
    contents.arrays.set(name, await readItems(reader, stored, contents.placement));
  } else {
    const columns = await readFields(
      reader,
      header,
      wanted.map(({ field }) => field),
    );
    for (const [i, { fieldName }] of wanted.entries()) contents.arrays.set(fieldName, columns[i]);
  }
  return true;
}

export async function readNpy(reader: ByteReader, contents: Contents): Promise<void> {
  if (!(await readNpyArray(reader, contents, "0", ""))) return;
  // NumPy lets arrays be saved one after another to an open file.
  for (let index = 1; await isNpy(reader); index++) {
    if (contents.request.reads === "one") {
      throw reader.error("expected one array, found another after it; loadNamed reads them all");
    }
    if (!(await readNpyArray(reader, contents, String(index), `${index}.`))) return;
  }
  await reader.expectEnd();
}

/** A .npy file and its length in bytes. */
export function encodeNpy(op: string, array: Outgoing): { size: number; chunks: Chunks } {
  const { view } = array;
  const width = isNumeric(view.dtype) ? undefined : widthOf(op, array);
  let descr: string;
  let itemBytes: number;
  if (width === undefined)
    [descr, itemBytes] = [codeOf(op, "NumPy", numericDescrs(), array), dtypeInfo[view.dtype].itemSize];
  else if (view.dtype === "string") [descr, itemBytes] = [`<U${width}`, 4 * width];
  else [descr, itemBytes] = [`|S${width}`, width];

  const header = npyHeader(descr, view.shape);
  function* chunks() {
    yield header;
    yield* width === undefined ? bytesOfItems(view) : encodeTexts(view, width);
  }
  return { size: header.length + view.size * itemBytes, chunks: chunks() };
}

export function writeNpy(op: string, array: Outgoing): Chunks {
  return encodeNpy(op, array).chunks;
}
