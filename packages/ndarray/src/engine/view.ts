import {
  type DType,
  DTypeError,
  dtypeInfo,
  isNumeric,
  LimitError,
  type NumericDType,
} from "@ndkit/primitives";
import {
  allAxes,
  broadcastStrides,
  type Dims,
  formatShape,
  isRowMajor,
  type Layout,
  rowMajorStrides,
  ShapeError,
  type Span,
  sameShape,
  sizeOf,
} from "@ndkit/shape";
import { currentBackend } from "../backends/select.ts";
import { Storage } from "../memory/storage.ts";

/** An array as the engine knows it: a dtype and a layout over some storage. `NDArray` is its public face. */
export class View implements Layout {
  readonly dtype: DType;
  readonly storage: Storage;
  readonly shape: Dims;
  readonly strides: readonly number[];
  readonly offset: number;
  readonly size: number;
  /** True of a broadcast view, where one item may stand in many places, and of every view of one. */
  readonly isReadOnly: boolean;

  constructor(dtype: DType, storage: Storage, { shape, strides, offset }: Layout, isReadOnly = false) {
    this.dtype = dtype;
    this.storage = storage;
    this.shape = shape;
    this.strides = strides;
    this.offset = offset;
    this.size = sizeOf(shape);
    this.isReadOnly = isReadOnly;
  }

  get ndim(): number {
    return this.shape.length;
  }

  get isContiguous(): boolean {
    return isRowMajor(this.shape, this.strides);
  }

  withLayout(layout: Layout): View {
    return new View(this.dtype, this.storage, layout, this.isReadOnly);
  }

  permute(axes: readonly number[]): View {
    const pick = (values: readonly number[]) => axes.map((axis) => values[axis]);
    return this.withLayout({ shape: pick(this.shape), strides: pick(this.strides), offset: this.offset });
  }

  swap(a: number, b: number): View {
    return this.permute(allAxes(this.ndim).with(a, b).with(b, a));
  }

  /** The sub-array at a position along one axis, which must be in range and not negative. */
  at(axis: number, position: number): View {
    const { shape, strides, offset } = this;
    return this.withLayout({
      shape: shape.toSpliced(axis, 1),
      strides: strides.toSpliced(axis, 1),
      offset: offset + position * strides[axis],
    });
  }

  /** A slice of one axis. */
  along(axis: number, span: Span): View {
    const { shape, strides, offset } = this;
    const { first, count } = span.resolve(shape[axis]);
    return this.withLayout({
      shape: shape.with(axis, count),
      strides: span.step === 1 ? strides : strides.with(axis, strides[axis] * span.step),
      offset: count > 0 ? offset + first * strides[axis] : offset,
    });
  }

  broadcastTo(op: string, shape: Dims): View {
    if (sameShape(shape, this.shape)) return this;
    const strides = broadcastStrides(op, this, shape);
    return new View(this.dtype, this.storage, { shape, strides, offset: this.offset }, true);
  }
}

/** Each view takes a few hundred bytes of the JavaScript heap, and running out of that ends the process. */
const MAX_LISTED_VIEWS = 2 ** 21;

/** @throws {@link LimitError} for more views than one call may make. */
export function checkViewCount(op: string, count: number): void {
  if (count <= MAX_LISTED_VIEWS) return;
  throw new LimitError(`${op}: a list may have ${MAX_LISTED_VIEWS} arrays, but this takes ${count}`);
}

/** @throws {@link ShapeError} if `view` has fewer axes than `least`. */
export function checkHasAxes(op: string, view: View, least: 1 | 2): View {
  if (view.ndim >= least) return view;
  const received = view.ndim === 0 ? "a 0-d array" : formatShape(view.shape);
  throw new ShapeError(`${op}: expected at least ${least === 1 ? "1 axis" : "2 axes"}, received ${received}`);
}

export function denseLayout(shape: Dims, offset = 0): Layout {
  return { shape, strides: rowMajorStrides(shape), offset };
}

/** @throws {@link DTypeError} for `string` and `bytes`. */
export function numericDType(op: string, dtype: DType): NumericDType {
  if (isNumeric(dtype)) return dtype;
  throw new DTypeError(`${op}: expected a numeric dtype, received ${dtype}`);
}

/**
 * A new row-major array. Its items are stale, so the caller must write every one.
 *
 * @param isLazy If so, it gets no memory until that is first used.
 */
export function allocate(dtype: DType, shape: Dims, isLazy = false): View {
  if (!isNumeric(dtype)) return new View(dtype, Storage.allocateTexts(sizeOf(shape)), denseLayout(shape));
  const { itemSize } = dtypeInfo[dtype];
  // The backend decides whether memory is recycled, so it is chosen before any is lent.
  currentBackend();
  return new View(dtype, Storage.allocate(sizeOf(shape) * itemSize, isLazy), denseLayout(shape));
}
