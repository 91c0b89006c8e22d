// The header of a GGUF file: a version, the metadata, and then each tensor's name, lengths, type and offset.
// @huggingface/gguf reads this too, but only by a URL or a path that it opens itself, so not from bytes, a stream or
// gzip, and it decodes a whole vocabulary before it gives anything.
import { describe } from "@ndkit/primitives";
import { type Dims, formatShape, MAX_AXES } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";
import { MAX_ARRAYS, tooManyArrays } from "../contents.ts";
import { inStoredOrder } from "../extents.ts";
import { type Stored, storedBytes } from "../items.ts";
import { Cursor } from "./cursor.ts";
import { encodingOf, nameOfType } from "./tensor-types.ts";
import { type Metadata, readMetadata } from "./values.ts";

/** Both versions have the same layout, but version 3 may be big-endian. */
const VERSIONS = [2, 3];
const ALIGNMENT_KEY = "general.alignment";
const USUAL_ALIGNMENT = 32;

export interface Tensor {
  readonly name: string;
  /** Where the header describes it. */
  readonly position: number;
  readonly type: string;
  readonly shape: Dims;
  /** Undefined for a type that ndkit cannot decode. Its length is then unknown, and it counts as empty. */
  readonly stored: Stored | undefined;
  /** Counted from the end of the header's padding. */
  readonly start: number;
  readonly end: number;
}

export interface GgufHeader {
  readonly metadata: Metadata;
  readonly tensors: readonly Tensor[];
  /** The header and each tensor are padded to a multiple of this. */
  readonly alignment: number;
}

async function readVersion(cursor: Cursor): Promise<void> {
  const start = await cursor.take(8, "the version");
  // Nothing else says which byte order the file has.
  cursor.isLittleEndian = start.getUint16(4) !== 0;
  const version = start.getUint32(4, cursor.isLittleEndian);
  if (!VERSIONS.includes(version))
    throw cursor.reader.error(`expected GGUF version ${VERSIONS.join(" or ")}, found ${version}`, 4);
}

async function readTensor(cursor: Cursor, alignment: number): Promise<Tensor> {
  const { position, reader } = cursor;
  const name = await cursor.name("a tensor's name");
  const wrong = (expected: string, found: unknown) =>
    reader.error(`expected ${expected} for ${describe(name)}, found ${found}`, position);
  const ndim = await cursor.uint32("a tensor's number of axes");
  if (ndim > MAX_AXES) throw wrong(`at most ${MAX_AXES} axes`, ndim);
  // The file begins with the axis that varies fastest.
  const shape: number[] = [];
  while (shape.length < ndim) shape.unshift(await cursor.count("the length of an axis"));
  if (!shape.every(Number.isSafeInteger)) throw wrong("lengths below 2^53", formatShape(shape));
  const code = await cursor.uint32("a tensor's type");
  const start = await cursor.count("a tensor's offset");
  if (start % alignment !== 0) throw wrong(`an offset that is a multiple of ${alignment}`, start);

  const isBigEndian = !cursor.isLittleEndian;
  const encoding = encodingOf(nameOfType(code));
  const { items = 1 } = encoding?.packing ?? {};
  if ((shape.at(-1) ?? 1) % items !== 0) throw wrong(`rows of whole blocks of ${items}`, formatShape(shape));
  const isForeign = isBigEndian && items > 1;
  const type = `${isForeign ? "big-endian " : ""}${nameOfType(code)}`;
  const stored = encoding && !isForeign ? { ...encoding, shape, isBigEndian } : undefined;
  return { name, position, type, shape, stored, start, end: start + (stored ? storedBytes(stored) : 0) };
}

/** It leaves the reader at the header's padding, which a file without tensors may lack. */
export async function readGgufHeader(reader: ByteReader): Promise<GgufHeader> {
  const cursor = new Cursor(reader);
  await readVersion(cursor);
  const count = await cursor.count("the number of tensors");
  if (count > MAX_ARRAYS) throw tooManyArrays(reader.place(8));
  const metadata = await readMetadata(cursor, await cursor.count("the number of keys"));
  const alignment = metadata.get(ALIGNMENT_KEY) ?? USUAL_ALIGNMENT;
  if (typeof alignment !== "number" || !(alignment >= 1 && Number.isInteger(Math.log2(alignment)))) {
    throw reader.error(
      `expected a power of two for ${ALIGNMENT_KEY}, found ${describe(alignment)}`,
      cursor.position,
    );
  }
  const tensors: Tensor[] = [];
  while (tensors.length < count) tensors.push(await readTensor(cursor, alignment));
  await cursor.commit();

  // Without overlaps, a file cannot load to more than a few times its size.
  let covered = 0;
  for (const { name, position, start, end } of inStoredOrder(tensors)) {
    if (start < covered) {
      throw reader.error(
        `expected ${describe(name)} to start at offset ${covered} or later, found ${start}`,
        position,
      );
    }
    covered = end;
  }
  return { metadata, tensors, alignment };
}
