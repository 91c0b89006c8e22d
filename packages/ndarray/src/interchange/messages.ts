// Arrays on their way to another thread.

import { apply, constant, host, routine, type View } from "@ndkit/engine";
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
  type TypedArray,
} from "@ndkit/primitives";
import { checkShape, formatShape, sizeOf } from "@ndkit/shape";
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
  /** The items as they are stored, in row-major order. */
  readonly data: TypedArray | readonly string[];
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

/**
 * The two arguments for `postMessage`. The message holds this array's items and no others, and may be placed
 * inside a larger one.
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
  const data = apply(dataOp, [view], transfers && ownsStorage(array));
  if (transfers) array.dispose();
  return {
    message: { dtype: array.dtype, shape: array.shape, data },
    transfer: ArrayBuffer.isView(data) ? [data.buffer as ArrayBuffer] : [],
  };
}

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
  const { data } = message;
  const [dtype, shape] = [checkDType(op, message.dtype), checkShape(op, message.shape)];
  const size = sizeOf(shape);
  if (isNumeric(dtype)) {
    const { storage, itemSize } = dtypeInfo[dtype];
    const typed = data as TypedArray;
    if (typed?.[Symbol.toStringTag] === storage?.name && typed.byteLength === size * itemSize) {
      return new NDArray(wrap(op, dtype, typed, shape));
    }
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
