// The header that MXNet puts in front of an image (its IRHeader), little-endian: a count of labels as
// uint32, a lone label as float32, two ids as uint64, and then that many labels as float32.
import { asarray, type Operand } from "@ndkit/ndarray";
import {
  ArgumentError,
  checkArity,
  checkOptions,
  DTypeError,
  describe,
  PrecisionError,
} from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";
import { newBytes } from "../bytes/input.ts";
import { FormatError } from "../errors.ts";
import { bytesOfBody, type RecordBody } from "./body.ts";

const HEADER_BYTES = 24;

/** What {@link packImageRecord} puts in front of a body. */
export interface ImageRecordHeader {
  /** A number, or a list of at least one. The default is 0. */
  readonly label?: Operand;
  /** Usually the record's key. The default is 0. */
  readonly id?: number | bigint;
  /** A second id, for any use. The default is 0. */
  readonly id2?: number | bigint;
}

/** What {@link unpackImageRecord} gives. */
export interface ImageRecord {
  /** A list only if it was packed as one. */
  readonly label: number | Float32Array;
  /** Usually the record's key. */
  readonly id: bigint;
  /** A second id, which is usually 0. */
  readonly id2: bigint;
  /** Usually a JPEG or PNG file. It is a view of the record's bytes. */
  readonly body: Uint8Array;
}

function checkId(op: string, name: string, id: unknown = 0): bigint {
  const value = Number.isSafeInteger(id) ? BigInt(id as number) : id;
  if (typeof value === "bigint" && BigInt.asUintN(64, value) === value) return value;
  throw new ArgumentError(
    `${op}: ${name} must be a safe integer or a bigint, from 0 to 2^64 - 1, received ${describe(id)}`,
  );
}

/** A fraction is rounded, as any float is when stored. A whole number would become another class. */
function checkLabel(op: string, label: unknown): number {
  if (!["number", "bigint", "boolean"].includes(typeof label)) {
    throw new DTypeError(`${op}: a label must be a real number, received ${describe(label)}`);
  }
  const stored = Math.fround(Number(label));
  const isWhole = typeof label === "bigint" || Number.isInteger(label);
  if (!isWhole || (Number.isFinite(stored) && BigInt(stored) === BigInt(label as number))) return stored;
  throw new PrecisionError(
    `${op}: labels are stored as float32, in which ${describe(label)} would become ${stored}; id holds any integer exactly`,
  );
}

/**
 * A record that starts with MXNet's image header, as `mx.recordio.pack` makes it.
 *
 * @throws {@link PrecisionError} for a whole label that float32 cannot hold.
 * @example
 * import { packImageRecord } from "@ndkit/formats";
 * packImageRecord({ label: [1, 2], id: 7 }, Uint8Array.of(255)).length; // => 33
 */
export function packImageRecord(header: ImageRecordHeader, body: RecordBody): Uint8Array<ArrayBuffer> {
  const op = "packImageRecord";
  checkArity(op, arguments, 2);
  checkOptions(op, header, ["label", "id", "id2"]);
  const labels = asarray(header?.label ?? 0);
  if (labels.ndim > 1 || labels.size === 0) {
    throw new ShapeError(
      `${op}: label must be a number or a list of at least one, received shape ${formatShape(labels.shape)}`,
    );
  }
  const bytes = bytesOfBody(op, body);
  const count = labels.ndim === 0 ? 0 : labels.size;
  const record = newBytes(op, HEADER_BYTES + 4 * count + bytes.length);
  const fields = new DataView(record.buffer);
  fields.setUint32(0, count, true);
  if (count === 0) fields.setFloat32(4, checkLabel(op, labels.item()), true);
  fields.setBigUint64(8, checkId(op, "id", header?.id), true);
  fields.setBigUint64(16, checkId(op, "id2", header?.id2), true);
  for (let i = 0; i < count; i++)
    fields.setFloat32(HEADER_BYTES + 4 * i, checkLabel(op, labels.get(i)), true);
  record.set(bytes, HEADER_BYTES + 4 * count);
  return record;
}

/**
 * Splits a record into MXNet's image header and its body. Nothing in a record says that it has such a header.
 *
 * @throws {@link FormatError} if the record is too short for the header and its labels.
 * @example
 * import { packImageRecord, unpackImageRecord } from "@ndkit/formats";
 * const { label, id, body } = unpackImageRecord(packImageRecord({ label: 3, id: 7 }, Uint8Array.of(255)));
 * [label, id, body[0]]; // => [3, 7n, 255]
 */
export function unpackImageRecord(record: ArrayBufferLike | ArrayBufferView): ImageRecord {
  const op = "unpackImageRecord";
  checkArity(op, arguments, 1);
  if (typeof record === "string")
    throw new ArgumentError(`${op}: expected bytes, received ${describe(record)}`);
  const bytes = bytesOfBody(op, record);
  const fields = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = bytes.length < HEADER_BYTES ? 0 : fields.getUint32(0, true);
  const bodyStart = HEADER_BYTES + 4 * count;
  if (bytes.length < bodyStart) {
    const what = count === 0 ? "an image header" : `an image header with ${count} labels`;
    throw new FormatError(
      `${op}: the record, byte 0: expected ${bodyStart} bytes for ${what}, found ${bytes.length}`,
    );
  }
  const labelAt = (_: number, i: number) => fields.getFloat32(HEADER_BYTES + 4 * i, true);
  return {
    label: count === 0 ? fields.getFloat32(4, true) : new Float32Array(count).map(labelAt),
    id: fields.getBigUint64(8, true),
    id2: fields.getBigUint64(16, true),
    body: bytes.subarray(bodyStart),
  };
}
