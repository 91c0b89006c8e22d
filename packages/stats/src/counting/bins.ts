// The two kinds of histogram bins: equal ones over a range, and those between given edges.
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { allocate, castView, copyView, type View, viewOf } from "@ndkit/ndarray/internal";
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

function placeEvenly(items: View, edges: Float64Array): View {
  const result = allocate("int32", items.shape);
  const places = result.storage.elements("int32");
  const values = doublesOf(items);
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
  return [nd.min, nd.max].map((extreme) => Number(extreme(new NDArray(items)).item()));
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
  const spaced = allocate("float64", checkLimits(op, [count + 1]));
  spaceEvenly(
    spaced.storage.elements("float64"),
    ends,
    roundingTo(range || items.size === 0 ? "float64" : dtype),
  );
  const edges = castView(spaced, dtype);
  const values = doublesOf(edges);
  if (!values.every((edge, i) => Number.isFinite(edge) && (i === 0 || values[i - 1] < edge))) {
    throw new ArgumentError(
      `${op}: ${dtype} cannot hold ${count + 1} distinct edges in ${formatShape(ends)}`,
    );
  }
  return { edges: new NDArray(edges), place: (block) => placeEvenly(block, values) };
}

function placeBySearch(items: View, edges: Float64Array): View {
  const result = allocate("int32", items.shape);
  const places = result.storage.elements("int32");
  const values = doublesOf(items);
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
  if ([items, given].every(({ dtype }) => isInteger(dtype) && dtypeInfo[dtype].itemSize === 8)) {
    return { edges, place: (block) => placeExactly(new NDArray(block), edges) };
  }
  const values = doublesOf(given);
  return { edges, place: (block) => placeBySearch(block, values) };
}
