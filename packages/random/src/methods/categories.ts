// Draws among categories. Except for a coin's, a distribution's parameters lie along the last axis of an array, whose
// other axes broadcast as any parameter does.
import {
  apply,
  broadcastView,
  castView,
  composite,
  host,
  mapRow,
  positionsUpTo,
  reduce,
  reshapeView,
  unlikely,
  type View,
} from "@ndkit/engine";
import { convertExactly } from "@ndkit/ndarray/internal";
import { ArgumentError, checkOptions, type DType, integerRange, PrecisionError } from "@ndkit/primitives";
import { broadcastPair, checkLimits, type Dims, formatShape, ShapeError, sizeOf } from "@ndkit/shape";
import { drawAll } from "../algorithms/in-addon.ts";
import {
  drawDirichlet,
  drawMultinomial,
  drawNormalizedGammas,
  type Row,
  suitsGammas,
  sumOf,
} from "../algorithms/multinomial-dirichlet.ts";
import { searchCdf } from "../algorithms/sampling.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import { trials } from "./distributions.ts";
import type {
  BernoulliOptions,
  CategoricalOptions,
  DirichletOptions,
  MultinomialOptions,
} from "./options.ts";
import {
  between,
  checkDTypeAmong,
  checkedValues,
  checkSumsToOne,
  notNegative,
  probability,
  type Rule,
  readArray,
  readParameter,
  resultShape,
  spreadOver,
} from "./parameters.ts";
import { COUNT_DTYPES, drawn, FLOAT_DTYPES, INTEGER_DTYPES } from "./results.ts";

const COIN_DTYPES: readonly DType[] = ["bool", ...COUNT_DTYPES];

export function drawBernoulli(bits: Pcg64, options: BernoulliOptions | undefined): View {
  const op = "bernoulli";
  checkOptions(op, options, ["p", "shape", "dtype"]);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "bool", COIN_DTYPES);
  const p = readParameter(op, "p", probability, options?.p ?? 0.5);
  const arrays = typeof p === "number" ? [] : [p];
  const shape = resultShape(op, options?.shape, arrays);
  const coins = drawn("bool", shape, arrays, (items) => {
    for (const array of arrays) checkedValues(op, "p", probability, array);
    const chances = typeof p === "number" ? p : spreadOver(op, shape, p, "float64");
    drawAll(bits, "bernoulli", items, [chances, 0], (start, end) => {
      for (let i = start; i < end; i++)
        items[i] = +(bits.nextDouble() < (typeof chances === "number" ? chances : chances[i]));
    });
  });
  return castView(coins, dtype);
}

/** An array of parameters, as its distributions and the categories of each. */
function readRows(
  op: string,
  name: string,
  rule: Rule,
  value: unknown,
): { view: View; batch: Dims; count: number } {
  const view = readArray(op, name, rule, value);
  const count = view.shape.at(-1);
  if (count) return { view, batch: view.shape.slice(0, -1), count };
  throw new ShapeError(
    `${op}: ${name} must have a last axis with an item for each category, received shape ${formatShape(view.shape)}`,
  );
}

/** For routines: which of the distributions each draw comes from. */
function rowsOfDraws(op: string, shape: Dims, batch: Dims): Int32Array {
  return spreadOver(
    op,
    shape,
    reshapeView(positionsUpTo(checkLimits(op, [sizeOf(batch)])[0]), batch),
    "int32",
  );
}

/** For routines: visits each row of `count` items, or else those that `rows` lists. */
function forEachRow(
  items: Float64Array,
  count: number,
  rows: Int32Array | undefined,
  visit: (row: Row, i: number) => void,
): void {
  const row = { items, start: 0, end: 0 };
  for (let i = 0; i < (rows?.length ?? items.length / count); i++) {
    row.start = (rows?.[i] ?? i) * count;
    row.end = row.start + count;
    visit(row, i);
  }
}

const logit = between("an array of numbers", -Infinity);

