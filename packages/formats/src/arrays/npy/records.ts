// Reads the arrays of a .npy file that cannot go straight into memory: text, and the fields of records.
import { checkHeap, copyInto, copyView, denseLayout, permute, Storage, View } from "@ndkit/engine";
import { type DType, isNumeric } from "@ndkit/primitives";
import { allAxes, checkLimits, formatShape, sizeOf } from "@ndkit/shape";
import { bytesOf, newBytes } from "../../bytes/input.ts";
import type { ByteReader } from "../../bytes/reader.ts";
import { swapBytes } from "../byte-order.ts";
import { allocateFor, expectItems, memoryOf, PIECE_BYTES } from "../items.ts";
import type { Field } from "./descr.ts";
import type { NpyHeader } from "./header.ts";
import { decodeTexts } from "./texts.ts";

/** What an item's place in a list takes on the heap. */
const SLOT_BYTES = 8;
/** With many fields, smaller batches would spend their time starting on each. */
const MIN_BATCH_BYTES_PER_FIELD = 2 ** 12;

const bytesPerRecord = ({ shape, type }: Field) => sizeOf(shape) * type.bytes;

/** Copies one field of each record into `target`, end to end. */
function gather(target: Uint8Array, records: Uint8Array, recordBytes: number, field: Field): void {
  const shape = [records.length / recordBytes, ...field.shape, field.type.bytes];
  const layout = { shape, strides: [recordBytes, ...field.strides, 1], offset: field.offset };
  copyInto(
    View.over("uint8", Storage.wrap(target), denseLayout(shape)),
    View.over("uint8", Storage.wrap(records), layout),
  );
}

/** A new row-major array for each of `fields`. Its shape is the file's, followed by the field's own. */
export async function readFields(
  reader: ByteReader,
  { record, shape, isColumnMajor }: NpyHeader,
  fields: readonly Field[],
): Promise<View[]> {
  const what = `${formatShape(shape)} items of ${record.bytes} bytes`;
  await expectItems(reader, shape, record.bytes, what);
  const storedShape = isColumnMajor ? shape.toReversed() : shape;
  const columns = fields.map((field) => {
    const dtype = field.type.dtype as DType;
    const columnShape = checkLimits(reader.place(), [...storedShape, ...field.shape]);
    if (!isNumeric(dtype))
      checkHeap(reader.place(), SLOT_BYTES * sizeOf(columnShape) * (isColumnMajor ? 2 : 1));
    return allocateFor(reader, dtype, columnShape);
  });

  const count = record.bytes === 0 ? 0 : sizeOf(shape);
  const batchBytes = Math.max(PIECE_BYTES, fields.length * MIN_BATCH_BYTES_PER_FIELD);
  const perBatch = Math.min(count, Math.ceil(batchBytes / record.bytes));
  const batch = newBytes(reader.place(), perBatch * record.bytes);
  const widestText = fields.reduce(
    (most, field, i) => (isNumeric(columns[i].dtype) ? most : Math.max(most, bytesPerRecord(field))),
    0,
  );
  const scratch = newBytes(reader.place(), perBatch * widestText);

  for (let first = 0; first < count; first += perBatch) {
    const start = reader.position;
    const taken = Math.min(perBatch, count - first);
    const records = batch.subarray(0, taken * record.bytes);
    await reader.readInto(records, taken === count ? what : `a part of ${what}`);
    for (const [i, field] of fields.entries()) {
      const column = columns[i];
      const width = bytesPerRecord(field);
      if (width === 0) continue;
      if (isNumeric(column.dtype)) {
        const target = bytesOf(memoryOf(column), first * width, taken * width);
        gather(target, records, record.bytes, field);
        if (field.type.isBigEndian) swapBytes(target, column.dtype);
      } else {
        const target = scratch.subarray(0, taken * width);
        gather(target, records, record.bytes, field);
        const items = sizeOf(field.shape);
        const locate = (item: number) => start + Math.floor(item / items) * record.bytes + field.offset;
        decodeTexts(reader, field.type, target, column.storage.texts, first * items, locate);
      }
    }
  }
  if (!isColumnMajor || shape.length < 2) return columns;
  return columns.map((column) => {
    const axes = allAxes(column.ndim).map((axis) => (axis < shape.length ? shape.length - 1 - axis : axis));
    const rowMajor = copyView(permute(column, axes));
    column.storage.dispose();
    return rowMajor;
  });
}
