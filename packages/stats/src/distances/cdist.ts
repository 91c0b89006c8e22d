import { castView } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { ArgumentError, checkChoice, checkOptions, describe } from "@ndkit/primitives";
import { formatShape, ShapeError, type Unknown } from "@ndkit/shape";
import { checkAxes, readReals } from "../arguments.ts";
import { rescaled } from "../scaling.ts";
import { euclidean, measureDirectly, rootsOf } from "./pairs.ts";

const op = "cdist";

interface Metric {
  /** The distance between points with no coordinates. */
  readonly empty: number;
  /** Whether the coordinates keep their dtype, and are not made float64, which can round two integers to one. */
  readonly keepsDType?: boolean;
  between(a: NDArray, b: NDArray, p: number): NDArray;
}

/** A metric that reduces the sizes of the differences, which it may overwrite, along their first axis. */
function ofGaps(reduce: (gaps: NDArray, p: number) => NDArray): Metric {
  const between: Metric["between"] = (a, b, p) =>
    measureDirectly(a, b, (u, v, out) => reduce(nd.abs(u.subtract(v, { out }), { out }), p));
  return { empty: 0, between };
}

const sumsOfPowers = ofGaps((gaps, p) => nd.pow(gaps, p, { out: gaps }).sum({ axis: 0 })).between;

/** Dividing by the largest coordinate first keeps the squares from overflowing or vanishing. */
function directions(points: NDArray): NDArray {
  const out: NDArray = points.divide(points.abs().max({ axis: 1, keepdims: true }));
  return out.divide(nd.vecdot(out, out).sqrt().reshape([-1, 1]), { out });
}

/** 1 − cos θ cancels for a small angle. Half the squared distance between the directions equals it, and does not. */
function cosine(a: NDArray, b: NDArray): NDArray {
  const out = euclidean(directions(a), directions(b), { isSquared: true });
  return out.multiply(0.5, { out }).minimum(2, { out });
}

function centred(points: NDArray): NDArray {
  const along = { axis: 1, keepdims: true };
  const scaled = rescaled(points, along);
  return scaled.subtract(scaled.mean(along));
}

const metrics = {
  euclidean: { empty: 0, between: (a, b) => euclidean(a, b, { isSquared: false }) },
  sqeuclidean: { empty: 0, between: (a, b) => euclidean(a, b, { isSquared: true }) },
  cityblock: ofGaps((gaps) => gaps.sum({ axis: 0 })),
  chebyshev: ofGaps((gaps) => gaps.max({ axis: 0 })),
  minkowski: { empty: 0, between: (a, b, p) => rootsOf(sumsOfPowers(a, b, p), a, b, p) },
  cosine: { empty: Number.NaN, between: cosine },
  correlation: { empty: Number.NaN, between: (a, b) => cosine(centred(a), centred(b)) },
  hamming: {
    empty: Number.NaN,
    keepsDType: true,
    between: (a, b) => measureDirectly(a, b, (u, v) => u.notEqual(v).mean({ axis: 0 })),
  },
} satisfies Record<string, Metric>;

/** The metrics of {@link cdist}, by SciPy's names. */
export type DistanceMetric = keyof typeof metrics;

/** The options of {@link cdist}. */
export interface CdistOptions {
  /** By SciPy's name. The default is "euclidean". */
  readonly metric?: DistanceMetric;
  /** The order of the "minkowski" metric: any positive number, or Infinity. The default is 2. */
  readonly p?: number;
}

const minkowskiOrders: Record<number, DistanceMetric> = {
  1: "cityblock",
  2: "euclidean",
  Infinity: "chebyshev",
};

function readMetric(options: CdistOptions = {}): { metric: Metric; p: number } {
  const { metric = "euclidean", p = 2 } = options;
  checkChoice(op, "metric", metric, Object.keys(metrics));
  if (metric !== "minkowski" && options.p !== undefined) {
    throw new ArgumentError(`${op}: p needs the metric "minkowski", received ${describe(metric)}`);
  }
  if (typeof p !== "number" || !(p > 0)) {
    throw new ArgumentError(`${op}: p must be a positive number, received ${describe(p)}`);
  }
  return { metric: metrics[metric === "minkowski" ? (minkowskiOrders[p] ?? metric) : metric], p };
}

/**
 * The float64 distance from each row of `a` to each row of `b`. Equal rows are exactly 0 apart, and nearly equal ones
 * lose nothing to cancellation.
 *
 * @throws {@link ShapeError} unless both are matrices with the same number of columns.
 * @example
 * import { cdist } from "@ndkit/stats";
 * cdist([[0, 0], [3, 4]], [[3, 4]]).toArray(); // => [[5], [0]]
 * cdist([[1, 0]], [[0, 2], [-3, 0]], { metric: "cosine" }).toArray(); // => [[1, 2]]
 */
export function cdist(
  a: Operand,
  b: Operand,
  options?: CdistOptions,
): NDArray<"float64", [Unknown, Unknown]> {
  checkOptions(op, options, ["metric", "p"]);
  const { metric, p } = readMetric(options);
  const [from, to] = Object.entries({ a, b }).map(([name, x]) =>
    checkAxes(op, name, readReals(op, name, x), 2),
  );
  if (from.shape[1] !== to.shape[1]) {
    throw new ShapeError(
      `${op}: a and b must have as many columns, received ${formatShape(from.shape)} and ${formatShape(to.shape)}`,
    );
  }
  if (from.size === 0 || to.size === 0) return nd.full([from.shape[0], to.shape[0]], metric.empty);
  const [u, v] = [from, to].map((view) => new NDArray(metric.keepsDType ? view : castView(view, "float64")));
  return metric.between(u, v, p);
}
