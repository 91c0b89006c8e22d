// A variable is the contents of some storage between two writes, and its cotangent is the gradient of the result by those
// contents. The cotangent is laid out as the storage is, so a view needs no record: its share is added at the same place.

import {
  bitcast,
  broadcastView,
  type Cotangent,
  castView,
  copyView,
  type Descriptor,
  GradientError,
  type InputInfo,
  immediate,
  iota,
  mapInto,
  mapRow,
  permute,
  positionDType,
  reduce,
  reshapeView,
  rowMapping,
  scatter,
  type View,
  windowOf,
  zerosView,
} from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { maySelfOverlap } from "@ndkit/ndarray/internal";
import type { NumericDType } from "@ndkit/primitives";
import { allAxes, type Dims, isRowMajor, type Layout, sameShape } from "@ndkit/shape";
import { noteCotangent } from "./scratch.ts";

const op = "grad";

/** Where a view lies in a variable. A view that is not tracked has no variable. */
export interface Use extends InputInfo {
  readonly variable: Variable | undefined;
  readonly offset: number;
}

/** Cotangents of 16-bit floats are float32, since 16 bits would lose most of a long sum. */
export function cotangentDType({ dtype }: Pick<View, "dtype">): NumericDType {
  return workingDType(dtype as NumericDType);
}

/** The cotangent of an input that was broadcast and cast: summed over the copies, and cast back. */
export function unbroadcast(cotangent: View, input: Pick<View, "dtype" | "shape">): View {
  const { shape } = input;
  let total = cotangent;
  if (!sameShape(total.shape, shape)) {
    const added = total.ndim - shape.length;
    const axes = allAxes(total.ndim).filter(
      (axis) => axis < added || (shape[axis - added] === 1 && total.shape[axis] !== 1),
    );
    const kept = total.shape
      .map((length, axis) => (axes.includes(axis) ? 1 : length))
      .slice(Math.max(added, 0));
    if (axes.length > 0) total = reduce("sum", cotangentDType(total), [total], axes, kept);
    total = broadcastView(op, total, shape);
  }
  return castView(total, cotangentDType(input));
}

function byFallingStride({ shape, strides }: Pick<Layout, "shape" | "strides">): number[] {
  return allAxes(shape.length).sort((a, b) => Math.abs(strides[b]) - Math.abs(strides[a]));
}

export class Variable {
  /** The row-major array that it spans, and where that begins in the storage. */
  readonly descriptor: Descriptor;
  readonly offset: number;
  /** The cotangent so far, in any shape of the right size. Undefined stands for zeros. */
  #held: View | undefined;
  /** Whether that is a dense array which nothing else reads, so that parts can be added in place. */
  #isOwned = false;

  constructor(descriptor: Descriptor, offset: number) {
    this.descriptor = descriptor;
    this.offset = offset;
  }

  get #cotangent(): View | undefined {
    return this.#held;
  }

  set #cotangent(view: View | undefined) {
    noteCotangent(this.#held, view);
    this.#held = view;
  }

  get hasCotangent(): boolean {
    return this.#cotangent !== undefined;
  }

  /** Gives up the cotangent. */
  take(): View {
    const { descriptor } = this;
    const cotangent = this.#cotangent ?? zerosView(cotangentDType(descriptor), descriptor.shape);
    this.clear();
    return sameShape(cotangent.shape, descriptor.shape)
      ? cotangent
      : reshapeView(cotangent, descriptor.shape);
  }

  clear(): void {
    this.#cotangent = undefined;
    this.#isOwned = false;
  }

  /** Passes the cotangent to the variable that this one replaced. That has one already if a snapshot of it was read. */
  handBack(earlier: Variable | undefined): void {
    if (earlier?.hasCotangent) earlier.#addWhole(this.take());
    else if (earlier !== undefined) [earlier.#cotangent, earlier.#isOwned] = [this.#cotangent, this.#isOwned];
    this.clear();
  }

  /** The cotangent as a writable vector of a view's kind of item, real or complex, and where the view begins in it. */
  #items({ descriptor, offset }: Use): { items: View; start: number } {
    const own = this.descriptor;
    if (!this.#isOwned) {
      const given = this.#cotangent;
      this.#cotangent = given === undefined ? zerosView(cotangentDType(own), own.shape) : copyView(given);
      this.#isOwned = true;
    }
    const items = reshapeView(this.#cotangent as View, [own.size]);
    if (descriptor.dtype === own.dtype) return { items, start: offset - this.offset };
    const start = offset - (this.offset * own.unit) / descriptor.unit;
    if (Number.isInteger(start)) return { items: bitcast(items, descriptor.dtype), start };
    throw new GradientError(
      "view: these complex items straddle the pairs of a tracked array; use complex(re, im)",
    );
  }

  /** The part of the cotangent that a view covers, to be changed in place. */
  region(use: Use, shape: Dims = use.descriptor.shape): View {
    const { items, start } = this.#items(use);
    return windowOf(items, shape, use.descriptor.strides, start);
  }

  /** Adds the cotangent of a view, in time that follows the size of the view. */
  add(use: Use, cotangent: NonNullable<Cotangent>): void {
    const { descriptor } = use;
    if (descriptor.size === 0) return;
    if (typeof cotangent === "function") {
      if (!maySelfOverlap(descriptor)) {
        cotangent(this.region(use));
      } else {
        const dense = zerosView(cotangentDType(descriptor), descriptor.shape);
        cotangent(dense);
        this.#addStrided(use, dense);
      }
    } else if (descriptor.isContiguous && this.#isSpannedBy(descriptor)) {
      this.#addWhole(unbroadcast(cotangent, descriptor));
    } else {
      this.#addStrided(use, unbroadcast(cotangent, descriptor));
    }
  }

  #isSpannedBy({ dtype, size }: Pick<View, "dtype" | "size">): boolean {
    return size === this.descriptor.size && dtype === this.descriptor.dtype;
  }

  #addWhole(part: View): void {
    const total = this.#cotangent;
    this.#isOwned = total !== undefined;
    this.#cotangent =
      total === undefined
        ? part
        : mapRow(
            "add",
            part.dtype,
            sameShape(total.shape, part.shape) ? total : reshapeView(total, part.shape),
            part,
          );
  }

  #addStrided(use: Use, given: View): void {
    const { dtype, strides } = use.descriptor;
    const shape = given.shape.map((length, axis) => (strides[axis] === 0 ? 1 : length));
    const part = unbroadcast(given, { dtype, shape });
    const order = byFallingStride({ shape, strides });
    const inOrder = (values: Dims) => order.map((axis) => values[axis]);
    if (this.#isSpannedBy({ dtype, size: part.size }) && isRowMajor(inOrder(shape), inOrder(strides))) {
      this.#addWhole(permute(part, order));
    } else if (!maySelfOverlap({ shape, strides })) {
      const region = this.region(use, shape);
      mapInto(region, rowMapping("add", cotangentDType(part)), [region, part]);
    } else {
      const { items, start } = this.#items(use);
      const counting = positionDType(items.size);
      const positions = windowOf(
        iota(items.size, immediate(counting, 0), immediate(counting, 1)),
        shape,
        strides,
        start,
      );
      scatter(items, part, [positions], { op, axes: [0], place: 0, action: "add" });
    }
  }
}
