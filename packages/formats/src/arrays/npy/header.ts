// A .npy file begins with its magic, a version, a length, and a Python dictionary padded to that length.
import { describe, LimitError } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { describeStart } from "../../bytes/magic-numbers.ts";
import type { ByteReader } from "../../bytes/reader.ts";
import { fromCodePoints, readUtf8 } from "../../bytes/strings.ts";
import { NPY_MAGIC } from "../recognise.ts";
import { isShape, parseDescr, type RecordType } from "./descr.ts";
import { parseLiteral } from "./literal.ts";

/** Room for tens of thousands of fields. NumPy's own default is 10,000 bytes. */
const MAX_NPY_HEADER_BYTES = 2 ** 20;
const KEYS = ["descr", "fortran_order", "shape"];
const ALIGNMENT = 64;
/** NumPy leaves room for the first axis to reach this many digits, so that rows can be appended in place. */
const GROWTH_DIGITS = 21;

export interface NpyHeader {
  /** Where the dictionary starts. */
  readonly position: number;
  readonly record: RecordType;
  readonly shape: Dims;
  readonly isColumnMajor: boolean;
}

export async function isNpy(reader: ByteReader): Promise<boolean> {
  return fromCodePoints(await reader.peek(NPY_MAGIC.length)) === NPY_MAGIC;
}

export async function readNpyHeader(reader: ByteReader): Promise<NpyHeader> {
  const start = reader.position;
  if (!(await isNpy(reader))) {
    throw reader.error(`expected a .npy file, found ${describeStart(await reader.peek(8))}`);
  }
  const [major, minor] = (await reader.read(8, "the .npy version")).subarray(6);
  if (major < 1 || major > 3 || minor !== 0) {
    throw reader.error(`expected .npy version 1.0, 2.0 or 3.0, found ${major}.${minor}`, start + 6);
  }
  const field = await reader.readFields(major === 1 ? 2 : 4, "the header's length");
  const length = major === 1 ? field.getUint16(0, true) : field.getUint32(0, true);
  if (length > MAX_NPY_HEADER_BYTES) {
    throw new LimitError(
      `${reader.place(start + 8)}: a .npy header may have ${MAX_NPY_HEADER_BYTES} bytes, but this has ${length}`,
    );
  }

  const position = reader.position;
  const what = "the header";
  const text =
    major === 3 ? await readUtf8(reader, length, what) : fromCodePoints(await reader.read(length, what));
  const fail = (problem: string, index = 0) => reader.error(problem, position + index);
  const entries = parseLiteral(text, fail);
  if (!(entries instanceof Map) || entries.size !== KEYS.length || !KEYS.every((key) => entries.has(key))) {
    throw fail(`expected a header with the keys ${KEYS.join(", ")}, found ${describe(text.trim())}`);
  }
  const [descr, isColumnMajor, shape] = KEYS.map((key) => entries.get(key));
  if (typeof isColumnMajor !== "boolean") {
    throw fail(`expected True or False for fortran_order, found ${describe(isColumnMajor)}`);
  }
  if (!isShape(shape)) throw fail(`expected a shape of whole numbers, found ${describe(shape)}`);
  return { position, record: parseDescr(descr, fail), shape, isColumnMajor };
}

/** Version 1.0, byte for byte as NumPy writes it. With at most 32 axes and no fields, it always fits. */
export function npyHeader(descr: string, shape: Dims): Uint8Array {
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const dictionary = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${lengths}), }`;
  const spare = shape.length === 0 ? 0 : GROWTH_DIGITS - String(shape[0]).length;
  const start = NPY_MAGIC.length + 4;
  const unpadded = start + dictionary.length + spare + 1;
  const length = unpadded + ALIGNMENT - (unpadded % ALIGNMENT) - start;
  const text = `${NPY_MAGIC}${String.fromCharCode(1, 0, length % 256, length >> 8)}${dictionary.padEnd(length - 1)}\n`;
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
