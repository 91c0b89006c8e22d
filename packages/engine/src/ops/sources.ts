// Ops that make arrays from next to nothing.
import { auxiliaryKernel } from "@ndkit/kernels";
import { type DType, dtypeInfo, type NumericDType, type TypedArrayOf } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { type Descriptor, describeDense } from "../descriptor.ts";
import type { Device } from "../devices/device.ts";
import { host } from "../host.ts";
import { MAX_IMMEDIATE_BYTES, type Place, Storage } from "../memory/storage.ts";
import { register, registerWords } from "../memory/typed-arrays.ts";
import { primitive, routine } from "../op.ts";
import { anchorOn } from "../placement.ts";
import { currentTrace } from "../trace.ts";
import { View } from "../view.ts";
import { emitMap } from "./map.ts";

export const zerosOp = primitive("zeros", (_, { dtype, shape }: Descriptor) =>
  currentTrace().allocate(dtype, shape, true),
);

/** Such an array can move to another device without a copy. */
function blank(view: View): View {
  view.storage.wasBlank = true;
  return view;
}

/**
 * A new array of zeros, falses or empty texts. A large one touches no page until it is used.
 *
 * @param device For one that a user will hold. Any other goes to the device of what it meets.
 */
export function zerosView(dtype: DType, shape: Dims, device?: Place): View {
  const descriptor = describeDense(dtype, shape);
  return device
    ? apply(zerosOp, [anchorOn(device as Device)], descriptor)
    : blank(apply(zerosOp, [], descriptor));
}

/** For the ops that fill a new array piece by piece. */
export const emptyOp = primitive("empty", (_, { dtype, shape }: Descriptor) =>
  currentTrace().allocate(dtype, shape),
);

export function emptyView(dtype: DType, shape: Dims): View {
  return blank(apply(emptyOp, [], describeDense(dtype, shape)));
}

/** Its inputs are the start and the step. */
export const iotaOp = primitive("iota", (inputs, length: number) => {
  const dtype = inputs[0].dtype as NumericDType;
  return emitMap(auxiliaryKernel("iota", dtype), inputs, currentTrace().allocate(dtype, [length]));
});

/** A new vector of `start + i × step`. Both are 0-d, and int32, int64 or float64. */
export function iota(length: number, start: View, step: View): View {
  return apply(iotaOp, [start, step], length);
}

export interface Constant {
  readonly dtype: DType;
  readonly shape: Dims;
  fill(view: View): void;
}

export const constantOp = routine(
  "constant",
  (_, { dtype, shape, fill }: Constant) => {
    const view = host.allocate(dtype, shape);
    fill(view);
    return view;
  },
  { isPure: true },
);

/** A new row-major array of values from JavaScript. `fill` must write every item, through `host`. */
export function constant(dtype: DType, shape: Dims, fill: (view: View) => void): View {
  return apply(constantOp, [], { dtype, shape, fill });
}

const doubles = register("float64");
const floats = register("float32");

let lastScalar = describeDense("float64", []);

function describeScalar(dtype: DType): Descriptor {
  if (lastScalar.dtype !== dtype) lastScalar = describeDense(dtype, []);
  return lastScalar;
}

/** Whether an item of this dtype can be an immediate. */
export function fitsImmediate(dtype: DType): dtype is NumericDType {
  const { itemSize } = dtypeInfo[dtype];
  return itemSize > 0 && itemSize <= MAX_IMMEDIATE_BYTES;
}

/** A 0-d array that has no memory, of these elements as the typed array of `dtype` holds them. */
export function immediate<D extends NumericDType>(
  dtype: D,
  element: TypedArrayOf<D>[0],
  imaginary = 0,
): View {
  // One store for every class of typed array would be several times slower.
  if (dtype === "float64") doubles[0] = element as number;
  else if (dtype === "float32") floats[0] = element as number;
  else if (dtype === "int32") registerWords[0] = element as number;
  else register(dtype)[0] = element;
  if (dtype === "complex64") floats[1] = imaginary;
  const descriptor = describeScalar(dtype);
  return new View(descriptor, Storage.fromRegister(descriptor.unit), 0);
}

/** A new int32 vector of 0, 1, 2 and so on. */
export function positionsUpTo(length: number): View {
  return iota(length, immediate("int32", 0), immediate("int32", 1));
}
