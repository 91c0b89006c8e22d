// Arrays to and from DLPack's versioned tensors, without copies.

import type { View } from "@ndkit/engine";
import type { NDArray } from "@ndkit/ndarray";
import { FreedError, type LongPointer, NullPointerError, Pointer } from "@ndkit/pointer";
import {
  adopt,
  bytesWithin,
  checkPointer,
  holdReference,
  type Memory,
  openCallback,
  placeOf,
  prototypeOf,
} from "@ndkit/pointer/internal";
import { ArgumentError, dtypeInfo, LimitError } from "@ndkit/primitives";
import { checkShape, MAX_AXES } from "@ndkit/shape";
import {
  CPU,
  DELETER,
  DLManagedTensorVersioned,
  type DLTensor,
  fromDataType,
  HOST_DEVICES,
  READ_ONLY_FLAG,
  toDataType,
  VERSION,
} from "./dlpack-layout.ts";
import { arrayHolding, numericViewOf, shareWithC, viewAt } from "./sharing.ts";

/** The tensors made here whose deleters have not yet run, by address. */
const exported = new Map<bigint, DLManagedTensorVersioned>();
/** The addresses of the tensors that arrays have taken over, and not yet deleted. */
const imported = new Set<bigint>();

const tensorBytes = () => DLManagedTensorVersioned.prototype.sizeof();

let deleter: Memory | undefined;

function deleteExported(self: unknown): void {
  const tensor = exported.get((self as Pointer).address());
  if (tensor === undefined) throw new FreedError("deleter: the DLPack tensor has already been deleted");
  tensor.deallocate();
}

/** One callback serves every tensor, since a process can have only so many. It is never closed. */
function deleterAddress(op: string): bigint {
  if (deleter === undefined) {
    deleter = openCallback(op, prototypeOf(op, DELETER), deleteExported);
    deleter.disown();
  }
  return deleter.address;
}

/**
 * A tensor that shares an array's memory, with any strides. A broadcast view is marked as read-only.
 *
 * The tensor and the memory last until its consumer calls its deleter, from any thread. If it is never handed over,
 * `close()` it.
 *
 * @throws `DTypeError` for an array of `string` or `bytes`.
 * @example
 * import { toDLPack } from "@ndkit/interop";
 * import { zeros } from "@ndkit/ndarray";
 * using tensor = toDLPack(zeros([2, 3]).T);
 * tensor.get("dl_tensor").get("strides").capacity(2).asBuffer(); // => BigInt64Array.of(1n, 3n)
 */
export function toDLPack(array: NDArray): DLManagedTensorVersioned {
  const op = "toDLPack";
  const { dtype, storage, shape, strides, offset, size, isReadOnly } = numericViewOf(op, array);
  const bytes = new Pointer(shareWithC(storage));
  // Wrapped, not allocated, so that no scope takes it.
  const tensor = new DLManagedTensorVersioned(new ArrayBuffer(tensorBytes()))
    .put("version", VERSION)
    .put("deleter", deleterAddress(op))
    .put("flags", isReadOnly ? READ_ONLY_FLAG : 0n)
    .put("dl_tensor", {
      // Many consumers ignore byte_offset, so the address is that of the first item.
      data: size === 0 ? null : bytes.position(offset * dtypeInfo[dtype].itemSize),
      device: { device_type: CPU },
      ndim: shape.length,
      dtype: toDataType(dtype),
      shape: BigInt64Array.from(shape, BigInt),
      strides: BigInt64Array.from(strides, BigInt),
    });
  const address = tensor.address();
  const { memory } = placeOf(bytes);
  memory.pin();
  exported.set(address, tensor.getPointer());
  adopt(op, placeOf(tensor), function deleter() {
    exported.delete(address);
    memory.unpin();
  });
  holdReference(tensor);
  return tensor;
}

function readIntegers(op: string, name: string, values: LongPointer, count: number): number[] {
  return Array.from({ length: count }, (_, i) => {
    if (values.isNull())
      throw new NullPointerError(`${op}: the tensor has ${count} axes, but its ${name} is NULL`);
    return toSafeInteger(op, name, values.get(i));
  });
}

