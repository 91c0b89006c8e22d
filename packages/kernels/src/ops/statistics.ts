// The auxiliary rows of statistics and softmax: searching a table, binning, blending and skipping NaN.
import type { Loop, Table } from "../language/templates.ts";
import { select, type Value } from "../language/value.ts";
import { isBounded } from "../math/floats.ts";
import { log1p } from "../math/logarithm.ts";
import { exactOrder } from "./comparison.ts";
import { transcendental } from "./transcendental.ts";

const floats = ["float32", "float64"] as const;
const inDouble = { dtypes: ["float64"], result: "own" } as const;
const inTable = { dtypes: ["float64"], tables: ["own"], result: "int32" } as const;

/** How many times the row `bisect` halves its interval. */
export const BISECTIONS = 4;

/** The point `fraction` of the way from `low` to `high`. It steps from the nearer end, so it never passes the other. */
function lerp(low: Value, high: Value, fraction: Value): Value {
  const [gap, rest] = [high.subtract(low), fraction.like(1).subtract(fraction)];
  const stepped = select(
    fraction.less(0.5),
    low.add(gap.multiply(fraction)),
    high.subtract(gap.multiply(rest)),
  );
  return select(isBounded(gap), stepped, low.multiply(rest).add(high.multiply(fraction)));
}

/** The value at `x` on the line from `(start, low)` to `(end, high)`. */
function onLine(x: Value, start: Value, end: Value, low: Value, high: Value): Value {
  const width = end.subtract(start);
  const slope = high.subtract(low).divide(width);
  const value = slope.multiply(x.subtract(start)).add(low);
  const isInRange = isBounded(value).and(slope.abs().greaterEqual(2 ** -1022));
  // Halving keeps the width of any interval finite.
  const scale = select(isBounded(width), x.like(1), 0.5);
  const fromStart = (point: Value) => point.multiply(scale).subtract(start.multiply(scale));
  const withoutSlope = lerp(low, high, fromStart(x).divide(fromStart(end)));
  // An infinite end gives NaN when the line is drawn from it, but not when it is drawn from the other.
  const unbounded = select(value.isNan(), slope.multiply(x.subtract(end)).add(high), value);
  const areBounded = [start, end, low, high].map(isBounded).reduce((a, b) => a.and(b));
  const between = select(isInRange, value, select(areBounded, withoutSlope, unbounded));
  return select(x.equal(start).or(low.equal(high)), low, between);
}

/** The bin that starts at edge `at`, counted from 1, or 0 for an item in no bin. The last bin holds its right edge. */
function binAt(x: Value, at: Value, edges: Table): Value {
  const isInside = x.greaterEqual(edges.at(at.like(0))).and(x.lessEqual(edges.at(edges.last)));
  return select(isInside, select(at.less(edges.last), at.add(1), edges.last), 0);
}

