import type { DType } from "@ndkit/primitives";
import { type Dims, type Layout, rowMajorStrides } from "@ndkit/shape";
import { type Descriptor, describeLayout } from "./descriptor.ts";
import type { Storage } from "./memory/storage.ts";

/** An array as the engine knows it: a descriptor, placed at an offset in some storage. `NDArray` is its public face. */
export class View implements Layout {
  readonly descriptor: Descriptor;
  readonly storage: Storage;
  /** In items. */
  readonly offset: number;

  constructor(descriptor: Descriptor, storage: Storage, offset: number) {
    this.descriptor = descriptor;
    this.storage = storage;
    this.offset = offset;
  }

  static over(dtype: DType, storage: Storage, { shape, strides, offset }: Layout, isReadOnly = false): View {
    return new View(describeLayout(dtype, shape, strides, isReadOnly), storage, offset);
  }

  get dtype(): DType {
    return this.descriptor.dtype;
  }

  get shape(): Dims {
    return this.descriptor.shape;
  }

  get strides(): readonly number[] {
    return this.descriptor.strides;
  }

  get ndim(): number {
    return this.descriptor.shape.length;
  }

  get size(): number {
    return this.descriptor.size;
  }

  get isContiguous(): boolean {
    return this.descriptor.isContiguous;
  }

  get isReadOnly(): boolean {
    return this.descriptor.isReadOnly;
  }

  /** For ops and routines. Any other code moves through an array with the movement ops. */
  withLayout({ shape, strides, offset }: Layout): View {
    const { dtype, isReadOnly } = this.descriptor;
    return new View(describeLayout(dtype, shape, strides, isReadOnly), this.storage, offset);
  }
}

export function denseLayout(shape: Dims, offset = 0): Layout {
  return { shape, strides: rowMajorStrides(shape), offset };
}
