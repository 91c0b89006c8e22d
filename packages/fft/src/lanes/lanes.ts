// The form in which the algorithms see an array: doubles, with one axis singled out.
import { host, type View } from "@ndkit/engine";

/** The sign of the exponent: -1 for a forward transform and 1 for an inverse one. Neither is scaled. */
export type Sign = -1 | 1;

/**
 * An `[outer, length, inner]` array of real or complex items, or a box cut from one. Each of its
 * `outer × inner` lanes is transformed by itself. Positions and steps count doubles.
 */
export class Lanes {
  /** Holding this keeps the memory from being recycled. */
  readonly parts: Float64Array;
  start: number;
  outer: number;
  length: number;
  inner: number;
  /** From one slab along the outer axis to the next. */
  slabStep: number;
  /** From one item of a lane to the next. */
  step: number;
  /** From one lane to the one beside it: 1 if the items are real, and 2 if they are complex. */
  laneStep: number;

  /** A row-major array. */
  constructor(
    parts: Float64Array,
    start: number,
    outer: number,
    length: number,
    inner: number,
    laneStep = 2,
  ) {
    this.parts = parts;
    this.start = start;
    this.outer = outer;
    this.length = length;
    this.inner = inner;
    this.laneStep = laneStep;
    this.step = inner * laneStep;
    this.slabStep = length * this.step;
  }

  /** The lanes along one axis of a row-major float64 or complex128 view. */
  static along(view: View, axis: number, access: "read" | "write"): Lanes {
    const { dtype, offset, shape } = view;
    const perItem = dtype === "float64" ? 1 : 2;
    let outer = 1;
    let inner = 1;
    for (let i = 0; i < axis; i++) outer *= shape[i];
    for (let i = axis + 1; i < shape.length; i++) inner *= shape[i];
    const parts = access === "read" ? host.read(view, "float64") : host.write(view, "float64");
    return new Lanes(parts, offset * perItem, outer, shape[axis], inner, perItem);
  }

  /** Where a slab begins. */
  at(slab: number): number {
    return this.start + slab * this.slabStep;
  }

  /** Some of the lanes. */
  box(firstSlab: number, outer: number, firstLane: number, inner: number): Lanes {
    const box = this.#copy();
    box.start = this.at(firstSlab) + firstLane * this.laneStep;
    box.outer = outer;
    box.inner = inner;
    return box;
  }

  /** Some of the items of every lane: `length` of them, from `first` on, `stride` apart. */
  items(first: number, length: number, stride = 1): Lanes {
    const items = this.#copy();
    items.start += first * this.step;
    items.length = length;
    items.step *= stride;
    return items;
  }

  /** The imaginary parts of complex items, as real ones. Their real parts are the lanes themselves. */
  get imaginary(): Lanes {
    const parts = this.#copy();
    parts.start++;
    return parts;
  }

  #copy(): Lanes {
    const copy = new Lanes(this.parts, this.start, this.outer, this.length, this.inner, this.laneStep);
    copy.slabStep = this.slabStep;
    copy.step = this.step;
    return copy;
  }
}

/** The parts of `count` complex numbers, uninitialised. */
export function allocateComplex(count: number): Float64Array {
  return host.write(host.allocate("complex128", [count]), "float64");
}
