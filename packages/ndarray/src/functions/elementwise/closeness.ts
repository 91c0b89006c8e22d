// Comparing arrays as wholes, and within a tolerance.

import { apply, castView, composite, reduce, View } from "@ndkit/engine";
import { checkArity, checkFlag, checkOptions, isNumeric, promoteWeak } from "@ndkit/primitives";
import { allAxes, sameShape, sizeOf, type Unless } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Result, Together } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { onlyItem } from "../../values/items.ts";
import { materialize } from "../../values/literal.ts";
import { commonDType, type Operand, type Source, toSource } from "../../values/operands.ts";
import { elementwise } from "./call.ts";
import { evaluateRow } from "./compose.ts";

/** The options of {@link arrayEqual}. */
export interface ArrayEqualOptions {
  /** Lets NaN match NaN. */
  readonly equalNan?: boolean;
}

/** The options of {@link isclose} and {@link allclose}. */
export interface IscloseOptions extends ArrayEqualOptions {
  /** The difference allowed, as a share of `abs(b)`. The default is 1e-5. */
  readonly rtol?: Operand;
  /** The difference allowed besides. The default, 1e-8, is too lax for values far below 1. */
  readonly atol?: Operand;
}

function orBothNan(op: string, matches: View, a: Source, b: Source): View {
  // Unlike isnan, this takes text, and bigints of any size.
  const nanIn = (x: Source) => evaluateRow(op, "notEqual", x, x);
  return evaluateRow(op, "logicalOr", matches, evaluateRow(op, "logicalAnd", nanIn(a), nanIn(b)));
}

const everyItem = (matches: View) => reduce("all", "bool", [matches], allAxes(matches.ndim), []);

function allEqual([a, b]: readonly Source[], equalNan: boolean): View {
  const matches = evaluateRow("arrayEqual", "equal", a, b);
  return everyItem(equalNan ? orBothNan("arrayEqual", matches, a, b) : matches);
}

const allEqualOp = composite("arrayEqual", allEqual);

interface Closeness {
  readonly op: string;
  readonly equalNan: boolean;
  /** A tolerance that is a number is part of the plan. */
  readonly rtol: Operand;
  readonly atol: Operand;
}

const closeOp = composite("isclose", ([a, b], { op, equalNan, ...tolerances }: Closeness) => {
  const [rtol, atol] = [toSource(op, tolerances.rtol), toSource(op, tolerances.atol)];
  const reference = castView(b, promoteWeak(op, b.dtype, "number"));
  const distance = evaluateRow(op, "abs", evaluateRow(op, "subtract", a, reference));
  const limit = evaluateRow(
    op,
    "add",
    atol,
    evaluateRow(op, "multiply", rtol, evaluateRow(op, "abs", reference)),
  );
  const isWithin = evaluateRow(op, "lessEqual", distance, limit);
  const isNear = evaluateRow(op, "logicalAnd", isWithin, evaluateRow(op, "isfinite", reference));
  const matches = evaluateRow(op, "logicalOr", isNear, evaluateRow(op, "equal", a, reference));
  const areClose = equalNan ? orBothNan(op, matches, a, b) : matches;
  return op === "allclose" ? everyItem(areClose) : areClose;
});

/** For "allclose", whether all of them are. */
function closeItems(op: string, left: Operand, right: Operand, options?: IscloseOptions): View {
  checkOptions(op, options, ["rtol", "atol", "equalNan"]);
  const equalNan = checkFlag(op, "equalNan", options?.equalNan);
  const sources = [toSource(op, left), toSource(op, right)];
  const common = numericDType(op, commonDType(op, sources));
  // Integers become floats, or their difference could wrap.
  const views = sources.map((source) =>
    source instanceof View ? source : materialize(op, source, promoteWeak(op, common, "number")),
  );
  return apply(closeOp, views, { op, equalNan, rtol: options?.rtol ?? 1e-5, atol: options?.atol ?? 1e-8 });
}

/**
 * Whether `abs(a − b) <= atol + rtol × abs(b)`, item by item. An infinity is close only to itself.
 *
 * @example
 * import { isclose } from "@ndkit/ndarray";
 * isclose([0.1 + 0.2, 0.31], 0.3).toArray(); // => [true, false]
 */
export function isclose<const A extends Operand, const B extends Operand>(
  a: A,
  b: B & Unless<Together<A, B>>,
  options?: IscloseOptions,
): Result<"bool"> {
  checkArity("isclose", arguments, 3);
  return new NDArray(closeItems("isclose", a, b, options));
}

/** Whether {@link isclose} holds for every item. The operands broadcast. */
export function allclose(a: Operand, b: Operand, options?: IscloseOptions): boolean {
  checkArity("allclose", arguments, 3);
  return onlyItem("allclose", closeItems("allclose", a, b, options)) as boolean;
}

/**
 * Whether two arrays have the same shape and equal items. Their dtypes may differ.
 *
 * @example
 * import { arrayEqual } from "@ndkit/ndarray";
 * arrayEqual(new Int8Array([1, 2]), [1, 2]); // => true
 * arrayEqual([NaN], [NaN], { equalNan: true }); // => true
 */
export function arrayEqual(a: Operand, b: Operand, options?: ArrayEqualOptions): boolean {
  const op = "arrayEqual";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["equalNan"]);
  const equalNan = checkFlag(op, "equalNan", options?.equalNan);
  const [left, right] = elementwise(op, "equal").read([a, b]);
  if (!sameShape(left.shape, right.shape)) return false;
  if (sizeOf(left.shape) === 0) return true;
  const [leftText, rightText] = [left, right].map((source) =>
    source instanceof View && !isNumeric(source.dtype) ? source.dtype : undefined,
  );
  if (leftText !== rightText) return false;
  const areArrays = left instanceof View && right instanceof View;
  const answer = areArrays ? apply(allEqualOp, [left, right], equalNan) : allEqual([left, right], equalNan);
  return onlyItem(op, answer) as boolean;
}
