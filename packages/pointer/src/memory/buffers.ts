// JavaScript's own memory, as C may be given it: buffers, typed arrays and ndkit arrays.
import { type DType, DTypeError, dtypeInfo, type NumericDType, type TypedArray } from "@ndkit/primitives";
import { FreedError } from "../errors.ts";

/** What this package needs of an ndkit array. Its `data` throws unless the items are contiguous. */
export interface ArrayWithData<D extends DType = DType> {
  /** The type of its items. */
  readonly dtype: D;
  /** Whether they lie in row-major order with no gaps. */
  readonly isContiguous: boolean;
  /** Their own memory, not a copy. */
  readonly data: ArrayBufferView;
}

/** Memory whose items have no type. */
export type RawBytes = ArrayBufferLike | DataView;

/** Read-only arrays have no `data`, but C may read them. @ndkit/interop, which makes them, replaces this. */
export const arrays = { bytesOf: (array: ArrayWithData): ArrayBufferView => array.data };

/** The views of memory that must not be written. None of them reaches a user. */
export const readOnlyViews = new WeakSet<ArrayBufferView>();

// Kinds are told by name, since `instanceof` fails for values from another realm.
const nameOf = (value: unknown) =>
  (value as TypedArray | undefined)?.[Symbol.toStringTag] as string | undefined;

/** Typed arrays that hold a dtype, besides the one in which ndkit stores it. */
const OTHER_HOLDERS: Partial<Record<DType, string>> = { uint8: "Uint8ClampedArray", float16: "Float16Array" };
const holders = new Map(Object.entries(dtypeInfo).map(([dtype, { storage }]) => [dtype, storage?.name]));

const NO_BYTES = new Uint8Array(new ArrayBuffer(16), 0, 0);

export function wrongItems(where: string, expected: string, received: string): DTypeError {
  return new DTypeError(`${where}: expected ${expected} items, received ${received}`);
}

/** koffi would pass an empty or a detached buffer as NULL, to which many functions give another meaning. */
function withAddress(where: string, source: ArrayBufferView | ArrayBufferLike): ArrayBufferView {
  try {
    const view = ArrayBuffer.isView(source) ? source : new DataView(source);
    if (view.byteLength > 0) return view;
    // Node 20 has no `detached`, but this throws for such a buffer.
    new DataView(view.buffer, 0, 0);
    return NO_BYTES;
  } catch (cause) {
    throw new FreedError(`${where}: the buffer has been freed or transferred`, { cause });
  }
}

/**
 * The value's own bytes, never a copy, or undefined if it is not the kind of value that has any.
 *
 * @throws {@link DTypeError} if it has items, and they are not of `dtype`.
 */
export function bytesOf(
  where: string,
  value: unknown,
  dtype: NumericDType | undefined,
): ArrayBufferView | undefined {
  const name = nameOf(value);
  if (ArrayBuffer.isView(value)) {
    if (
      dtype === undefined ||
      name === holders.get(dtype) ||
      name === OTHER_HOLDERS[dtype] ||
      name === "DataView"
    ) {
      return withAddress(where, value);
    }
    throw wrongItems(where, dtype, `an instance of ${name}`);
  }
  if (name === "ArrayBuffer" || name === "SharedArrayBuffer")
    return withAddress(where, value as ArrayBufferLike);
  if (name !== "NDArray") return undefined;
  const array = value as ArrayWithData;
  if (dtype !== undefined && array.dtype !== dtype)
    throw wrongItems(where, dtype, `an array of ${array.dtype}`);
  return withAddress(where, arrays.bytesOf(array));
}
