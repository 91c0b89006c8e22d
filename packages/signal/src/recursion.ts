// The feedback of a filter: y[n] = u[n] − a[1] y[n − 1] − a[2] y[n − 2] − …, from rest, along the last axis.
import { apply, copyView, host, mapRow, type Op, reshapeView, routine, type View } from "@ndkit/engine";
import { conjugate } from "@ndkit/ndarray/internal";
import { convolution } from "./convolution/op.ts";
import { cutLast, reversed } from "./views.ts";

const op = "lfilter";

/** Works in place, on the items from `start` up to `end`. The latest result stays in a register, since the next waits for it. */
function feedBackReal(y: Float64Array, start: number, end: number, a: Float64Array): void {
  const [order, first] = [a.length - 1, a[1]];
  let latest = y[start];
  for (let n = start + 1; n < end; n++) {
    let sum = y[n];
    for (let k = Math.min(order, n - start); k > 1; k--) sum -= a[k] * y[n - k];
    latest = sum - first * latest;
    y[n] = latest;
  }
}

/** The same for pairs of parts. */
function feedBackComplex(y: Float64Array, start: number, end: number, a: Float64Array): void {
  for (let n = start + 2; n < end; n += 2) {
    let [real, imag] = [y[n], y[n + 1]];
    for (let k = Math.min(a.length - 2, n - start); k > 0; k -= 2) {
      real -= a[k] * y[n - k] - a[k + 1] * y[n - k + 1];
      imag -= a[k] * y[n - k + 1] + a[k + 1] * y[n - k];
    }
    y[n] = real;
    y[n + 1] = imag;
  }
}

const feedbackOp: Op<undefined, View> = routine(
  op,
  ([u, a]) => {
    const result = copyView(u);
    const taps = host.read(copyView(a, u.dtype), "float64");
    const y = host.write(result, "float64");
    const [runLane, parts] = u.dtype === "float64" ? [feedBackReal, 1] : [feedBackComplex, 2];
    const length = parts * u.shape[u.ndim - 1];
    for (let start = 0; start < parts * u.size; start += length) runLane(y, start, start + length, taps);
    return result;
  },
  {
    gradient: {
      save: ([, a], [y], [, ofA]) => [a, ofA.isWanted ? y : undefined],
      // The adjoint is the same recursion, backwards in time.
      pull([g], [a, y]) {
        const last = g.ndim - 1;
        const ofU = reversed(feedBack(reversed(g, [last]), conjugate(a)), [last]);
        if (y === undefined) return [ofU];
        // Summed over the lanes, the correlation with the results at each lag but 0, since a[0] is not read.
        const starts = y.shape.map((length, axis) => (axis === last ? length : length - 1));
        const lengths = y.shape.map((_, axis) => (axis === last ? a.size - 1 : 1));
        const dtype = g.dtype as "float64" | "complex128";
        const lags = convolution(ofU, conjugate(reversed(y)), {
          op,
          method: "direct",
          dtype,
          starts,
          lengths,
        });
        return [ofU, cutLast(reshapeView(mapRow("negative", dtype, lags), [a.size - 1]), -1, a.size)];
      },
    },
  },
);

/**
 * @param u float64, or complex128, as it must be if `a` is.
 * @param a At least two coefficients, of which the first counts as 1.
 */
export function feedBack(u: View, a: View): View {
  return apply(feedbackOp, [u, a], undefined);
}
