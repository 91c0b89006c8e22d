// Looking for the items of one operand among those of another.
import { View, zerosView } from "@ndkit/engine";
import { defaultDTypes, isInexact, isNumeric } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import { NDArray, viewOf } from "../../ndarray.ts";
import { asOneRow } from "../../values/axes.ts";
import { scalarView } from "../../values/items.ts";
import { materialize } from "../../values/literal.ts";
import { commonDType, isInexactView, type Operand, type Source, toSource } from "../../values/operands.ts";
import { rankTexts } from "../../values/texts.ts";
import { evaluateRow } from "../elementwise/compose.ts";
import { compareItems, locate } from "./locate.ts";
import { lookUp } from "./look-up.ts";
import { sortRows } from "./rows.ts";

/**
 * Two operands as numbers that can be compared. As in `less`, weak values round to a float array's dtype, but
 * otherwise stay exact. So a list with a bigint stays a list, since no one dtype may hold it all.
 */
export function readPair(op: string, x1: Operand, x2: Operand): Source[] {
  if (x1 instanceof NDArray && isNumeric(x1.dtype)) {
    if (x2 instanceof NDArray && isNumeric(x2.dtype)) return [viewOf(x1), viewOf(x2)];
    if (typeof x2 === "number")
      return [viewOf(x1), scalarView(op, isInexact(x1.dtype) ? x1.dtype : "float64", x2)];
  }
  const beside = [x1, x2].find((x) => x instanceof NDArray)?.dtype;
  const sources = [x1, x2].map((x) => {
    const source = toSource(op, x, beside === "bytes" ? beside : undefined);
    // An empty list suits any dtype, text included.
    return source instanceof View || sizeOf(source.shape) > 0
      ? source
      : zerosView(beside ?? "bool", source.shape);
  });
  const common = commonDType(op, sources);
  if (!isNumeric(common)) return rankTexts(op, sources as View[]).ranks;
  const rounds = sources.some(isInexactView);
  return sources.map((source) => {
    if (source instanceof View) return source;
    if (rounds) return materialize(op, source, common);
    const hasBigint =
      source.numbers === undefined && source.values.some((value) => typeof value === "bigint");
    return hasBigint ? source : materialize(op, source, defaultDTypes[source.kind]);
  });
}

/** Whether each item of `x1` equals some item of `x2`, or with `invert`, none. */
export function findAmong(op: string, x1: Operand, x2: Operand, invert: boolean): View {
  const [sought, set] = readPair(op, x1, x2);
  const sorted = () =>
    set instanceof View
      ? sortRows(op, asOneRow(op, set), "items")
      : { ...set, shape: [set.values.length], values: set.values.toSorted(compareItems) };
  const inTable = sought instanceof View && set instanceof View ? lookUp(sought, set) : undefined;
  const found = inTable ?? locate(sorted(), sought, "presence");
  return invert ? evaluateRow(op, "logicalNot", found) : found;
}
