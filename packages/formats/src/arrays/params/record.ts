// The head of one array in an MXNet file. Its first four bytes say which of four layouts it has.
import { mxnetDTypes, type NumericDType } from "@ndkit/primitives";
import { allAxes, type Dims, formatShape, MAX_AXES } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";

/** The oldest layout has no such number, and starts with the rank instead. */
const V1 = 0xf993fac8;
/** Adds the kind of storage. */
export const V2 = 0xf993fac9;
/** Follows NumPy, where rank 0 is a scalar. Before, it meant that there is no array. */
export const V3 = 0xf993faca;
const UNKNOWN = -1;

/** In the order of their codes, which are also how many index arrays each has. */
const storages = ["dense", "row-sparse", "csr"] as const;

/** A run of items in the file. */
interface Block {
  readonly dtype: NumericDType;
  readonly shape: Dims;
}

export interface RecordHead extends Block {
  /** Where the record starts. */
  readonly position: number;
  readonly storage: (typeof storages)[number];
  /** What follows the head: the values, and then the index arrays of a sparse one. */
  readonly blocks: readonly Block[];
}

async function readInt32(reader: ByteReader, what: string): Promise<number> {
  return (await reader.readFields(4, what)).getInt32(0, true);
}

async function readDType(reader: ByteReader): Promise<NumericDType> {
  const code = await readInt32(reader, "a type code");
  if (code >= 0 && code < mxnetDTypes.length) return mxnetDTypes[code];
  throw reader.error(
    `expected a type code from 0 to ${mxnetDTypes.length - 1}, found ${code}`,
    reader.position - 4,
  );
}

/** Undefined if the rank or a length is given as unknown. */
async function readShape(reader: ByteReader): Promise<Dims | undefined> {
  const start = reader.position;
  const rank = await readInt32(reader, "a rank");
  if (rank === UNKNOWN) return undefined;
  if (rank < 0 || rank > MAX_AXES)
    throw reader.error(`expected a rank of at most ${MAX_AXES}, found ${rank}`, start);
  const lengths = await reader.readFields(8 * rank, `the lengths of ${rank} axes`);
  const shape = allAxes(rank).map((axis) => Number(lengths.getBigInt64(8 * axis, true)));
  if (shape.some((length) => length < UNKNOWN)) {
    throw reader.error(`expected a shape of whole numbers, found ${formatShape(shape)}`, start);
  }
  return shape.includes(UNKNOWN) ? undefined : shape;
}

async function readKnownShape(reader: ByteReader, what: string): Promise<Dims> {
  const start = reader.position;
  const shape = await readShape(reader);
  if (shape !== undefined) return shape;
  throw reader.error(`expected the shape of ${what}, found an unknown one`, start);
}

async function readOldestShape(reader: ByteReader, rank: number): Promise<Dims> {
  if (rank > MAX_AXES) {
    const found = `0x${rank.toString(16)}`;
    throw reader.error(
      `expected an array's version, or a rank of at most ${MAX_AXES}, found ${found}`,
      reader.position - 4,
    );
  }
  const lengths = await reader.readFields(4 * rank, `the lengths of ${rank} axes`);
  return allAxes(rank).map((axis) => lengths.getUint32(4 * axis, true));
}

/** Reads up to the first item. Gives undefined for a record that stands for no array, and so ends early. */
export async function readRecordHead(reader: ByteReader): Promise<RecordHead | undefined> {
  const position = reader.position;
  const version = (await readInt32(reader, "an array's version")) >>> 0;
  const code = version === V2 || version === V3 ? await readInt32(reader, "a storage type") : 0;
  const storage = storages[code];
  if (storage === undefined || (version === V3 && storage !== "dense")) {
    throw reader.error(
      `expected a storage type of ${version === V3 ? "0" : "0, 1 or 2"}, found ${code}`,
      position + 4,
    );
  }
  const storedShape = storage === "dense" ? undefined : await readKnownShape(reader, "the stored values");
  const shape =
    version >= V1 && version <= V3 ? await readShape(reader) : await readOldestShape(reader, version);
  if (shape === undefined || (shape.length === 0 && version !== V3)) return undefined;

  await reader.skip(8, "a device");
  const dtype = await readDType(reader);
  const blocks: Block[] = [{ dtype, shape: storedShape ?? shape }];
  for (let index = 0; index < code; index++) {
    blocks.push({ dtype: await readDType(reader), shape: await readKnownShape(reader, "an index array") });
  }
  return { position, storage, dtype, shape, blocks };
}
