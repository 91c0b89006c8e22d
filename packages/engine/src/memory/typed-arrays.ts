import {
  dtypeInfo,
  LimitError,
  type NumericDType,
  type TypedArrayConstructor,
  type TypedArrayOf,
} from "@ndkit/primitives";

/** A typed array of `dtype` over as many whole elements as fit in a range of bytes. */
export function typedOver<D extends NumericDType>(
  dtype: D,
  buffer: ArrayBufferLike,
  byteOffset: number,
  bytes: number,
): TypedArrayOf<D> {
  try {
    return construct(dtype, buffer, byteOffset, bytes) as TypedArrayOf<D>;
  } catch (cause) {
    throw new LimitError(`this runtime cannot hold ${bytes} bytes of ${dtype} in a typed array`, { cause });
  }
}

/** V8 makes a typed array several times sooner where it can see the class, so the commonest are spelt out. */
function construct(dtype: NumericDType, buffer: ArrayBufferLike, byteOffset: number, bytes: number) {
  if (dtype === "int32") return new Int32Array(buffer, byteOffset, Math.floor(bytes / 4));
  if (dtype === "float64") return new Float64Array(buffer, byteOffset, Math.floor(bytes / 8));
  const Typed = dtypeInfo[dtype].storage as TypedArrayConstructor;
  return new Typed(buffer, byteOffset, Math.floor(bytes / Typed.BYTES_PER_ELEMENT));
}

const registerWords = new Int32Array(new ArrayBuffer(8));
const registers = new Map<NumericDType, unknown>();

/** Eight bytes through which items pass to and from immediates. They are valid until the next use of any dtype's. */
export function register<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
  let typed = registers.get(dtype);
  if (typed === undefined) {
    typed = typedOver(dtype, registerWords.buffer, 0, 8);
    registers.set(dtype, typed);
  }
  return typed as TypedArrayOf<D>;
}

export { registerWords };
