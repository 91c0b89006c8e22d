// All that a plan depends on in an array: its dtype, shape and strides. Descriptors are interned, so that plans can be
// found by their identity.
import { type DType, dtypeInfo, dtypes } from "@ndkit/primitives";
import { type Dims, isRowMajor, rowMajorStrides, sameShape, sizeOf } from "@ndkit/shape";
import { bucketOf, hashName, Keyed, mix } from "./key.ts";

/** A copy that V8 keeps as small integers where it can, so that the code that reads such lists meets one kind. */
function compact(list: readonly number[]): number[] {
  const copy = new Array<number>(list.length);
  for (let i = 0; i < list.length; i++) copy[i] = (list[i] | 0) === list[i] ? list[i] | 0 : list[i];
  return copy;
}

export class Descriptor extends Keyed {
  readonly dtype: DType;
  /** The dtype's place in `dtypes`. */
  readonly dtypeIndex: number;
  readonly shape: Dims;
  readonly strides: readonly number[];
  /** True of a broadcast view, where one item may stand in many places, and of every view of one. */
  readonly isReadOnly: boolean;
  readonly size: number;
  readonly isContiguous: boolean;
  /** The bytes that an offset of 1 stands for. Text counts 1, so that its offsets are positions in a list. */
  readonly unit: number;
  readonly isText: boolean;
  #frozenShape: Dims | undefined;

  constructor(dtype: DType, shape: Dims, strides: readonly number[], isReadOnly: boolean) {
    super();
    const { itemSize } = dtypeInfo[dtype];
    this.dtype = dtype;
    this.dtypeIndex = dtypes.indexOf(dtype);
    this.shape = compact(shape);
    this.strides = compact(strides);
    this.isReadOnly = isReadOnly;
    this.size = sizeOf(this.shape);
    this.isContiguous = isRowMajor(shape, strides);
    this.unit = itemSize || 1;
    this.isText = itemSize === 0;
  }

  /** The shape, for a user. V8 reads frozen lists more slowly, so the engine keeps its own. */
  get frozenShape(): Dims {
    this.#frozenShape ??= Object.freeze(this.shape.slice());
    return this.#frozenShape;
  }
}

interface Entry {
  readonly hash: number;
  readonly descriptor: Descriptor;
  /** Whether it is writable, and has just the strides of a new array. */
  readonly isDense: boolean;
  readonly next: Entry | undefined;
}

const BUCKET_BITS = 12;

/** It is emptied when full. A descriptor that has been dropped stays valid, and an equal one only has plans of its own. */
const buckets = new Array<Entry | undefined>(1 << BUCKET_BITS).fill(undefined);
let count = 0;

function intern(hash: number, descriptor: Descriptor): Descriptor {
  if (++count > buckets.length) {
    buckets.fill(undefined);
    count = 1;
  }
  const { shape, strides, isReadOnly } = descriptor;
  const isDense = !isReadOnly && sameShape(strides, rowMajorStrides(shape));
  const bucket = bucketOf(hash, BUCKET_BITS);
  buckets[bucket] = { hash, descriptor, isDense, next: buckets[bucket] };
  return descriptor;
}

/** The lists are copied if they are kept, so the caller may go on using them. */
export function describeLayout(
  dtype: DType,
  shape: Dims,
  strides: readonly number[],
  isReadOnly = false,
): Descriptor {
  let hash = hashName(dtype);
  for (let axis = shape.length - 1; axis >= 0; axis--)
    hash = mix(mix(hash, shape[axis] | 0), strides[axis] | 0);
  for (let entry = buckets[bucketOf(hash, BUCKET_BITS)]; entry !== undefined; entry = entry.next) {
    const known = entry.descriptor;
    if (entry.hash !== hash || known.dtype !== dtype || known.isReadOnly !== isReadOnly) continue;
    if (sameShape(known.shape, shape) && sameShape(known.strides, strides)) return known;
  }
  return intern(hash, new Descriptor(dtype, shape, strides, isReadOnly));
}

/** That of a new row-major array: {@link describeLayout}, without listing the strides. */
export function describeDense(dtype: DType, shape: Dims): Descriptor {
  let hash = hashName(dtype);
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--] || 1) {
    hash = mix(mix(hash, shape[axis] | 0), stride | 0);
  }
  for (let entry = buckets[bucketOf(hash, BUCKET_BITS)]; entry !== undefined; entry = entry.next) {
    const known = entry.descriptor;
    if (entry.hash === hash && entry.isDense && known.dtype === dtype && sameShape(known.shape, shape))
      return known;
  }
  return intern(hash, new Descriptor(dtype, shape, rowMajorStrides(shape), false));
}
