// Arrays to and from DLPack's tensors, without copies.
import type { NDArray } from "@ndkit/ndarray";
import { FreedError, LongPointer, NullPointerError, Pointer } from "@ndkit/pointer";
import {
  adopt,
  allocateLoan,
  bytesWithin,
  checkDeallocator,
  checkPointer,
  holdReference,
  openLoanDeleter,
  Place,
  placeOf,
  pointerAt,
} from "@ndkit/pointer/internal";
import { ArgumentError, checkArity, dtypeInfo, LimitError } from "@ndkit/primitives";
import { checkShape, MAX_AXES } from "@ndkit/shape";
import {
  CPU,
  DLManagedTensor,
  DLManagedTensorVersioned,
  type DLTensor,
  fromDataType,
  HOST_DEVICES,
  isVersioned,
  READ_ONLY_FLAG,
  toDataType,
  VERSION,
} from "./dlpack-layout.ts";
import { arrayHolding, itemsAt } from "./sharing.ts";
import { type Strided, shareWithC } from "./storage.ts";

/** The tensors made here whose deleters have not yet run, by address. */
const exported = new Map<bigint, DLManagedTensorVersioned>();
/** The addresses of the tensors that arrays have taken over, and not yet deleted. */
const imported = new Set<bigint>();

/** The address of the one deleter that serves every tensor of this thread. */
let deleter: bigint | undefined;

function deleteExported(address: bigint): void {
  const tensor = exported.get(address);
  if (tensor === undefined) throw new FreedError("deleter: the DLPack tensor has already been deleted");
  tensor.deallocate();
}

/**
 * A tensor that shares an array's memory, with any strides. A broadcast view is marked as read-only.
 *
 * The tensor and the memory last until its consumer calls its deleter, from any thread, even after this one has ended.
 * If it is never handed over, `close()` it.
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
  checkArity(op, arguments, 1);
  const { bytes, dtype, shape, strides, offset, isReadOnly } = shareWithC(op, array);
  deleter ??= openLoanDeleter(op, deleteExported);
  // One block has the struct, then the shape, then the strides.
  const structBytes = DLManagedTensorVersioned.prototype.sizeof();
  const lists = BigInt64Array.from([...shape, ...strides], BigInt);
  // A loan holds its buffer by the first byte, which an empty array may lack.
  const lent = bytes.byteLength > 0 ? bytes : new Uint8Array(1);
  const loan = allocateLoan(op, structBytes + lists.byteLength, lent, () => exported.delete(loan.address));
  const block = pointerAt(new Place(loan));
  const list = block.getPointer(structBytes).getPointer(LongPointer).put(lists);
  const tensor = new DLManagedTensorVersioned(block)
    .capacity(1)
    .put("version", VERSION)
    .put("deleter", deleter)
    .put("flags", isReadOnly ? READ_ONLY_FLAG : 0n)
    .put("dl_tensor", {
      // Many consumers ignore byte_offset, so the address is that of the first item.
      data: array.size === 0 ? null : new Pointer(bytes).position(offset * dtypeInfo[dtype].itemSize),
      device: { device_type: CPU },
      ndim: shape.length,
      dtype: toDataType(dtype),
      shape: list,
      strides: list.getPointer(shape.length),
    });
  exported.set(loan.address, tensor.getPointer());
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

function readTensor(op: string, tensor: DLTensor): { items: Strided; data: Place } {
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
  const data = placeOf(tensor.get("data"));
  const skipped = toSafeInteger(op, "byte_offset", tensor.get("byte_offset"));
  return { items: itemsAt(op, data, { dtype, shape, strides }, skipped), data };
}

type Managed = DLManagedTensor | DLManagedTensorVersioned;

function tensorAt(op: string, place: Place): Managed {
  const bytesFor = ({ prototype }: { prototype: Pointer }) => bytesWithin(op, place, 0, prototype.sizeof());
  const unversioned = bytesFor(DLManagedTensor).getPointer(DLManagedTensor);
  if (!isVersioned(unversioned)) return unversioned;
  // One made here is read through its own pointer, which knows the memory that it refers to.
  const versioned = exported.get(unversioned.address()) ?? bytesFor(DLManagedTensorVersioned);
  return versioned.getPointer(DLManagedTensorVersioned);
}

/** Takes over a tensor from the pointer to it, and returns the function that deletes it. */
function takeOver(op: string, pointer: Pointer): { tensor: Managed; remove(): void } {
  const place = placeOf(pointer);
  if (place.isNull)
    throw new NullPointerError(`${op}: the pointer is null, as it is once its tensor has been taken over`);
  const tensor = tensorAt(op, place);
  const address = tensor.address();
  const deleter = (tensor as DLManagedTensor).get("deleter");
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

/** The flags, which an unversioned tensor lacks. Of another version's fields, only the deleter may be read. */
function flagsOf(op: string, tensor: Managed): bigint {
  if (tensor instanceof DLManagedTensor) return 0n;
  const major = tensor.get("version").get("major");
  if (major === VERSION.major) return tensor.get("flags");
  throw new ArgumentError(`${op}: expected a tensor of DLPack ${VERSION.major}, received version ${major}`);
}

/**
 * An array over the memory of a `DLManagedTensorVersioned` or a `DLManagedTensor`, which it takes over: the pointer
 * becomes null.
 *
 * The tensor's deleter runs once: when the array is disposed, when it and all its views are collected, or at once if
 * the tensor is refused.
 *
 * @throws unless the tensor is unversioned or of version 1, in main memory, and of a dtype that ndkit has.
 * @example
 * import { fromDLPack, toDLPack } from "@ndkit/interop";
 * import { arange } from "@ndkit/ndarray";
 * using reversed = fromDLPack(toDLPack(arange(3).slice("::-1")));
 * reversed.toArray(); // => [2, 1, 0]
 */
export function fromDLPack(source: Pointer | bigint): NDArray {
  const op = "fromDLPack";
  checkArity(op, arguments, 1);
  const { tensor, remove } = takeOver(
    op,
    typeof source === "bigint" ? new Pointer(source) : checkPointer(op, source),
  );
  try {
    const isReadOnly = (flagsOf(op, tensor) & READ_ONLY_FLAG) !== 0n;
    const { items, data } = readTensor(op, (tensor as DLManagedTensor).get("dl_tensor"));
    // Memory that is already known here has an owner of its own, so the deleter is tied to a wrapper around it.
    const owner = data.isBorrowed ? placeOf(new Pointer(items.bytes)) : data;
    owner.memory.isReadOnly = isReadOnly;
    adopt(op, owner, checkDeallocator(op, remove), items.bytes.byteLength);
    return arrayHolding(items, owner.memory);
  } catch (error) {
    remove();
    throw error;
  }
}
