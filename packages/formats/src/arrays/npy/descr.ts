// NumPy's descriptions of types, such as "<f4" or [("x", "<f4"), ("name", "<U8")].
import { type DType, describe, dtypeInfo, dtypes, isNumeric, type Kind } from "@ndkit/primitives";
import { type Dims, MAX_AXES, rowMajorStrides, sizeOf } from "@ndkit/shape";
import type { Literal } from "./literal.ts";

/** NumPy's own limit on an item or a record. */
const MAX_RECORD_BYTES = 2 ** 31 - 1;

export interface ItemType {
  readonly descr: string;
  /** NumPy's letter: `U` is UTF-32, `S` is bytes padded with zeros, `V` is raw bytes and `O` is a pickle. */
  readonly letter: string;
  readonly dtype: DType | undefined;
  readonly bytes: number;
  readonly isBigEndian: boolean;
}

/** The items of one type in each record. A plain array has records of one item. */
export interface Field {
  /** The names that lead to it through nested records. */
  readonly path: readonly string[];
  readonly type: ItemType;
  /** Where its first item is in the record, and the steps from there along each of its own axes, in bytes. */
  readonly offset: number;
  readonly strides: readonly number[];
  readonly shape: Dims;
}

export interface RecordType {
  readonly bytes: number;
  readonly fields: readonly Field[];
}

const letters: Partial<Record<Kind, string>> = {
  bool: "b",
  signed: "i",
  unsigned: "u",
  float: "f",
  complex: "c",
};

/** The code of a dtype without its byte order, such as "f4". NumPy has no bfloat16. */
function codeOf(dtype: DType): string | undefined {
  const { kind, itemSize } = dtypeInfo[dtype];
  return isNumeric(dtype) && dtype !== "bfloat16" ? `${letters[kind]}${itemSize}` : undefined;
}

/** The little-endian description of each numeric dtype that NumPy has. */
export function numericDescrs(): Map<string, DType> {
  const known = dtypes.filter((dtype) => codeOf(dtype) !== undefined);
  return new Map(
    known.map((dtype) => [`${dtypeInfo[dtype].itemSize === 1 ? "|" : "<"}${codeOf(dtype)}`, dtype]),
  );
}

/** NumPy never writes these, or the dtypes' names, but it reads them from other writers. */
const shorthands: Record<string, string> = {
  "?": "b1",
  b: "i1",
  B: "u1",
  h: "i2",
  H: "u2",
  i: "i4",
  I: "u4",
  q: "i8",
  Q: "u8",
  e: "f2",
  f: "f4",
  d: "f8",
  F: "c8",
  D: "c16",
};

function parseItemType(descr: string): ItemType | undefined {
  const spelling = descr.replace(/^[<>|=]/, "");
  const named = dtypes.find((dtype) => dtype === spelling);
  const code = Object.hasOwn(shorthands, spelling)
    ? shorthands[spelling]
    : ((named && codeOf(named)) ?? spelling);
  const match = /^(?:([biufcSUV])(\d+)|([Mm])8(?:\[\w+])?|O\d*)$/.exec(code);
  if (match === null) return undefined;
  const [, letter = match[3] ?? "O", digits = "8"] = match;
  const bytes = Number(digits) * (letter === "U" ? 4 : 1);
  // Dates and durations are counts of their unit.
  const others: Record<string, DType> = { U: "string", S: "bytes", V: "bytes", M: "int64", m: "int64" };
  const dtype = others[letter] ?? dtypes.find((one) => codeOf(one) === code);
  return { descr, letter, dtype, bytes, isBigEndian: descr.startsWith(">") };
}

/** NumPy stores the bfloat16 of JAX and ml_dtypes as raw pairs of bytes. Only the caller can know that they are. */
export function withBfloat16({ bytes, fields }: RecordType): RecordType {
  const retyped = (type: ItemType): ItemType =>
    type.letter === "V" && type.bytes === 2 ? { ...type, dtype: "bfloat16" } : type;
  return { bytes, fields: fields.map((field) => ({ ...field, type: retyped(field.type) })) };
}

export function isShape(value: Literal | undefined): value is number[] {
  return Array.isArray(value) && value.every((length) => Number.isInteger(length) && (length as number) >= 0);
}

/** @param fail Makes the error for a description that breaks the rules. */
export function parseDescr(descr: Literal | undefined, fail: (problem: string) => Error): RecordType {
  function repeated({ bytes, fields }: RecordType, lengths: Literal): RecordType {
    const shape = Array.isArray(lengths) ? lengths : [lengths];
    if (!isShape(shape) || fields.some((field) => shape.length + field.shape.length > MAX_AXES)) {
      throw fail(`expected a field's shape of up to ${MAX_AXES} axes, found ${describe(lengths)}`);
    }
    const strides = rowMajorStrides(shape).map((stride) => stride * bytes);
    return {
      bytes: bytes * sizeOf(shape),
      fields: fields.map((field) => ({
        ...field,
        shape: [...shape, ...field.shape],
        strides: [...strides, ...field.strides],
      })),
    };
  }

  function structure(entries: Literal[]): RecordType {
    const fields: Field[] = [];
    let bytes = 0;
    for (const entry of entries) {
      const [title, inner, lengths = []] = Array.isArray(entry) && entry.length <= 3 ? entry : [];
      // A field may have a title in front of its name.
      const name = Array.isArray(title) ? title[1] : title;
      if (typeof name !== "string") throw fail(`expected a field's name and type, found ${describe(entry)}`);
      const part = repeated(parse(inner), lengths);
      for (const field of part.fields) {
        const isPadding = name === "" && field.path.length === 0 && field.type.letter === "V";
        if (!isPadding) fields.push({ ...field, path: [name, ...field.path], offset: bytes + field.offset });
      }
      bytes += part.bytes;
    }
    return { bytes, fields };
  }

  function single(text: Literal | undefined): RecordType {
    const type = typeof text === "string" ? parseItemType(text) : undefined;
    if (type === undefined) throw fail(`expected a NumPy type such as "<f4", found ${describe(text)}`);
    return { bytes: type.bytes, fields: [{ path: [], type, offset: 0, strides: [], shape: [] }] };
  }

  function parse(part: Literal | undefined): RecordType {
    let record: RecordType;
    if (!Array.isArray(part)) record = single(part);
    else if (part.length === 2 && (isShape(part[1]) || typeof part[1] === "number")) {
      record = repeated(parse(part[0]), part[1]);
    } else record = structure(part);
    if (record.bytes <= MAX_RECORD_BYTES) return record;
    throw fail(`expected records of at most ${MAX_RECORD_BYTES} bytes, found ${record.bytes}`);
  }

  return parse(descr);
}
