import type { NDArray } from "@ndkit/ndarray";
import { type Deallocator, Pointer, type PointerTo } from "@ndkit/pointer";
import { adopt, checkDeallocator, checkPointer, placeOf, pointerClassOf } from "@ndkit/pointer/internal";
import { ArgumentError, checkDType, checkOptions, type DType, describe, dtypeInfo } from "@ndkit/primitives";
import { checkShape, type Dims, formatShape, resolveShape, ShapeError, sizeOf } from "@ndkit/shape";
import { arrayHolding, contiguousBytes, itemsAt } from "./sharing.ts";
import { numericDType } from "./storage.ts";

/** The options of {@link fromPointer}. */
export interface FromPointerOptions {
  /** The default is a typed pointer's own. The bytes are never converted. */
  readonly dtype?: DType;
  /** The default is the pointer's window, as one axis. Where there is a window, one length may be -1. */
  readonly shape?: number | Dims;
  /** The distance between neighbours along each axis, in items. The default is row-major. */
  readonly strides?: readonly number[];
  /** Makes the array the owner of memory that has none. It is called once, with a plain pointer to that memory. */
  readonly deleter?: Deallocator;
}

function shapeOf(op: string, pointer: Pointer, dtype: DType, shape: number | Dims = -1): Dims {
  if (![shape].flat().includes(-1)) return checkShape(op, shape);
  const place = placeOf(pointer);
  place.locate(op, 0, 0);
  if (place.limit <= 0 && !(place.isBounded && place.capacity === 0)) {
    throw new ShapeError(`${op}: the pointer's limit is unknown, so expected every length of the shape`);
  }
  const bytes = place.windowBytes(op);
  const count = bytes / dtypeInfo[dtype].itemSize;
  if (Number.isInteger(count)) return resolveShape(op, [count], shape);
  throw new ShapeError(`${op}: the pointer's ${bytes} bytes are not a whole number of ${dtype} items`);
}

function checkStrides(op: string, strides: unknown, shape: Dims): void {
  if (strides === undefined) return;
  if (Array.isArray(strides) && strides.length === shape.length && [...strides].every(Number.isSafeInteger))
    return;
  throw new ArgumentError(
    `${op}: expected an integer stride for each axis of ${formatShape(shape)}, received ${describe(strides)}`,
  );
}

/**
 * An array over the memory at a pointer's position, without a copy.
 *
 * It holds a reference of its own, so the memory lasts until both the pointer and the array are closed or collected.
 * After the pointer's `deallocate()`, using the array throws. If this throws, the memory is still the caller's.
 *
 * @throws `BoundsError` if the array would reach past the pointer's capacity.
 * @example
 * import { fromPointer } from "@ndkit/interop";
 * import { Pointer } from "@ndkit/pointer";
 * using matrix = fromPointer(Pointer.malloc(24), { dtype: "float32", shape: [2, -1], deleter: Pointer.free });
 * matrix.shape; // => [2, 3]
 */
export function fromPointer(source: Pointer | bigint, options?: FromPointerOptions): NDArray {
  const op = "fromPointer";
  checkOptions(op, options, ["dtype", "shape", "strides", "deleter"]);
  const pointer = typeof source === "bigint" ? new Pointer(source) : checkPointer(op, source);
  const { dtype: named = placeOf(pointer).dtype, strides, deleter } = options ?? {};
  if (named === undefined)
    throw new ArgumentError(`${op}: expected a dtype, since ${describe(pointer)} has none`);
  const dtype = numericDType(op, checkDType(op, named));
  const shape = shapeOf(op, pointer, dtype, options?.shape);
  checkStrides(op, strides, shape);
  const disposal = deleter === undefined ? undefined : checkDeallocator(op, deleter);

  const place = placeOf(pointer);
  const items = itemsAt(op, place, { dtype, shape, strides });
  // C may give NULL for no items, and then there is nothing to free.
  if (place.isNull) return arrayHolding(items, placeOf(new Pointer()).memory);
  place.locate(op, 0, 0);
  if (disposal === undefined) place.memory.retain();
  else adopt(op, place, disposal, sizeOf(shape) * dtypeInfo[dtype].itemSize);
  return arrayHolding(items, place.memory);
}

/**
 * A pointer to a contiguous array's items, without a copy. It keeps them alive, even if the array is disposed,
 * unless they are another pointer's and that frees them. Its class follows the dtype, and is plain `Pointer` for
 * the 16-bit floats and the complex dtypes. If the memory is read-only, so is the pointer.
 *
 * @throws `LayoutError` unless the array is contiguous.
 * @example
 * import { toPointer } from "@ndkit/interop";
 * import { zeros } from "@ndkit/ndarray";
 * const matrix = zeros([2, 2], { dtype: "int32" });
 * toPointer(matrix.at(1)).put(0, 7);
 * matrix.toArray(); // => [[0, 0], [7, 0]]
 */
export function toPointer<D extends DType>(array: NDArray<D>): PointerTo<D> {
  const { view, dtype } = contiguousBytes("toPointer", array);
  return new Pointer(view).getPointer(pointerClassOf(dtype)) as PointerTo<D>;
}
