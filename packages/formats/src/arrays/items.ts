// Moves the items of numeric arrays between a file and memory.
import {
  allocate,
  checkCanAllocate,
  copyInto,
  denseLayout,
  notOnHost,
  permute,
  reshapeView,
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

/** Items that are stored in blocks of bytes, and have to be decoded. */
export interface Packing {
  /** The file's word for it. */
  readonly name: string;
  /** The items and the bytes in one block. The items are a power of two, and no block spans two rows. */
  readonly items: number;
  readonly bytes: number;
  /** A new row-major array of the items, from a uint8 matrix with a row for each block. */
  decode(blocks: View): View;
}

/** An array as a file has it. */
export interface Stored {
  /** The dtype of the items once they are decoded. */
  readonly dtype: NumericDType;
  readonly shape: Dims;
  readonly isBigEndian?: boolean;
  /** Whether the first axis varies fastest in the file. */
  readonly isColumnMajor?: boolean;
  readonly packing?: Packing;
}

/** Where the caller would have an array, and as what. */
export interface Placement {
  /** In a SharedArrayBuffer. */
  readonly isShared?: boolean;
  /** In the file's own pages, if they hold just what the array is to hold. */
  readonly isMapped?: boolean;
  readonly convertsTo?: NumericDType;
}

export function storedBytes({ dtype, shape, packing }: Stored): number {
  return packing ? (sizeOf(shape) / packing.items) * packing.bytes : byteLengthOf(dtype, shape);
}

const describeStored = ({ dtype, shape, packing }: Stored) => describeArray(packing?.name ?? dtype, shape);
const isSwapped = ({ dtype, isBigEndian }: Stored) => isBigEndian && dtypeInfo[dtype].itemSize > 1;
const isTransposed = ({ shape, isColumnMajor }: Stored) =>
  isColumnMajor && shape.filter((length) => length > 1).length > 1;
const isRearranged = (stored: Stored, dtype: DType) =>
  stored.packing !== undefined || stored.dtype !== dtype || isTransposed(stored);

/** The array that lies at `position`, which the file is known to hold, unless it has to be read. */
export function mapItems(
  reader: ByteReader,
  position: number,
  stored: Stored,
  { isMapped, convertsTo = stored.dtype }: Placement,
): View | undefined {
  if (!isMapped || isRearranged(stored, convertsTo) || isSwapped(stored)) return undefined;
  const bytes = byteLengthOf(stored.dtype, checkLimits(reader.place(position), stored.shape));
  // The kernels count on items being aligned.
  if (bytes === 0 || position % dtypeInfo[stored.dtype].itemSize !== 0) return undefined;
  const storage = reader.map(position, bytes);
  return storage && View.over(stored.dtype, storage, denseLayout(stored.shape));
}

/** A new row-major array, for {@link fillItems}. */
export function allocateItems(reader: ByteReader, { dtype, shape }: Stored, placement: Placement): View {
  const { isShared, convertsTo = dtype } = placement;
  if (!isShared) return allocateFor(reader, convertsTo, shape);
  return sharedZeros(reader.place(), convertsTo, checkLimits(reader.place(), shape));
}

async function readPiece(reader: ByteReader, stored: Stored, shape: Dims, what: string): Promise<View> {
  const { dtype, packing } = stored;
  const read = packing
    ? allocateFor(reader, "uint8", [sizeOf(shape) / packing.items, packing.bytes])
    : allocateFor(reader, dtype, shape);
  await reader.readInto(memoryOf(read), what);
  if (isSwapped(stored)) swapBytes(memoryOf(read), dtype);
  if (packing === undefined) return read;
  const decoded = packing.decode(read);
  read.storage.dispose();
  return reshapeView(decoded, shape);
}

/** Items that are already as the array needs them go straight into its memory. Others pass through a piece at a time. */
export async function fillItems(reader: ByteReader, stored: Stored, array: View): Promise<void> {
  const what = describeStored(stored);
  if (!isRearranged(stored, array.dtype)) {
    await reader.readInto(memoryOf(array), what);
    if (isSwapped(stored)) swapBytes(memoryOf(array), stored.dtype);
    return;
  }
  const oriented = isTransposed(stored) ? reversed : (view: View) => view;
  const leastItems = isTransposed(stored) ? Math.ceil(array.size / TRANSPOSED_PIECES) : 0;
  const maxItems = Math.max(PIECE_BYTES / dtypeInfo[stored.dtype].itemSize, leastItems);
  for (const piece of piecesOf(oriented(array), maxItems)) {
    const part = piece.size === array.size ? what : `a part of ${what}`;
    const items = await readPiece(reader, stored, piece.shape, part);
    copyInto(oriented(piece), oriented(items));
    items.storage.dispose();
  }
}

/** Reads or maps the array that comes next. It is row-major. */
export async function readItems(
  reader: ByteReader,
  stored: Stored,
  placement: Placement = {},
): Promise<View> {
  const what = describeStored(stored);
  checkLimits(reader.place(), stored.shape);
  await reader.expect(storedBytes(stored), what);
  const mapped = mapItems(reader, reader.position, stored, placement);
  const array = mapped ?? allocateItems(reader, stored, placement);
  await (mapped ? reader.skip(storedBytes(stored), what) : fillItems(reader, stored, array));
  return array;
}

/** The items of any numeric view in row-major order. Each chunk overwrites the one before. */
export function* bytesOfItems(view: View, { isBigEndian = false } = {}): Generator<Uint8Array, void> {
  if (view.storage.device !== undefined) throw notOnHost("save", view.storage.device.name);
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
