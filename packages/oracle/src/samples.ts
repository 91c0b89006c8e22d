// Seeded inputs for the checker. Each is described once, and built separately by ndkit and by NumPy.
import {
  type DType,
  dtypeInfo,
  dtypes,
  encodeHalf,
  type FloatDType,
  floatFormats,
  integerRange,
  isInexact,
  isNumeric,
  realDType,
  type TypedArrayConstructor,
} from "@ndkit/primitives";
import * as nd from "ndkit";
import { Python, pythonFloat, RawArray } from "./wire.ts";

export const numericDTypes = dtypes.filter(isNumeric);
export const realDTypes = numericDTypes.filter((dtype) => dtypeInfo[dtype].kind !== "complex");

/** An argument that is spelt differently on the two sides. */
export interface Sample {
  readonly label: string;
  forNdkit(): unknown;
  forNumPy(): unknown;
}

export function isSample(value: unknown): value is Sample {
  return typeof (value as Sample | undefined)?.forNdkit === "function";
}

/** A `number` operand, which is a Python float even when it is whole. */
export function weak(value: number): Sample {
  return { label: String(value), forNdkit: () => value, forNumPy: () => new Python(pythonFloat(value)) };
}

/** Any other pair of spellings, such as a slice. */
export function spelt(ours: unknown, python: string): Sample {
  return { label: python, forNdkit: () => ours, forNumPy: () => new Python(python) };
}

let state = 1;

/** Restarts the numbers, so that a case's inputs do not depend on which cases ran before it. */
export function seed(text: string): void {
  state = [...text].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 7);
}

