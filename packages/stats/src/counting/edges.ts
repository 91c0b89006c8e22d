// The edges of a histogram's bins: equal ones over a range, or those that were given.
import {
  along,
  apply,
  castView,
  composite,
  copyInto,
  copyView,
  immediate,
  iota,
  mapRow,
  unlikely,
  type View,
} from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { inexactDType, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, type DType, decodeHalf, encodeHalf } from "@ndkit/primitives";
import { checkLimits, formatShape, ShapeError } from "@ndkit/shape";
import { extremesOf, onlyItem } from "../arguments.ts";
import { canEstimateBins } from "./bins.ts";

export interface Edges {
  readonly edges: View;
  /** They are so evenly spaced that an item's bin can be worked out, with no search. */
  readonly areEven: boolean;
}

interface Spacing {
  readonly op: string;
  readonly count: number;
  /** The dtype that each step is rounded to. */
  readonly rounding: DType;
  readonly dtype: DType;
}

export function round(value: number, dtype: DType): number {
  if (dtype === "float16") return decodeHalf(dtype, encodeHalf(dtype, value));
  return dtype === "float32" ? Math.fround(value) : value;
}

/**
 * Its inputs are the first edge, the last and the step. It gives the edges, whether they are finite and distinct, and
 * whether they are even. Each step is rounded just as NumPy's is, because an item on an edge changes bins with that
 * edge's last bit.
 */
const spaceEvenlyOp = composite(
  "spaceEvenly",
  ([first, last, step], { op, count, rounding, dtype }: Spacing): View[] => {
    const double = (value: number) => immediate("float64", value);
    const [length] = checkLimits(op, [count + 1]);
    const numbers = iota(length, double(0), double(1));
    let spaced: View;
    if (unlikely(step, "isNotFinite")) {
      const shares = mapRow("divide", "float64", numbers, double(count));
      const fromFirst = mapRow(
        "multiply",
        "float64",
        first,
        mapRow("subtract", "float64", double(1), shares),
      );
      spaced = mapRow("add", "float64", fromFirst, mapRow("multiply", "float64", last, shares));
    } else {
      spaced = mapRow(
        "add",
        rounding,
        mapRow("multiply", rounding, castView(numbers, rounding), step),
        first,
      );
    }
    copyInto(along(spaced, 0, count), last);
    const edges: NDArray = new NDArray(castView(spaced, dtype));
    const isBin = nd.logicalAnd(edges.slice(":-1").less(edges.slice("1:")), nd.isfinite(edges).min());
    return [viewOf(edges), viewOf(isBin.min()), canEstimateBins(castView(viewOf(edges), "float64"))];
  },
);

/** Gives undefined if the dtype cannot tell the edges apart. */
function tryEqualEdges([low, high]: number[], spacing: Spacing): Edges | undefined {
  const { count, rounding } = spacing;
  const [first, last] =
    low === high ? [round(low - 0.5, rounding), round(high + 0.5, rounding)] : [low, high];
  const step = round(round(last - first, rounding) / round(count, rounding), rounding);
  const inputs = [first, last, step].map((value) => immediate("float64", value));
  const [edges, areDistinct, areEven] = apply(spaceEvenlyOp, inputs, spacing);
  return onlyItem(areDistinct) ? { edges, areEven: onlyItem(areEven) === true } : undefined;
}

/** The next float64 below or above a normal one (Rump, Zimmermann, Boldo and Melquiond's predecessor and successor). */
const nextAfter = (value: number, direction: 1 | -1) =>
  value + direction * Math.abs(value) * (2 ** -53 + 2 ** -105);

function rangeOf(items: View): number[] {
  if (items.size === 0) return [0, 1];
  const { least, greatest } = extremesOf(items);
  const [low, high] = [Number(least), Number(greatest)];
  return [low > least ? nextAfter(low, -1) : low, high < greatest ? nextAfter(high, 1) : high];
}

/** A range about `ends` with room for `count` bins, each a few floats wide. */
function widened([low, high]: number[], count: number): number[] {
  const margin = 2 * count * Math.max(Math.abs(low) * Number.EPSILON, Number.MIN_VALUE);
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

/** `range`, or else that of the items. It must be finite. */
export function endsOf(op: string, items: View, range: number[] | undefined): number[] {
  const ends = range ?? rangeOf(items);
  if (!ends.every(Number.isFinite) || ends[0] > ends[1]) {
    throw new ArgumentError(
      range
        ? `${op}: range must be finite and in ascending order, received ${formatShape(ends)}`
        : `${op}: the items span ${formatShape(ends)}, which is not finite; give a range`,
    );
  }
  return ends;
}

/** The edges of `count` equal bins over `range`, or else over that of the items. */
export function equalEdges(op: string, items: View, count: number, range: number[] | undefined): Edges {
  const ends = endsOf(op, items, range);
  // bfloat16 has too few digits to tell the edges of an ordinary histogram apart.
  const dtype = items.dtype === "bfloat16" ? "float32" : inexactDType(items.dtype);
  const inDouble = { op, count, rounding: "float64", dtype: "float64" } as const;
  const mayWiden = range === undefined || ends[0] === ends[1];
  const edges =
    tryEqualEdges(ends, { op, count, rounding: range || items.size === 0 ? "float64" : dtype, dtype }) ??
    tryEqualEdges(ends, inDouble) ??
    (mayWiden && tryEqualEdges(widened(ends, count), inDouble));
  if (edges) return edges;
  throw new ArgumentError(`${op}: float64 cannot hold ${count + 1} distinct edges in ${formatShape(ends)}`);
}

const checkedEdgesOp = composite("checkedEdges", ([given], op: string) => {
  if (given.ndim !== 1 || given.size < 2) {
    throw new ShapeError(
      `${op}: bins must be a count or a list of at least 2 edges, received shape ${formatShape(given.shape)}`,
    );
  }
  const edges: NDArray = new NDArray(copyView(given));
  const descends = nd.logicalNot(edges.slice(":-1").lessEqual(edges.slice("1:")));
  if (!unlikely(viewOf(descends))) return viewOf(edges);
  const at = descends.argmax().toNumber();
  throw new ArgumentError(`${op}: the edges must ascend, but ${edges.get(at + 1)} follows ${edges.get(at)}`);
});

/** A copy of the edges that the caller gave. */
export function givenEdges(op: string, given: View): Edges {
  return { edges: apply(checkedEdgesOp, [given], op), areEven: false };
}
