// The rules of reductions and running totals. The results of a reduction keep its axes, so they broadcast back.
import {
  along,
  aroundAxes,
  concatViews,
  type Gradient,
  immediate,
  mapRow,
  needsRescue,
  permute,
  type ReduceParams,
  reduce,
  reshapeView,
  type ScanParams,
  scan,
  type View,
  type Vjp,
} from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { conjugate } from "@ndkit/ndarray/internal";
import { isInexact, type NumericDType } from "@ndkit/primitives";
import { allAxes, otherAxes, span } from "@ndkit/shape";

const op = "grad";

const reversed = (view: View, axis: number) => along(view, axis, span(null, null, -1));

function scanBackwards(view: View, params: ScanParams): View {
  return reversed(scan(reversed(view, params.axis), params), params.axis);
}

/** The product of the items before each one. */
function productsBefore(view: View, axis: number, dtype: NumericDType): View {
  return scan(along(view, axis, span(0, -1)), { name: "prod", dtype, axis, includeInitial: true });
}

/** For each item, the product of all the others. It does not divide, so derivatives of every order are right at zeros. */
function productsOfOthers(view: View, axes: readonly number[], dtype: NumericDType): View {
  const order = [...otherAxes(view.ndim, axes), ...axes];
  const moved = permute(view, order);
  const lines = aroundAxes(moved, allAxes(view.ndim).slice(view.ndim - axes.length));
  const products = mapRow(
    "multiply",
    dtype,
    productsBefore(lines, 1, dtype),
    reversed(productsBefore(reversed(lines, 1), 1, dtype), 1),
  );
  return permute(
    reshapeView(products, moved.shape),
    allAxes(view.ndim).map((axis) => order.indexOf(axis)),
  );
}

/** The rule of a maximum or a minimum. Items that tie share the cotangent equally. */
const extreme: Vjp<ReduceParams> = {
  save: ([x], [best]) => [x, best],
  pull([g], [x, best], { axes }) {
    const dtype = g.dtype as NumericDType;
    const areNan = mapRow("logicalAnd", "bool", mapRow("isnan", dtype, x), mapRow("isnan", dtype, best));
    const isBest = mapRow("logicalOr", "bool", mapRow("equal", dtype, x, best), areNan);
    const share = mapRow("divide", dtype, g, reduce("count", "bool", [isBest], axes, g.shape));
    return [mapRow("where", dtype, isBest, share, immediate("float32", 0))];
  },
};

const twice = (g: View, view: View, dtype: NumericDType) =>
  mapRow("multiplyNoNan", dtype, mapRow("add", g.dtype, g, g), view);

const reductions: Record<ReduceParams["name"], Vjp<ReduceParams> | "constant"> = {
  sum: { pull: (cotangents) => cotangents },
  prod: {
    save: (inputs) => inputs,
    pull: ([g], [x], { axes }) => [
      x.size === 0
        ? undefined
        : mapRow("multiplyNoNan", g.dtype, g, conjugate(productsOfOthers(x, axes, g.dtype as NumericDType))),
    ],
  },
  max: extreme,
  min: extreme,
  nanmax: extreme,
  nanmin: extreme,
  argmax: extreme,
  argmin: extreme,
  dot: {
    save: ([a, b], _, [ofA, ofB]) => [ofB.isWanted ? a : undefined, ofA.isWanted ? b : undefined],
    pull: ([g], [a, b]) => [
      b && mapRow("multiplyNoNan", g.dtype, conjugate(g), b),
      a && mapRow("multiplyNoNan", g.dtype, g, a),
    ],
  },
  squaredMagnitude: { save: (inputs) => inputs, pull: ([g], [x], { dtype }) => [twice(g, x, dtype)] },
  squaredDistance: {
    save: (inputs) => inputs,
    pull([g], [a, b], { dtype }) {
      const ofA = twice(g, mapRow("subtract", dtype, a, b), dtype);
      return [ofA, mapRow("negative", dtype, ofA)];
    },
  },
  all: "constant",
  any: "constant",
  count: "constant",
};

export function gradientOfReduction({ name, dtype }: ReduceParams): Gradient<ReduceParams, View[]> {
  return isInexact(dtype) ? reductions[name] : "constant";
}

/** Solves `s[i] = terms[i] + factors[i + 1] × s[i + 1]`, by doubling the reach of each term, as Hillis and Steele do. */
function solveRecurrence(terms: View, factors: View, axis: number): View {
  const { dtype } = terms;
  let [sums, links] = [terms, along(factors, axis, span(1))];
  for (let reach = 1; reach < terms.shape[axis]; reach *= 2) {
    const carried = mapRow("multiplyNoNan", dtype, along(sums, axis, span(reach)), links);
    const updated = mapRow("add", dtype, along(sums, axis, span(0, -reach)), carried);
    sums = concatViews(op, [updated, along(sums, axis, span(-reach))], axis, dtype);
    links = mapRow("multiply", dtype, along(links, axis, span(0, -reach)), along(links, axis, span(reach)));
  }
  return sums;
}

const withoutInitial = (view: View, { axis, includeInitial }: ScanParams) =>
  includeInitial ? along(view, axis, span(1)) : view;

const scans: Record<ScanParams["name"], Vjp<ScanParams>> = {
  sum: {
    pull: ([g], _, params) => [
      scanBackwards(withoutInitial(g, params), {
        ...params,
        dtype: workingDType(params.dtype),
        includeInitial: false,
      }),
    ],
  },
  prod: {
    save: (inputs) => inputs,
    pull([given], [items], params) {
      if (items.size === 0) return [undefined];
      const [{ axis }, dtype] = [params, workingDType(params.dtype)];
      const [g, x] = [withoutInitial(given, params), conjugate(items)];
      const before = productsBefore(x, axis, dtype);
      const products = mapRow("multiply", dtype, before, x);
      // Dividing each item out again takes linear time, but not where a product has vanished or overflowed.
      if (needsRescue(mapRow("divide", dtype, products, products), "isNotFinite")) {
        return [mapRow("multiplyNoNan", dtype, before, solveRecurrence(g, x, axis))];
      }
      return [
        mapRow(
          "divide",
          dtype,
          scanBackwards(mapRow("multiply", dtype, g, products), {
            name: "sum",
            dtype,
            axis,
            includeInitial: false,
          }),
          x,
        ),
      ];
    },
  },
};

export function gradientOfScan({ name, dtype }: ScanParams): Gradient<ScanParams, View> {
  return isInexact(dtype) ? scans[name] : "constant";
}