/** Uniform in [0, 1): a Weyl sequence through MurmurHash3's finaliser. */
export function uniform(): number {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function pick<T>(choices: readonly T[]): T {
  return choices[Math.floor(uniform() * choices.length)];
}

/** Makes one item, or one part of a complex one. Values are truncated and wrapped into an integer dtype. */
export type Values = (dtype: DType, index: number) => number | bigint;

/** Between -4 and 4, with every bit of the significand in use. */
export const ordinary: Values = (dtype) => {
  const value = 8 * (uniform() + uniform() * 2 ** -32) - 4;
  if (dtype === "bool") return value < 0 ? 0 : 1;
  return dtypeInfo[dtype].kind === "unsigned" ? Math.abs(value) : value;
};

/** Ordinary values mixed with the dtype's edges, NaN, infinities, -0 and values of any magnitude. */
export const awkward: Values = (dtype, index) => {
  const choice = uniform();
  if (choice < 0.5 || dtype === "bool") return ordinary(dtype, index);
  if (!isInexact(dtype)) {
    const { min, max } = integerRange(dtype);
    const anyBits = (BigInt(uniform() * 2 ** 32) << 32n) | BigInt(uniform() * 2 ** 32);
    return choice < 0.75
      ? pick([min, min + 1n, max, max - 1n, max / 2n + 1n, 0n])
      : anyBits >> pick([0n, 9n, 40n]);
  }
  const { bias, fractionBits } = floatFormats[realDType(dtype) as FloatDType];
  const [tiniest, largest] = [2 ** (1 - bias - fractionBits), (2 - 2 ** -fractionBits) * 2 ** bias];
  if (choice < 0.75)
    return pick([1, -1]) * pick([0, 0.5, 1, 2.5, tiniest, 2 ** (1 - bias), largest, Infinity, Number.NaN]);
  return Number(ordinary(dtype, index)) * 2 ** Math.round((uniform() - 0.5) * (choice < 0.9 ? 20 : 2 * bias));
};

const words = ["", "a", "A", "ab", "b", "é", "\uffe0", "😀", "zebra"];

/** While this is set, samples are made for a GPU. */
let maxGpuItems: number | undefined;

/** Makes samples without float32's subnormals, which a GPU takes for 0. Those with more items are only described. */
export function forGpu<T>(maxItems: number, make: () => T): T {
  maxGpuItems = maxItems;
  try {
    return make();
  } finally {
    maxGpuItems = undefined;
  }
}

function generate(dtype: DType, shape: readonly number[], values: Values): RawArray {
  const size = shape.reduce((a, b) => a * b, 1);
  if (!isNumeric(dtype)) {
    const texts = Array.from({ length: size }, () => pick(words));
    return new RawArray(
      dtype,
      shape,
      dtype === "string" ? texts : texts.map((text) => new TextEncoder().encode(text)),
    );
  }
  const least =
    maxGpuItems !== undefined && /32|bfloat|complex64/.test(dtype) && isInexact(dtype) ? 2 ** -126 : 0;
  const bytes = new Uint8Array(size * dtypeInfo[dtype].itemSize);
  const elements = new (dtypeInfo[dtype].storage as TypedArrayConstructor)(bytes.buffer);
  const bits = 8 * elements.BYTES_PER_ELEMENT;
  for (let i = 0; i < elements.length; i++) {
    let value = values(dtype, i);
    if (least > 0 && Math.abs(Number(value)) < least) value = 0 * Number(value);
    if (dtype === "float16" || dtype === "bfloat16") elements[i] = encodeHalf(dtype, Number(value));
    else if (isInexact(dtype)) elements[i] = Number(value);
    else if (bits === 64) elements[i] = typeof value === "bigint" ? value : BigInt(Math.trunc(value));
    else elements[i] = typeof value === "bigint" ? Number(BigInt.asUintN(bits, value)) : value;
  }
  return new RawArray(dtype, shape, bytes);
}

interface Recipe {
  /** The shape of the array to make, so that the view of it has `shape`. */
  base(shape: number[]): number[];
  ours(base: nd.NDArray, shape: number[]): nd.NDArray;
  python: string;
}

const sliced = (text: string, grow: (length: number) => number): Recipe => ({
  base: (shape) => shape.map(grow),
  ours: (base, shape) => base.slice(...shape.map(() => text)),
  python: `base[(np.s_[${text}],) * base.ndim + (...,)]`,
});

const recipes = {
  dense: { base: (shape) => shape, ours: (base) => base, python: "base" },
  inset: sliced("1:-2", (length) => length + 3),
  reversed: sliced("::-1", (length) => length),
  stepped: sliced("1::2", (length) => 2 * length + 1),
  transposed: { base: (shape) => shape.toReversed(), ours: (base) => base.T, python: "base.T" },
  broadcast: {
    base: (shape) => shape.map((length, axis) => (axis % 2 === 0 ? 1 : length)),
    ours: (base, shape) => nd.broadcastTo(base, shape),
    python: "np.broadcast_to(base, shape)",
  },
} satisfies Record<string, Recipe>;

export type LayoutName = keyof typeof recipes;
export const layouts = Object.keys(recipes) as LayoutName[];

export interface ArraySample extends Sample {
  readonly dtype: DType;
  readonly shape: number[];
}

/** An array argument. ndkit gets a fresh copy each time, so the function may write to it. */
export function sample(
  dtype: DType,
  shape: number[],
  layout: LayoutName = "dense",
  values = awkward,
): ArraySample {
  const recipe: Recipe = recipes[layout];
  const isSkipped = shape.reduce((a, b) => a * b, 1) > (maxGpuItems ?? Infinity);
  const base = generate(dtype, isSkipped ? [0] : recipe.base(shape), values);
  const build = ({ content }: RawArray) =>
    content instanceof Uint8Array
      ? nd.view(content.slice(), dtype)
      : nd.array(content as nd.Operand, { dtype });
  return {
    label: `${layout} ${dtype} [${shape}]`,
    dtype,
    shape,
    forNdkit: () => recipe.ours(build(base).reshape(base.shape), shape),
    forNumPy: () => new Python(recipe.python, { base, shape }),
  };
}

/** A 1-d array of exactly these values. Complex items take two each. */
export function listed(dtype: DType, values: readonly (number | bigint)[]): ArraySample {
  const length = values.length / (dtypeInfo[dtype].kind === "complex" ? 2 : 1);
  return sample(dtype, [length], "dense", (_, index) => values[index]);
}

const edgeShapes = [[], [0], [3, 0, 2], [1], [3], [31], [33], [65]];
const viewShapes = [[67], [5, 13], [2, 3, 4], [40, 35], [3, 1, 2, 5]];

/**
 * The arrays that every function meets: for each dtype, 0-d, empty and vector-sized ones and each kind of
 * view; and for a few dtypes, ones that cross tiles and threads.
 */
export function* spread(choices: readonly DType[], values = awkward): Generator<ArraySample> {
  for (const dtype of choices) {
    for (const shape of edgeShapes) yield sample(dtype, shape, "dense", values);
    for (const layout of layouts) yield sample(dtype, pick(viewShapes), layout, values);
  }
  const everyday = choices.includes("float32") ? "float32" : choices[0];
  yield sample(everyday, [pick([2047, 4097, 8193])], pick(layouts), values);
  yield sample(everyday, [263, 517], "dense", values);
  yield sample(pick(choices), [129, 3, 101], pick(layouts.slice(1)), values);
}

/** An array to go with `first`, in any layout. */
export function partner(first: ArraySample, values = awkward, dtype = first.dtype): ArraySample {
  return sample(dtype, first.shape, pick(layouts), values);
}
