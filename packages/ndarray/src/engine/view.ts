import { type DType, dtypeInfo, isNumeric } from "@ndkit/primitives";
import {
  allAxes,
  broadcastStrides,
  type Dims,
  isRowMajor,
  type Layout,
  rowMajorStrides,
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

export function denseLayout(shape: Dims, offset = 0): Layout {
  return { shape, strides: rowMajorStrides(shape), offset };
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