/** Probabilities, but for a factor in each row. They are float64 so that no draw depends on how a backend rounds. */
const weightsOp = composite(
  "categorical",
  ([logits]) => {
    const peaks = reduce("max", "float64", [logits], [logits.ndim - 1], logits.shape.with(-1, 1));
    if (unlikely(peaks, "isNotFinite")) {
      throw new ArgumentError(
        "categorical: each row of logits must have a finite greatest item, but received NaN, Infinity or only -Infinity",
      );
    }
    return mapRow("exp", "float64", mapRow("subtract", "float64", logits, peaks));
  },
  { gradient: { refusal: "categorical: has no gradient" } },
);

export function drawCategorical(bits: Pcg64, options: CategoricalOptions): View {
  const op = "categorical";
  checkOptions(op, options, ["logits", "shape", "dtype"]);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "int32", INTEGER_DTYPES);
  const { view, batch, count } = readRows(op, "logits", logit, options?.logits);
  if (count - 1 > integerRange(dtype).max) {
    throw new PrecisionError(`${op}: ${dtype} cannot hold every number below ${count}; pass dtype: "int32"`);
  }
  const shape = resultShape(op, options.shape ?? batch, []);
  const weights = apply(weightsOp, [view], undefined);
  const picks = drawn("int32", shape, [weights], (items) => {
    const rows = rowsOfDraws(op, shape, batch);
    const totals = host.write(weights, "float64");
    forEachRow(totals, count, undefined, ({ start, end }) => {
      for (let i = start + 1, total = totals[start]; i < end; i++) {
        total += totals[i];
        totals[i] = total;
      }
    });
    forEachRow(totals, count, rows, ({ start, end }, i) => {
      items[i] = searchCdf(totals, bits.nextDouble() * totals[end - 1], start, end) - start;
    });
  });
  return castView(picks, dtype);
}

/** One distribution keeps up to this many of its binomial samplers, whose tables later draws then find made. */
const MAX_SAMPLERS = 2 ** 14;

export function drawMultinomials(bits: Pcg64, options: MultinomialOptions): View {
  const op = "multinomial";
  checkOptions(op, options, ["n", "p", "shape", "dtype"]);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "int64", COUNT_DTYPES);
  const n = readArray(op, "n", trials, options?.n);
  const { view, batch, count } = readRows(op, "p", probability, options.p);
  const shape = resultShape(op, options.shape ?? broadcastPair(op, n.shape, batch), []);
  const counts = drawn("float64", checkLimits(op, [...shape, count]), [n, view], (items) => {
    checkedValues(op, "n", trials, n);
    const p = checkedValues(op, "p", probability, view);
    forEachRow(p, count, undefined, (row) => checkSumsToOne(op, sumOf(row), view.dtype));
    const sizes = spreadOver(op, shape, n, "float64");
    const samplers = Array(
      p.length === count && items.length > count ? Math.min(8 * items.length, MAX_SAMPLERS) : 0,
    );
    forEachRow(p, count, rowsOfDraws(op, shape, batch), (row, i) =>
      drawMultinomial(bits, items, i * count, row, sizes[i], samplers),
    );
  });
  return castView(convertExactly(op, counts, dtype), dtype);
}

export function drawDirichlets(bits: Pcg64, options: DirichletOptions): View {
  const op = "dirichlet";
  checkOptions(op, options, ["alpha", "shape", "dtype"]);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "float64", FLOAT_DTYPES);
  const { view, batch, count } = readRows(op, "alpha", notNegative, options?.alpha);
  const shape = resultShape(op, options.shape ?? batch, []);
  const shares = drawn("float64", checkLimits(op, [...shape, count]), [view], (items) => {
    const alpha = checkedValues(op, "alpha", notNegative, view);
    let areAllGammas = true;
    forEachRow(alpha, count, undefined, (row) => {
      areAllGammas &&= suitsGammas(row);
      const total = sumOf(row);
      if (!(total > 0 && total <= 1e300))
        throw new ArgumentError(`${op}: alpha must have a sum above 0 and at most 1e300, received ${total}`);
    });
    if (areAllGammas) {
      const spread = broadcastView(op, view, [...shape, count]);
      drawNormalizedGammas(
        bits,
        items,
        alpha.length === count ? alpha : spreadOver(op, spread.shape, spread, "float64"),
        count,
      );
      return;
    }
    forEachRow(alpha, count, rowsOfDraws(op, shape, batch), (row, i) =>
      drawDirichlet(bits, items, i * count, row),
    );
  });
  return castView(shares, dtype);
}