function toSafeInteger(op: string, name: string, value: bigint): number {
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw new LimitError(`${op}: expected numbers below 2^53 in the tensor's ${name}, received ${value}`);
}

function readTensor(op: string, tensor: DLTensor, isReadOnly: boolean): { view: View; data: Pointer } {
  const device = tensor.get("device").get("device_type");
  if (!HOST_DEVICES.includes(device)) {
    throw new ArgumentError(
      `${op}: expected a tensor in main memory, received one on a device of type ${device}`,
    );
  }
  const ndim = tensor.get("ndim");
  if (ndim < 0 || ndim > MAX_AXES)
    throw new LimitError(`${op}: an array may have 0 to ${MAX_AXES} axes, but the tensor has ${ndim}`);
  const dtype = fromDataType(op, tensor.get("dtype"));
  const shape = checkShape(op, readIntegers(op, "shape", tensor.get("shape"), ndim));
  const strides = tensor.get("strides").isNull()
    ? undefined
    : readIntegers(op, "strides", tensor.get("strides"), ndim);
  const data = tensor.get("data");
  const skipped = toSafeInteger(op, "byte_offset", tensor.get("byte_offset"));
  return { view: viewAt(op, data, { dtype, shape, strides, isReadOnly }, skipped), data };
}

/** Takes over a tensor from the pointer to it, and returns the function that deletes it. */
function takeOver(op: string, pointer: Pointer): { tensor: DLManagedTensorVersioned; remove(): void } {
  const place = placeOf(pointer);
  if (place.isNull)
    throw new NullPointerError(`${op}: the pointer is null, as it is once its tensor has been taken over`);
  const given = bytesWithin(op, place, 0, tensorBytes());
  const address = given.address();
  // One made here is read through its own pointer, which knows the memory that it refers to.
  const tensor = (exported.get(address) ?? given).getPointer(DLManagedTensorVersioned);
  const deleter = tensor.get("deleter");
  if (imported.has(address))
    throw new ArgumentError(`${op}: another array has already taken over this tensor`);
  if (!deleter.isNull()) imported.add(address);
  tensor.retainReference();
  pointer.setNull();
  const remove = () => {
    imported.delete(address);
    try {
      if (!deleter.isNull() && !tensor.isNull()) deleter.call(tensor);
    } finally {
      tensor.close();
    }
  };
  return { tensor, remove };
}

/**
 * An array over the memory of a `DLManagedTensorVersioned`, which it takes over: the pointer becomes null.
 *
 * The tensor's deleter runs once: when the array is disposed, when it and all its views are collected, or at once if
 * the tensor is refused.
 *
 * @throws unless the tensor is of version 1, in main memory, and of a dtype that ndkit has.
 * @example
 * import { fromDLPack, toDLPack } from "@ndkit/interop";
 * import { arange } from "@ndkit/ndarray";
 * using reversed = fromDLPack(toDLPack(arange(3).slice("::-1")));
 * reversed.toArray(); // => [2, 1, 0]
 */
export function fromDLPack(source: Pointer | bigint): NDArray {
  const op = "fromDLPack";
  const { tensor, remove } = takeOver(
    op,
    typeof source === "bigint" ? new Pointer(source) : checkPointer(op, source),
  );
  try {
    // Of another version's fields, only the deleter may be read.
    const major = tensor.get("version").get("major");
    if (major !== VERSION.major) {
      throw new ArgumentError(
        `${op}: expected a versioned tensor of DLPack ${VERSION.major}, received version ${major}`,
      );
    }
    const { view, data } = readTensor(
      op,
      tensor.get("dl_tensor"),
      (tensor.get("flags") & READ_ONLY_FLAG) !== 0n,
    );
    // Memory that is already known here has an owner of its own, so the deleter is tied to a wrapper around it.
    const owner = placeOf(placeOf(data).isBorrowed ? new Pointer(view.storage.expose()) : data);
    adopt(op, owner, remove, view.storage.byteLength);
    return arrayHolding(view, owner.memory);
  } catch (error) {
    remove();
    throw error;
  }
}
