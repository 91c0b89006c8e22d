// Moves the items of numeric arrays between a file and memory.
import {
  allocate,
  checkCanAllocate,
  copyInto,
  denseLayout,
  permute,
  Storage,
  sharedZeros,
  View,
} from "@ndkit/engine";
import { type DType, dtypeInfo, LimitError, type NumericDType } from "@ndkit/primitives";
import { allAxes, checkLimits, type Dims, formatShape, sizeOf } from "@ndkit/shape";
import type { Region } from "../bytes/input.ts";
import type { ByteReader } from "../bytes/reader.ts";
import { swapBytes } from "./byte-order.ts";

/** How much of an array is converted or written at a time. */
export const PIECE_BYTES = 2 ** 20;
/** A column-major array is read in about this many pieces: few, so that each fills whole cache lines. */
const TRANSPOSED_PIECES = 16;

export const byteLengthOf = (dtype: DType, shape: Dims) => sizeOf(shape) * dtypeInfo[dtype].itemSize;
export const describeArray = (type: string, shape: Dims) => `${type} ${formatShape(shape)}`;
const reversed = (view: View) => permute(view, allAxes(view.ndim).toReversed());

/** The memory behind a view, to write to. It may be recycled as soon as the view is unreachable, so keep that. */
export function memoryOf({ storage }: View): Region {
  const { buffer } = storage.write("float64");
  return { buffer, byteOffset: storage.byteOffset, byteLength: storage.byteLength };
}

/** As `allocate`, with a check of the limits and errors that name the place in the file. */
export function allocateFor(reader: ByteReader, dtype: DType, shape: Dims): View {
  checkLimits(reader.place(), shape);
  checkCanAllocate(reader.place(), byteLengthOf(dtype, shape));
  try {
    return allocate(dtype, shape);
  } catch (cause) {
    if (!(cause instanceof LimitError)) throw cause;
    throw new LimitError(`${reader.place()}: ${cause.message}`, { cause });
  }
}

/** Checks a header's shape against the limits and the source, before anything is allocated for it. */
export async function expectItems(reader: ByteReader, shape: Dims, itemBytes: number, what: string) {
  await reader.expect(sizeOf(checkLimits(reader.place(), shape)) * itemBytes, what);
}

/** Views of at most `maxItems` that cover a view in row-major order. */
function* piecesOf(view: View, maxItems: number): Generator<View, void> {
  if (view.size <= maxItems) {
    if (view.size > 0) yield view;
    return;
  }
  const [length, ...inner] = view.shape;
  const rowsPerPiece = Math.floor(maxItems / sizeOf(inner));
  for (let row = 0; row < length; row += rowsPerPiece || 1) {
    const offset = view.offset + row * view.strides[0];
    if (rowsPerPiece === 0) {
      yield* piecesOf(view.withLayout({ shape: inner, strides: view.strides.slice(1), offset }), maxItems);
    } else {
      const shape = [Math.min(rowsPerPiece, length - row), ...inner];
      yield view.withLayout({ shape, strides: view.strides, offset });
    }
  }
}

interface ItemLayout {
  readonly isBigEndian?: boolean;
  /** Whether the first axis varies fastest in the file. */
  readonly isColumnMajor?: boolean;
  /** Whether the array is to lie in a SharedArrayBuffer. */
  readonly isShared?: boolean | undefined;
}

/** Reads a new row-major array. Items that are already in that order go straight into its memory. */
export async function readItems(
  reader: ByteReader,
  dtype: NumericDType,
  shape: Dims,
  { isBigEndian = false, isColumnMajor = false, isShared = false }: ItemLayout = {},
): Promise<View> {
  const what = describeArray(dtype, shape);
  await expectItems(reader, shape, dtypeInfo[dtype].itemSize, what);
  const array = isShared ? sharedZeros(reader.place(), dtype, shape) : allocateFor(reader, dtype, shape);
  if (isColumnMajor && shape.filter((length) => length > 1).length > 1) {
    const maxItems = Math.max(PIECE_BYTES / dtypeInfo[dtype].itemSize, array.size / TRANSPOSED_PIECES);
    for (const piece of piecesOf(reversed(array), maxItems)) {
      const stored = allocateFor(reader, dtype, piece.shape);
      await reader.readInto(memoryOf(stored), piece.size === array.size ? what : `a part of ${what}`);
      copyInto(reversed(piece), reversed(stored));
      stored.storage.dispose();
    }
  } else {
    await reader.readInto(memoryOf(array), what);
  }
  if (isBigEndian) swapBytes(memoryOf(array), dtype);
  return array;
}

/** The items of any numeric view in row-major order. Each chunk overwrites the one before. */
export function* bytesOfItems(view: View, { isBigEndian = false } = {}): Generator<Uint8Array, void> {
  const dtype = view.dtype as NumericDType;
  const { itemSize } = dtypeInfo[dtype];
  const scratch = new Uint8Array(Math.min(PIECE_BYTES, view.size * itemSize));
  const storage = Storage.wrap(scratch);
  for (const piece of piecesOf(view, PIECE_BYTES / itemSize)) {
    copyInto(View.over(dtype, storage, denseLayout(piece.shape)), piece);
    const bytes = scratch.subarray(0, piece.size * itemSize);
    if (isBigEndian) swapBytes(bytes, dtype);
    yield bytes;
  }
}
