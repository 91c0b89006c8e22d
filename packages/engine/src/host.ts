// How a routine reaches memory. Each access says whether it reads or writes, and is refused outside a routine.
import { cached, type GemmKernel } from "@ndkit/kernels";
import type { DType, NumericDType, TypedArrayOf } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { describeDense } from "./descriptor.ts";
import type { Update } from "./devices/device.ts";
import { hostDevice } from "./devices/select.ts";
import { Storage } from "./memory/storage.ts";
import { isInRoutine } from "./routine-depth.ts";
import { View } from "./view.ts";

function checkInRoutine(): void {
  if (!isInRoutine()) throw new Error("host memory is in reach only while a routine runs");
}

/**
 * A new row-major array, uninitialised, so the caller must write every item. Outside routines it serves only the
 * packages that read items in from files and other libraries.
 */
export function allocate(dtype: DType, shape: Dims): View {
  const descriptor = describeDense(dtype, shape);
  if (descriptor.isText) return new View(descriptor, Storage.allocateTexts(descriptor.size), 0);
  // The device decides whether memory is recycled, so it is chosen before any is allocated.
  hostDevice();
  return new View(descriptor, Storage.allocate(descriptor.size * descriptor.unit), 0);
}

/** A matrix in a routine's working memory. Its offset and strides count items. */
export interface Plane {
  readonly storage: Storage;
  readonly offset: number;
  readonly strides: readonly [row: number, column: number];
}

const NO_STACK: Dims = [];

const productOperands = cached(({ type }: GemmKernel) =>
  [0, 1, 2].map((slot) => ({
    descriptor: describeDense(type, NO_STACK),
    slot,
    byteOffset: 0,
    isWritten: slot === 2,
  })),
);

export const host = {
  allocate(dtype: DType, shape: Dims): View {
    checkInRoutine();
    return allocate(dtype, shape);
  },

  /** Gives back an array that the routine allocated, and has not returned. */
  free({ storage }: View): void {
    checkInRoutine();
    storage.dispose();
  },

  /** All of a view's storage as elements of `dtype`, in which the view begins at its `offset`. */
  read<D extends NumericDType>({ storage }: View, dtype: D): TypedArrayOf<D> {
    checkInRoutine();
    return storage.read(dtype);
  },

  write<D extends NumericDType>({ storage }: View, dtype: D): TypedArrayOf<D> {
    checkInRoutine();
    return storage.write(dtype);
  },

  /** As `read`, but valid only until the next access. It is quicker for a 0-d array. */
  peek<D extends NumericDType>({ storage }: View, dtype: D): TypedArrayOf<D> {
    checkInRoutine();
    return storage.peek(dtype);
  },

  readTexts({ storage }: View): readonly string[] {
    checkInRoutine();
    return storage.texts;
  },

  writeTexts({ storage }: View): string[] {
    checkInRoutine();
    storage.prepareToWrite();
    return storage.texts;
  },

  /**
   * Updates `c` with `a × b`, on the device. A factorisation makes thousands of products that differ in shape, so
   * this makes no plan. The items of each row of `c` must lie in order.
   *
   * @param lengths The rows, the depth and the columns, none of which may be 0.
   * @param planes `a`, `b` and `c`.
   */
  multiply(kernel: GemmKernel, lengths: Dims, planes: readonly Plane[], update: Update): void {
    checkInRoutine();
    const operands = productOperands(kernel);
    const { descriptor } = operands[0];
    const a = planes[0];
    const b = planes[1];
    const c = planes[2];
    const frame = [
      new View(descriptor, a.storage, a.offset),
      new View(descriptor, b.storage, b.offset),
      new View(descriptor, c.storage, c.offset),
    ];
    const strides = [a.strides, b.strides, c.strides] as const;
    hostDevice()
      .gemm({
        kernel,
        dtypes: [kernel.type, kernel.type],
        stack: NO_STACK,
        rows: lengths[0],
        depth: lengths[1],
        columns: lengths[2],
        strides,
        update,
      })
      .run(frame, operands);
  },
};
