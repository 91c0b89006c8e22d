import { apply, castView, checkCanAllocate, composite } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { paramsOf, toView, unitsOf, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkChoice, describe } from "@ndkit/primitives";
import { formatShape, ShapeError, type Unknown } from "@ndkit/shape";
import { checkAxes, checkReals } from "../arguments.ts";
import { euclidean } from "./euclidean.ts";
import { type Measure, measureDirectly, remeasure } from "./pairs.ts";

const op = "cdist";
const OPTIONS = ["metric", "p"];
const ALONG_ROWS = { axis: 1, keepdims: true };
/** A sum of powers above this has lost nothing that matters to underflow. */
const LEAST_SAFE_SUM = 1e-280;

interface Metric {
  /** The distance between points with no coordinates. */
  readonly empty: number;
  /** Whether the coordinates keep their dtype, and are not made float64, which can round two integers to one. */
  readonly keepsDType?: boolean;
  between(a: NDArray, b: NDArray, p: number): NDArray;
}

function direct(measure: Measure): Metric["between"] {
  return (a, b, p) => measureDirectly(a, b, measure, p);
}

function gapsBetween(u: NDArray, v: NDArray): NDArray {
  const out: NDArray = u.subtract(v);
  return out.abs({ out });
}

/** It is NaN where the sum of the powers is out of range. */
const estimateMinkowski = direct((u, v, p) => {
  const out = gapsBetween(u, v);
  const sums = nd.pow(out, p, { out }).sum({ axis: 0 });
  return nd.where(
    nd.logicalAnd(sums.greater(LEAST_SAFE_SUM), nd.isfinite(sums)),
    nd.pow(sums, 1 / p),
    Number.NaN,
  );
});

/** A high power of anything but 1 overflows or vanishes, so the unit is the largest gap itself. */
const measureMinkowski: Measure = (u, v, p) => {
  const gaps = gapsBetween(u, v);
  const peaks = gaps.max(ALONG_ROWS);
  const norms = nd.pow(nd.pow(gaps.divide(peaks), p).sum(ALONG_ROWS), 1 / p).multiply(peaks);
  // 0 or infinity in its own unit is NaN.
  return nd.where(nd.isnan(norms), peaks, norms).reshape(-1);
};

/** Dividing by the largest coordinate first keeps the squares in range, and gives parallel points one direction. */
const directionsOp = composite("directions", ([view], { isCentred }: { isCentred: boolean }) => {
  let points: NDArray = new NDArray(view);
  if (isCentred) {
    points = points.divide(new NDArray(unitsOf(view, [1], "float64")));
    points = points.subtract(points.mean(ALONG_ROWS));
  }
  const out: NDArray = points.divide(points.abs().max(ALONG_ROWS));
  return viewOf(out.divide(nd.vecdot(out, out).sqrt().reshape([-1, 1]), { out }));
});

/** 1 − cos θ cancels for a small angle. Half the squared distance between the directions equals it, and does not. */
function angular(params: { isCentred: boolean }): Metric["between"] {
  const directionsOf = (points: NDArray) => new NDArray(apply(directionsOp, [viewOf(points)], params));
  return (a, b) => {
    const out = euclidean(directionsOf(a), directionsOf(b), { isSquared: true });
    return out.multiply(0.5, { out }).minimum(2, { out });
  };
}

const metrics = {
  euclidean: { empty: 0, between: (a, b) => euclidean(a, b, { isSquared: false }) },
  sqeuclidean: { empty: 0, between: (a, b) => euclidean(a, b, { isSquared: true }) },
  cityblock: { empty: 0, between: direct((u, v) => gapsBetween(u, v).sum({ axis: 0 })) },
  chebyshev: { empty: 0, between: direct((u, v) => gapsBetween(u, v).max({ axis: 0 })) },
  minkowski: {
    empty: 0,
    between: (a, b, p) => remeasure(estimateMinkowski(a, b, p), a, b, measureMinkowski, p),
  },
  cosine: { empty: Number.NaN, between: angular({ isCentred: false }) },
  correlation: { empty: Number.NaN, between: angular({ isCentred: true }) },
  hamming: {
    empty: Number.NaN,
    keepsDType: true,
    between: direct((u, v) => u.notEqual(v).mean({ axis: 0 })),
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

const cdistOp = composite(
  op,
  ([a, b], options: CdistOptions | undefined) => {
    const { metric, p } = readMetric(options);
    checkAxes(op, "a", checkReals(op, "a", a), 2);
    checkAxes(op, "b", checkReals(op, "b", b), 2);
    if (a.shape[1] !== b.shape[1]) {
      throw new ShapeError(
        `${op}: a and b must have as many columns, received ${formatShape(a.shape)} and ${formatShape(b.shape)}`,
      );
    }
    if (a.size === 0 || b.size === 0) return viewOf(nd.full([a.shape[0], b.shape[0]], metric.empty));
    // Planning takes time in proportion to the result, so one that cannot fit is refused first.
    checkCanAllocate(op, a.shape[0] * b.shape[0] * Float64Array.BYTES_PER_ELEMENT);
    const [u, v] = [a, b].map((view) => new NDArray(metric.keepsDType ? view : castView(view, "float64")));
    return viewOf(metric.between(u, v, p));
  },
  { gradient: "norm" },
);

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
  checkArity("cdist", arguments, 3);
  return new NDArray(apply(cdistOp, [toView(op, a), toView(op, b)], paramsOf(op, options, OPTIONS)));
}
