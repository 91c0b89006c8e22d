// Arrays as text for people: a heading, then an aligned grid with the middle of long axes left out.

import { apply, checkHeap, routine, type View } from "@ndkit/engine";
import {
  Complex,
  type DType,
  decodeHalf,
  describe,
  encodeHalf,
  type Item,
  isHalf,
  LimitError,
  realDType,
} from "@ndkit/primitives";
import { type Dims, formatShape, sizeOf } from "@ndkit/shape";
import { itemReader } from "../values/items.ts";
import { type PrintSettings, printSettings } from "./print-options.ts";

/** With many axes even their ends would be too many items, so the outer ones then show fewer. */
const SHORTENED_ITEMS = 1000;
/** The text of more might pass the longest string of a runtime. */
const MAX_SHOWN_ITEMS = 2 ** 22;
/** What an item takes of the heap, in all the lists that it passes through. */
const SHOWN_BYTES = 256;
const MAX_BYTES = 16;
const GAP = "...";

function roundTo(dtype: DType, value: number): number {
  if (isHalf(dtype)) return decodeHalf(dtype, encodeHalf(dtype, value));
  return dtype === "float32" ? Math.fround(value) : value;
}

/** The fewest digits that give the item back, up to a limit. Whole digits are always shown. */
function formatNumber(dtype: DType, item: number, { precision, decimals }: PrintSettings): string {
  // Adding 0 keeps a tiny negative item from showing as -0.
  const value = decimals === null ? item : roundTo(dtype, Number(item.toFixed(decimals))) + 0;
  if (Object.is(value, -0)) return "-0";
  if (!Number.isFinite(value) || Number.isSafeInteger(value)) return String(value);
  const wholeDigits = Math.abs(value) < 2 ** 53 ? Math.trunc(Math.abs(value)).toFixed().length : 0;
  const shown = (digits: number) => Number(value.toPrecision(digits));
  let digits = 1;
  while (digits < Math.max(precision, wholeDigits) && roundTo(dtype, shown(digits)) !== value) digits++;
  return wholeDigits === 0 ? value.toExponential(digits - 1) : String(shown(digits));
}

export function formatItem(
  dtype: DType,
  item: Item,
  settings = printSettings("toString", undefined),
): string {
  if (typeof item === "number") return formatNumber(dtype, item, settings);
  if (typeof item === "string") return describe(item);
  if (item instanceof Complex) {
    const [real, imag] = [item.real, item.imag].map((part) => formatNumber(realDType(dtype), part, settings));
    return `${real}${imag.startsWith("-") ? "" : "+"}${imag}j`;
  }
  if (!(item instanceof Uint8Array)) return String(item);
  const pairs = Array.from(item.subarray(0, MAX_BYTES), (byte) => byte.toString(16).padStart(2, "0"));
  return `<${pairs.join(" ")}${item.length > MAX_BYTES ? " …" : ""}>`;
}

function checkShowable(count: number): void {
  if (count > MAX_SHOWN_ITEMS) {
    throw new LimitError(`toString: may show ${MAX_SHOWN_ITEMS} items, but these options ask for ${count}`);
  }
  checkHeap("toString", count * SHOWN_BYTES);
}

/** For each axis, the positions to show, with undefined for a gap. Inner axes are served first. */
function shownPositions(shape: Dims, { threshold, edgeItems }: PrintSettings): (number | undefined)[][] {
  const perAxis = sizeOf(shape) > threshold ? 2 * edgeItems : Infinity;
  const run = (from: number, count: number) => Array.from({ length: count }, (_, i) => from + i);
  let budget = Math.max(SHORTENED_ITEMS, perAxis ** 2);
  checkShowable(Math.min(sizeOf(shape.map((length) => Math.min(length, perAxis))), budget));
  const positions = shape.toReversed().map((length) => {
    const count = Math.min(length, perAxis, budget);
    budget = Math.floor(budget / count);
    const last = count >> 1;
    return count === length
      ? run(0, length)
      : [...run(0, count - last), undefined, ...run(length - last, last)];
  });
  return positions.reverse();
}

/** Pads cells to one width, lining real numbers up at their decimal points. */
function align(cells: readonly string[], atPoint: boolean): string[] {
  const cuts = cells.map((cell) => (atPoint ? cell.search(/\.|e[+-]|$/) : cell.length));
  const before = cuts.reduce((most, cut) => Math.max(most, cut));
  const after = cells.reduce((most, cell, i) => Math.max(most, cell.length - cuts[i]), 0);
  return cells.map((cell, i) => (" ".repeat(before - cuts[i]) + cell).padEnd(before + after));
}

/** Joins the words of one row, and begins a new line wherever the next would pass `width`. */
function wrap(words: readonly string[], width: number, newLine: string): string {
  let used = 0;
  const parts = words.map((word, i) => {
    const separator = i === 0 ? "" : used + ", ".length + word.length > width ? newLine : ", ";
    used = (separator === ", " ? used + separator.length : 0) + word.length;
    return separator + word;
  });
  return parts.join("");
}

function grid(view: View, settings: PrintSettings): string {
  const { dtype, ndim, strides } = view;
  const shown = shownPositions(view.shape, settings);
  const places = shown.reduce<number[]>(
    (starts, positions, axis) =>
      starts.flatMap((start) => positions.flatMap((i) => (i === undefined ? [] : start + i * strides[axis]))),
    [view.offset],
  );
  const items = places.map(itemReader(view));
  const cells = align(
    items.map((item) => formatItem(dtype, item, settings)),
    typeof items[0] === "number",
  );
  // A line has a bracket or a space for each axis before it, and may have as many brackets and a comma after.
  const width = settings.lineWidth - 2 * ndim - 1;

  let next = 0;
  const block = (axis: number): string => {
    if (axis === ndim) return cells[next++];
    const newLine = `,${axis < ndim - 2 ? "\n\n" : "\n"}${" ".repeat(axis + 1)}`;
    const parts = shown[axis].map((position) => (position === undefined ? GAP : block(axis + 1)));
    return `[${axis < ndim - 1 ? parts.join(newLine) : wrap(parts, width, newLine)}]`;
  };
  return block(0);
}

const printOp = routine("toString", ([view], settings: PrintSettings) => grid(view, settings), {
  gradient: "constant",
});

/** `view` is undefined for an array whose memory has gone, which can still be logged. */
export function formatArray(
  dtype: DType,
  shape: Dims,
  view: View | undefined,
  settings: PrintSettings,
): string {
  const heading = `NDArray ${dtype} ${formatShape(shape)}`;
  if (view === undefined) return `${heading} (disposed)`;
  if (view.storage.device !== undefined) return `${heading} (on ${view.storage.device.name})`;
  if (view.size === 0) return heading;
  return heading + (view.ndim === 0 ? " " : "\n") + apply(printOp, [view], settings);
}
