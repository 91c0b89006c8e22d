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
  /** From one lane to the one beside it. */
  laneStep: number;
  /** From an item's real part to its imaginary one, or 0 if it has none. */
  imagStep: number;

  /** A row-major array, of real items if `laneStep` is 1. */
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
    this.imagStep = laneStep - 1;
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

  /** A table, as a single lane. */
  static of(parts: Float64Array): Lanes {
    return new Lanes(parts, 0, 1, parts.length / 2, 1);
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

  /** Real lanes of even length, with each two items as a complex one. */
  asPairs(): Lanes {
    const pairs = this.items(0, this.length / 2, 2);
    pairs.imagStep = this.step;
    return pairs;
  }

  /** A single lane as a matrix, whose rows are the items and whose columns are the lanes. Its steps count items. */
  asMatrix(rows: number, columns: number, rowStep = columns, columnStep = 1): Lanes {
    const matrix = this.items(0, rows, rowStep);
    matrix.inner = columns;
    matrix.laneStep = columnStep * this.step;
    return matrix;
  }

  #copy(): Lanes {
    const copy = new Lanes(this.parts, this.start, this.outer, this.length, this.inner, this.laneStep);
    copy.slabStep = this.slabStep;
    copy.step = this.step;
    copy.imagStep = this.imagStep;
    return copy;
  }
}

/** The parts of `count` complex numbers, uninitialised. */
export function allocateComplex(count: number): Float64Array {
  return host.write(host.allocate("complex128", [count]), "float64");
}
