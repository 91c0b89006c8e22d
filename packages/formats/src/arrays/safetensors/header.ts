// The header of a safetensors file: its length in eight bytes, then JSON that gives each tensor's type,
// shape and range of the bytes that follow.
import { describe, dtypeInfo, LimitError, type NumericDType } from "@ndkit/primitives";
import { type Dims, sizeOf } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";
import { readUtf8 } from "../../bytes/strings.ts";
import { reasonOf } from "../../errors.ts";
import { MAX_HEADER_BYTES } from "../contents.ts";
import { inStoredOrder } from "../extents.ts";
import { describeArray } from "../items.ts";
import { isFloat8 } from "./float8.ts";

export const LENGTH_BYTES = 8;
export const METADATA_KEY = "__metadata__";
/** `JSON.parse` has no limits of its own, and a header of nothing but `{},` could exhaust the heap. */
const MAX_JSON_MARKS = 4_000_000;

export const dtypesByName = new Map<string, NumericDType>([
  ["BOOL", "bool"],
  ["I8", "int8"],
  ["U8", "uint8"],
  ["I16", "int16"],
  ["U16", "uint16"],
  ["I32", "int32"],
  ["U32", "uint32"],
  ["I64", "int64"],
  ["U64", "uint64"],
  ["F16", "float16"],
  ["BF16", "bfloat16"],
  ["F32", "float32"],
  ["F64", "float64"],
  ["C64", "complex64"],
]);

export interface Tensor {
  readonly name: string;
  readonly type: string;
  readonly shape: Dims;
  /** Counted from the end of the header. */
  readonly start: number;
  readonly end: number;
}

interface SafetensorsHeader {
  /** In the header's order. */
  readonly tensors: readonly Tensor[];
  readonly metadata: Record<string, string>;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const areCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);
/** As `describe`, which would trust an object's own "constructor". */
export const describeJson = (value: unknown) =>
  isObject(value)
    ? "an object"
    : describe(Array.isArray(value) ? value.map((item) => (isObject(item) ? {} : item)) : value, 1);

/** @throws {@link LimitError} if a header of this length, or this text, is too large to read. */
export function checkHeaderSize(place: string, length: number, json = ""): void {
  if (length > MAX_HEADER_BYTES) {
    throw new LimitError(
      `${place}: a safetensors header may have ${MAX_HEADER_BYTES} bytes, but this has ${length}`,
    );
  }
  const mark = /[{[:]/g;
  for (let marks = 1; mark.test(json); marks++) {
    if (marks <= MAX_JSON_MARKS) continue;
    throw new LimitError(`${place}: a safetensors header may have ${MAX_JSON_MARKS} keys, lists and objects`);
  }
}

/** @param json It begins with a brace. */
export function parseJson(
  reader: ByteReader,
  position: number,
  json: string,
  what: string,
): Record<string, unknown> {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw reader.error(`expected ${what} of JSON: ${reasonOf(cause)}`, position, cause);
  }
}

async function readJson(reader: ByteReader): Promise<Record<string, unknown>> {
  const length = Number((await reader.readFields(LENGTH_BYTES, "the header's length")).getBigUint64(0, true));
  checkHeaderSize(reader.place(0), length);
  const json = await readUtf8(reader, length, "the header");
  checkHeaderSize(reader.place(0), length, json);
  return parseJson(reader, LENGTH_BYTES, json, "a header");
}

function toTensor(name: string, entry: unknown, fail: (problem: string) => Error): Tensor {
  const {
    dtype: type,
    shape,
    data_offsets: offsets,
  } = isObject(entry) ? entry : ({} as Record<string, unknown>);
  const wrong = (expected: string, found: string) =>
    fail(`expected ${expected} for ${describe(name)}, found ${found}`);
  if (typeof type !== "string") throw wrong("a dtype", describeJson(type));
  if (!areCounts(shape)) throw wrong("a shape of whole numbers", describeJson(shape));
  if (!areCounts(offsets) || offsets.length !== 2 || offsets[0] > offsets[1]) {
    throw wrong("data_offsets of a start and an end", describeJson(offsets));
  }
  const [start, end] = offsets;
  const dtype = dtypesByName.get(type);
  // A type that is unknown here does not stop the other tensors from being read.
  const itemBytes = dtype ? dtypeInfo[dtype].itemSize : isFloat8(type) ? 1 : undefined;
  if (itemBytes !== undefined && sizeOf(shape) * itemBytes !== end - start) {
    const expected = `${sizeOf(shape) * itemBytes} bytes of ${describeArray(type, shape.slice(0, 64))}`;
    throw wrong(expected, `the ${end - start} of data_offsets ${describeJson(offsets)}`);
  }
  return { name, type, shape: shape.map((length) => length + 0), start, end };
}

export async function readSafetensorsHeader(reader: ByteReader): Promise<SafetensorsHeader> {
  const fail = (problem: string) => reader.error(problem, LENGTH_BYTES);
  const entries = await readJson(reader);

  const metadata = entries[METADATA_KEY] ?? {};
  if (!isObject(metadata)) throw fail(`expected an object for the metadata, found ${describeJson(metadata)}`);
  // The format allows only text here, but some writers put numbers, and the tensors are none the worse.
  for (const [key, value] of Object.entries(metadata)) {
    if (typeof value !== "object" || value === null) metadata[key] = String(value);
    else throw fail(`expected text for the metadata ${describe(key)}, found ${describeJson(value)}`);
  }

  const names = Object.keys(entries).filter((name) => name !== METADATA_KEY);
  const tensors = names.map((name) => toTensor(name, entries[name], fail));
  // With neither gaps nor overlaps, nothing can hide in a file, and it cannot load to more than its size.
  let covered = 0;
  for (const { name, start, end } of inStoredOrder(tensors)) {
    if (start !== covered) {
      throw fail(
        `expected ${describe(name)} to start at offset ${covered}, with no gap or overlap, found ${start}`,
      );
    }
    covered = end;
  }
  return { tensors, metadata: metadata as Record<string, string> };
}