export const statisticsRows = {
  /** Narrows down the last point at or before `x`, among the `size` ascending ones from `at`, in a binary search. */
  bisect: {
    ...inTable,
    inputs: ["own", "int32", "int32"],
    body({ tables: [points] }: Loop, x: Value, at: Value, size: Value) {
      for (let i = 0; i < BISECTIONS; i++) {
        const half = size.shiftRight(1);
        at = select(points.at(at.add(half)).lessEqual(x), at.add(half), at);
        size = size.subtract(half);
      }
      return at;
    },
  },
  /** Whether a point is NaN or less than the one before it. The table is the points themselves. */
  isOutOfOrder: {
    ...inTable,
    inputs: ["own"],
    result: "bool",
    isIndexed: true,
    body: ({ index, tables: [points] }: Loop, x: Value) => points.at(index.subtract(1)).lessEqual(x).not(),
  },
  /** `at` is the last point at or before `x`. The tables are the points and their values. */
  interpolate: {
    ...inDouble,
    inputs: ["own", "int32", "own", "own"],
    tables: ["own", "own"],
    body({ tables: [points, values] }: Loop, x: Value, at: Value, left: Value, right: Value) {
      const [start, next] = [points.at(at), at.add(1)];
      const inside = select(x.isNan(), x, onLine(x, start, points.at(next), values.at(at), values.at(next)));
      return select(x.less(start), left, select(x.greater(points.at(points.last)), right, inside));
    },
  },

  bin: {
    ...inTable,
    inputs: ["own", "int32"],
    body: ({ tables: [edges] }: Loop, x: Value, at: Value) => binAt(x, at, edges),
  },
  /**
   * As `bin`, but it estimates the edge and corrects that by at most one. `scale` is the number of bins over half their
   * range, since half of any range is finite.
   */
  equalBin: {
    ...inTable,
    inputs: ["own", "own"],
    body({ tables: [edges] }: Loop, x: Value, scale: Value) {
      const first = edges.at(edges.last.like(0));
      const estimate = x.multiply(0.5).subtract(first.multiply(0.5)).multiply(scale);
      const most = edges.last.subtract(1).convert("float64");
      const at = select(estimate.greater(0), select(estimate.less(most), estimate, most), 0).convert("int32");
      const raised = select(x.greaterEqual(edges.at(at.add(1))), at.add(1), at);
      return binAt(x, select(x.less(edges.at(at)), at.subtract(1), raised), edges);
    },
  },
  /** A 64-bit integer as a float64 on the same side of every edge: rounded down, or NaN past the `last` edge. */
  binnable: {
    dtypes: ["int64", "uint64"],
    inputs: ["own", "float64"],
    result: "float64",
    body(_: Loop, x: Value, last: Value) {
      const nearest = x.convert("float64");
      const below = nearest.subtract(nearest.abs().multiply(2 ** -53 + 2 ** -105));
      const rounded = select((exactOrder(x, nearest) as Value).less(0), below, nearest);
      return select((exactOrder(x, last) as Value).greater(0), Number.NaN, rounded);
    },
  },

  lerp: {
    ...inDouble,
    inputs: ["own", "own", "own"],
    body: (_: Loop, low: Value, high: Value, fraction: Value) =>
      select(fraction.greater(0), lerp(low, high, fraction), low),
  },
  /** The mean of two items, which overflows only if it is out of range. */
  midpoint: {
    ...inDouble,
    inputs: ["own", "own"],
    body(_: Loop, low: Value, high: Value) {
      const sum = low.add(high);
      return select(isBounded(sum), sum.multiply(0.5), low.multiply(0.5).add(high.multiply(0.5)));
    },
  },

  /** |u − v|², from |u|², |v|² and u·v. It is NaN where cancellation has cost over 6 bits of 53, or is out of range. */
  squareFromProducts: {
    ...inDouble,
    inputs: ["own", "own", "own"],
    body(_: Loop, uv: Value, uu: Value, vv: Value) {
      const squares = uu.add(vv);
      const estimate = squares.subtract(uv.add(uv));
      const isTrusted = estimate.greater(squares.multiply(2 ** -6)).and(estimate.greater(1e-280));
      return select(isTrusted.and(isBounded(estimate)), estimate, Number.NaN);
    },
  },
  replaceNan: {
    dtypes: floats,
    inputs: ["own", "own"],
    result: "own",
    body: (_: Loop, x: Value, fill: Value) => select(x.isNan(), fill, x),
  },

  /** `exp(x − peak)`, with the bits of those two steps. */
  shiftedExp: {
    dtypes: floats,
    inputs: ["own", "own"],
    result: "own",
    body: (_: Loop, x: Value, peak: Value) => transcendental.exp.body(x.subtract(peak)),
  },
  /** `log(sum(exp(x)))`, from the peak, how many terms of `shiftedExp` are 1, and the sum of the others. */
  logOfTerms: {
    dtypes: floats,
    inputs: ["own", "own", "own"],
    result: "own",
    body: (_: Loop, peak: Value, ones: Value, others: Value) =>
      select(isBounded(peak), log1p(others.add(ones.subtract(1))).add(peak), peak),
  },
} as const;
