// The two kinds of histogram bins: equal ones over a range, and those between given edges.

import { allocate, castView, copyView, type View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, type DType, decodeHalf, dtypeInfo, encodeHalf, isInteger } from "@ndkit/primitives";
import { checkLimits, formatShape, ShapeError } from "@ndkit/shape";
import { doublesOf, inexactDType } from "../arguments.ts";
import { lastAtOrBefore } from "../intervals.ts";

export interface Bins {
  readonly edges: NDArray;
  /** A new int32 array of the bin of each item of a vector, counted from 1. An item in no bin gets 0. */
  place(items: View): View;
}

type Rounding = (value: number) => number;

function roundingTo(dtype: DType): Rounding {
  if (dtype === "float16") return (value) => decodeHalf(dtype, encodeHalf(dtype, value));
  return dtype === "float32" ? Math.fround : Number;
}

/** Each step is rounded just as NumPy's is, because an item on an edge changes bins with that edge's last bit. */
function spaceEvenly(edges: Float64Array, [low, high]: number[], round: Rounding): void {
  const count = edges.length - 1;
  const [first, last] = low === high ? [round(low - 0.5), round(high + 0.5)] : [low, high];
  const step = round(round(last - first) / round(count));
  for (let i = 0; i < count; i++) {
    edges[i] = Number.isFinite(step)
      ? round(round(round(i) * step) + first)
      : first * (1 - i / count) + last * (i / count);
  }
  edges[count] = last;
}

/** The next float64 below or above a normal one (Rump, Zimmermann, Boldo and Melquiond's predecessor and successor). */
const nextAfter = (value: number, direction: 1 | -1) =>
  value + direction * Math.abs(value) * (2 ** -53 + 2 ** -105);

const isLong = (dtype: DType): dtype is "int64" | "uint64" =>
  isInteger(dtype) && dtypeInfo[dtype].itemSize === 8;

/** The items as float64, each on the same side of every edge as the item itself, though a 64-bit integer is rounded. */
function valuesOf(items: View, edges: Float64Array): Float64Array {
  const values = doublesOf(items);
  if (!isLong(items.dtype)) return values;
  const exact = copyView(items).storage.write(items.dtype);
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) < 2 ** 53) continue;
    if (exact[i] < values[i]) values[i] = nextAfter(values[i], -1);
    if (exact[i] > edges[edges.length - 1]) values[i] = Number.NaN;
  }
  return values;
}

function placeEvenly(items: View, edges: Float64Array): View {
  const result = allocate("int32", items.shape);
  const places = result.storage.write("int32");
  const values = valuesOf(items, edges);
  const count = edges.length - 1;
  const [first, last] = [edges[0], edges[count]];
  // Halved, so that the width of any range is finite.
  const scale = count / (last / 2 - first / 2);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    let bin = -1;
    if (value >= first && value <= last) {
      // The estimate can be off by rounding, and the edges have the last word.
      bin = Math.min((value / 2 - first / 2) * scale, count - 1) | 0;
      while (value < edges[bin]) bin--;
      while (value >= edges[bin + 1] && bin + 1 < count) bin++;
    }
    places[i] = bin + 1;
  }
  return result;
}

function rangeOf(items: View): number[] {
  if (items.size === 0) return [0, 1];
  const [least, greatest] = [nd.min, nd.max].map(
    (extreme) => extreme(new NDArray(items)).item() as number | bigint,
  );
  const [low, high] = [Number(least), Number(greatest)];
  return [low > least ? nextAfter(low, -1) : low, high < greatest ? nextAfter(high, 1) : high];
}

/** A range about `ends` with room for `count` bins, each a few floats wide. */
function widened([low, high]: number[], count: number): number[] {
  const margin = 2 * count * Math.max(Math.abs(low) * Number.EPSILON, Number.MIN_VALUE);
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

/** Equal bins with edges of this dtype, unless it cannot tell them apart. */
function tryEqualBins(
  op: string,
  ends: number[],
  count: number,
  dtype: DType,
  round: Rounding = Number,
): Bins | undefined {
  const spaced = allocate("float64", checkLimits(op, [count + 1]));
  spaceEvenly(spaced.storage.write("float64"), ends, round);
  const edges = castView(spaced, dtype);
  const values = doublesOf(edges);
  if (!values.every((edge, i) => Number.isFinite(edge) && (i === 0 || values[i - 1] < edge)))
    return undefined;
  return { edges: new NDArray(edges), place: (block) => placeEvenly(block, values) };
}

/** `count` equal bins over `range`, or else over that of the items. */
export function equalBins(op: string, items: View, count: number, range: number[] | undefined): Bins {
  const ends = range ?? rangeOf(items);
  if (!ends.every(Number.isFinite) || ends[0] > ends[1]) {
    throw new ArgumentError(
      range
        ? `${op}: range must be finite and in ascending order, received ${formatShape(ends)}`
        : `${op}: the items span ${formatShape(ends)}, which is not finite; give a range`,
    );
  }
  // bfloat16 has too few digits to tell the edges of an ordinary histogram apart.
  const dtype = items.dtype === "bfloat16" ? "float32" : inexactDType(items.dtype);
  const mayWiden = range === undefined || ends[0] === ends[1];
  const bins =
    tryEqualBins(op, ends, count, dtype, roundingTo(range || items.size === 0 ? "float64" : dtype)) ??
    tryEqualBins(op, ends, count, "float64") ??
    (mayWiden && tryEqualBins(op, widened(ends, count), count, "float64"));
  if (bins) return bins;
  throw new ArgumentError(`${op}: float64 cannot hold ${count + 1} distinct edges in ${formatShape(ends)}`);
}

function placeBySearch(items: View, edges: Float64Array): View {
  const result = allocate("int32", items.shape);
  const places = result.storage.write("int32");
  const values = valuesOf(items, edges);
  const count = edges.length - 1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    places[i] = value >= edges[0] && value <= edges[count] ? lastAtOrBefore(edges, count, value) + 1 : 0;
  }
  return result;
}

/** Slower, but right for 64-bit integers, such as instants in nanoseconds, that float64 would round. */
function placeExactly(items: NDArray, edges: NDArray): View {
  const places = nd.searchsorted(edges.slice(":-1"), items, { side: "right" });
  return viewOf(nd.where(items.lessEqual(edges.at(-1)), places, 0n));
}

export function binsBetween(op: string, items: View, given: View): Bins {
  if (given.ndim !== 1 || given.size < 2) {
    throw new ShapeError(
      `${op}: bins must be a count or a list of at least 2 edges, received shape ${formatShape(given.shape)}`,
    );
  }
  const edges: NDArray = new NDArray(copyView(given));
  const isOrdered = edges.slice(":-1").lessEqual(edges.slice("1:"));
  if (!nd.all(isOrdered)) {
    const at = isOrdered.argmin().toNumber();
    throw new ArgumentError(
      `${op}: the edges must ascend, but ${edges.get(at + 1)} follows ${edges.get(at)}`,
    );
  }
  if (isLong(items.dtype) && isLong(given.dtype)) {
    return { edges, place: (block) => placeExactly(new NDArray(block), edges) };
  }
  const values = doublesOf(given);
  return { edges, place: (block) => placeBySearch(block, values) };
}
