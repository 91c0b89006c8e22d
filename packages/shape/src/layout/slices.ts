// Python's slices. JavaScript has no syntax for them, so they are written as text or with `span`.
import { checkInteger, describe } from "@ndkit/primitives";
import { IndexError } from "../errors.ts";
import { normalizeIndex } from "./axes.ts";
import { checkLimits } from "./dims.ts";
import type { Layout } from "./strides.ts";

/** `start:stop:step`, with Python's defaults where a part is undefined. Made by {@link span}. */
export class Span {
  /** The first position. A negative one counts from the end. */
  readonly start: number | undefined;
  /** The position to stop before. A negative one counts from the end. */
  readonly stop: number | undefined;
  /** The distance from one position to the next, which may be negative but not 0. */
  readonly step: number;

  constructor(start?: number | null, stop?: number | null, step?: number | null) {
    const part = (name: string, value?: number | null) =>
      value == null ? undefined : checkInteger("span", name, value);
    this.start = part("start", start);
    this.stop = part("stop", stop);
    this.step = part("step", step) ?? 1;
    if (this.step === 0) throw new IndexError("span: the step must not be 0");
    Object.freeze(this);
  }

  /** Where the span begins on an axis of this length, and how many items it takes. */
  resolve(length: number): { first: number; count: number } {
    const forward = this.step > 0;
    const [lowest, highest] = forward ? [0, length] : [-1, length - 1];
    const clamp = (index: number) => Math.min(Math.max(index < 0 ? index + length : index, lowest), highest);
    const first = this.start === undefined ? (forward ? lowest : highest) : clamp(this.start);
    const end = this.stop === undefined ? (forward ? highest : lowest) : clamp(this.stop);
    return { first, count: Math.max(0, Math.ceil((end - first) / this.step)) };
  }
}

/**
 * The slice `start:stop:step`. Leave a part undefined, or null, for its default.
 *
 * @throws {@link ArgumentError} for a part that is no integer, and {@link IndexError} for a step of 0.
 * @example
 * import { span } from "@ndkit/shape";
 * span(1, -1).resolve(5); // => { first: 1, count: 3 }
 */
export function span(start?: number | null, stop?: number | null, step?: number | null): Span {
  return new Span(start, stop, step);
}

/** In a slice, adds an axis of length 1. */
export const newaxis = null;

/** An integer (which drops its axis), text such as `"1:-1:2"`, a span, `"..."` or `newaxis`. */
export type SliceItem = number | string | Span | typeof newaxis;

const SLICE_TEXT = /^\s*([-+]?\d+)?\s*:\s*([-+]?\d+)?\s*(?::\s*([-+]?\d+)?\s*)?$/;

/** As in Python, a bound may be of any size. All those beyond the longest axis mean the same. */
function parseBound(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return Math.min(Math.max(Number(text), Number.MIN_SAFE_INTEGER), Number.MAX_SAFE_INTEGER);
}

function toSpan(op: string, item: unknown): Span {
  if (item instanceof Span) return item;
  const parts = typeof item === "string" ? SLICE_TEXT.exec(item) : null;
  if (parts === null) {
    throw new IndexError(
      `${op}: expected an integer, "start:stop:step", a span, "..." or newaxis, received ${describe(item)}`,
    );
  }
  const [start, stop, step] = parts.slice(1).map(parseBound);
  if (step === 0) throw new IndexError(`${op}: the step must not be 0, received ${describe(item)}`);
  return new Span(start, stop, step);
}

/**
 * The layout of a slice. Axes that `items` does not reach are kept whole.
 *
 * @throws {@link IndexError} for a malformed item, an integer out of range, or more items than axes.
 */
export function sliceLayout(op: string, layout: Layout, items: readonly SliceItem[]): Layout {
  const ndim = layout.shape.length;
  if (items.indexOf("...") !== items.lastIndexOf("...")) {
    throw new IndexError(`${op}: "..." may appear only once, received ${describe(items)}`);
  }
  const indexed = items.filter((item) => item !== newaxis && item !== "...").length;
  if (indexed > ndim) throw new IndexError(`${op}: received ${indexed} indices for a ${ndim}-d array`);

  const shape: number[] = [];
  const strides: number[] = [];
  let offset = layout.offset;
  let axis = 0;
  for (const item of items.includes("...") ? items : [...items, "..."]) {
    if (item === newaxis) {
      shape.push(1);
      strides.push(0);
    } else if (item === "...") {
      for (const end = axis + ndim - indexed; axis < end; axis++) {
        shape.push(layout.shape[axis]);
        strides.push(layout.strides[axis]);
      }
    } else if (typeof item === "number") {
      offset += normalizeIndex(op, item, layout.shape[axis], axis) * layout.strides[axis];
      axis++;
    } else {
      const slice = toSpan(op, item);
      const { first, count } = slice.resolve(layout.shape[axis]);
      if (count > 0) offset += first * layout.strides[axis];
      shape.push(count);
      strides.push(layout.strides[axis] * (count > 1 ? slice.step : 1));
      axis++;
    }
  }
  return { shape: checkLimits(op, shape), strides, offset };
}
