// Arrays on their way to another thread.

import { apply, constant, host, isShared, routine, Storage, typedOver, View } from "@ndkit/engine";
import {
  ArgumentError,
  checkArity,
  checkDType,
  checkFlag,
  checkOptions,
  type DType,
  describe,
  dtypeInfo,
  isNumeric,
  type NumericDType,
  type TypedArray,
} from "@ndkit/primitives";
import { checkShape, type Dims, extentOf, formatShape, sizeOf } from "@ndkit/shape";
import { NDArray, ownsStorage } from "../ndarray.ts";
import { readArray } from "../values/output.ts";
import { storedTexts } from "../values/texts.ts";
import { copyToTypedArray, wrap } from "../values/typed-arrays.ts";

/** An array in a form that `postMessage` and `structuredClone` can carry. Only `fromMessage` should read it. */
export interface ArrayMessage {
  /** The type of the items. */
  readonly dtype: DType;
  /** The length of each axis. */
  readonly shape: readonly number[];
  /** The items as they are stored, in row-major order unless there is a `layout`. */
  readonly data: TypedArray | readonly string[];
  /** Where the items of a strided or read-only view lie in shared `data`. The numbers count items. */
  readonly layout?: {
    readonly strides: readonly number[];
    readonly offset: number;
    readonly isReadOnly: boolean;
  };
}

/** The options of {@link toMessage}. */
export interface ToMessageOptions {
  /** Hands over the array's own memory where it has any, in place of a copy. The array is then disposed. */
  readonly transfer?: boolean;
}

const dataOp = routine(
  "toMessage",
  ([view], surrenders: boolean): ArrayMessage["data"] => {
    const { dtype, descriptor, storage } = view;
    if (!isNumeric(dtype)) return storedTexts(view);
    const isWhole = view.isContiguous && view.size * descriptor.unit === storage.byteLength;
    return (surrenders && isWhole ? storage.surrender(dtype) : undefined) ?? copyToTypedArray(view);
  },
  { gradient: "constant" },
);

/** The message of a shared array has the stretch of memory that its items span. */
const sharedMessageOp = routine(
  "toMessage",
  ([view]): ArrayMessage => {
    const { dtype, descriptor, strides, isReadOnly } = view;
    const { first, last } = extentOf(view);
    const { buffer, byteOffset } = view.storage.expose();
    const [start, bytes] = [byteOffset + first * descriptor.unit, (last - first + 1) * descriptor.unit];
    const message = {
      dtype,
      shape: descriptor.frozenShape,
      data: typedOver(dtype as NumericDType, buffer, start, bytes),
    };
    if (view.isContiguous && !isReadOnly) return message;
    return { ...message, layout: { strides: [...strides], offset: view.offset - first, isReadOnly } };
  },
  { gradient: "constant" },
);

/**
 * The two arguments for `postMessage`. The message may be placed inside a larger one. It holds this array's items and
 * no others, unless they lie in a `SharedArrayBuffer`: then nothing is copied, and both sides see that buffer.
 *
 * @example
 * import { array, fromMessage, toMessage } from "@ndkit/ndarray";
 * const { message, transfer } = toMessage(array([[1, 2], [3, 4]]).T);
 * const received = structuredClone(message, { transfer }); // as worker.postMessage(message, transfer) does
 * fromMessage(received).toArray(); // => [[1, 3], [2, 4]]
 */
export function toMessage(
  array: NDArray,
  options?: ToMessageOptions,
): { message: ArrayMessage; transfer: ArrayBuffer[] } {
  const op = "toMessage";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["transfer"]);
  const view = readArray(op, "the array to send", array);
  const transfers = checkFlag(op, "transfer", options?.transfer);
  if (isShared(view) && view.size > 0) {
    const message = apply(sharedMessageOp, [view], undefined);
    if (transfers) array.dispose();
    return { message, transfer: [] };
  }
  const data = apply(dataOp, [view], transfers && ownsStorage(array));
  if (transfers) array.dispose();
  return {
    message: { dtype: array.dtype, shape: array.shape, data },
    transfer: ArrayBuffer.isView(data) ? [data.buffer as ArrayBuffer] : [],
  };
}

interface Placement {
  readonly dtype: NumericDType;
  readonly data: TypedArray;
  readonly shape: Dims;
  readonly layout: NonNullable<ArrayMessage["layout"]>;
}

const placeOp = routine("fromMessage", (_, { dtype, data, shape, layout }: Placement) => {
  const { strides, offset, isReadOnly } = layout ?? {};
  const count = data.byteLength / dtypeInfo[dtype].itemSize;
  if (
    Array.isArray(strides) &&
    strides.length === shape.length &&
    [offset, ...strides].every(Number.isSafeInteger)
  ) {
    const own = { shape, strides: [...strides], offset };
    const { first, last } = extentOf(own);
    if (first >= 0 && last < count) {
      const storage = Storage.wrap(typedOver(dtype, data.buffer, data.byteOffset, data.byteLength));
      return View.over(dtype, storage, own, isReadOnly === true);
    }
  }
  throw new ArgumentError(
    `fromMessage: expected a layout of ${formatShape(shape)} within ${count} items, received ${describe(layout)}`,
  );
});

/**
 * The array that {@link toMessage} sent. It takes over the message's memory, without a copy.
 *
 * @throws {@link ArgumentError} for any other value, and for a message whose memory has been sent away.
 */
export function fromMessage(message: ArrayMessage): NDArray {
  const op = "fromMessage";
  checkArity(op, arguments, 1);
  if (message?.data === undefined) {
    throw new ArgumentError(`${op}: expected the message that toMessage made, received ${describe(message)}`);
  }
  const { data, layout } = message;
  const [dtype, shape] = [checkDType(op, message.dtype), checkShape(op, message.shape)];
  const size = sizeOf(shape);
  if (isNumeric(dtype)) {
    const { storage, itemSize } = dtypeInfo[dtype];
    const typed = data as TypedArray;
    const isTyped = typed?.[Symbol.toStringTag] === storage?.name;
    if (isTyped && layout !== undefined && typed.byteLength % itemSize === 0) {
      return new NDArray(apply(placeOp, [], { dtype, data: typed, shape, layout }));
    }
    if (isTyped && typed.byteLength === size * itemSize) return new NDArray(wrap(op, dtype, typed, shape));
  } else if (
    Array.isArray(data) &&
    data.length === size &&
    data.findIndex((text) => typeof text !== "string") < 0
  ) {
    const fill = (view: View) => {
      const texts = host.writeTexts(view);
      for (const [i, text] of data.entries()) texts[i] = text;
    };
    return new NDArray(constant(dtype, shape, fill));
  }
  throw new ArgumentError(
    `${op}: expected the items of ${dtype} ${formatShape(shape)}, received ${describe(data)} ` +
      `of length ${data?.length}; a message is empty on the side that sent it`,
  );
}
