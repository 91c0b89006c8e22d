import { apply, castView, composite, type View } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { checkArity, checkInteger, checkOptions, isInteger, type NumericDType } from "@ndkit/primitives";
import type { ElementwiseOptions, UnaryFunction } from "../../typing.ts";
import { deliver } from "../../values/deliver.ts";
import { fitsInteger, scalarView } from "../../values/items.ts";
import { readyFor, toSource } from "../../values/operands.ts";
import { readOut } from "../../values/output.ts";
import { elementwise } from "./call.ts";
import { byParts, evaluateRow } from "./compose.ts";
import { unary } from "./define.ts";

/** Rounds up to a whole number. Like the other roundings, it keeps the dtype. */
export const ceil = unary("ceil");
/** Rounds down to a whole number. */
export const floor = unary("floor");
/** Rounds toward zero to a whole number. */
export const trunc = unary("trunc");

/** The options of {@link round}. */
export interface RoundOptions extends ElementwiseOptions {
  /** How many decimal places to keep. The default is 0; −2 rounds to hundreds. */
  readonly decimals?: number;
}

function roundToDecimals(op: string, x: View, decimals: number): View {
  // The 16-bit floats cannot hold most powers of ten.
  const dtype = workingDType(x.dtype as NumericDType);
  const power = Number(`1e${Math.abs(decimals)}`);
  const factor = scalarView(op, dtype, isInteger(dtype) && !fitsInteger(dtype, power) ? 0 : power);
  return castView(evaluateRow(op, decimals > 0 ? "roundToFraction" : "roundToStep", x, factor), x.dtype);
}

const decimalsOp = composite("round", ([view], decimals: number) =>
  byParts("round", view, (part) => roundToDecimals("round", part, decimals)),
);
const rounding = elementwise("round", "round");

/**
 * Rounds to the nearest whole number, or to `decimals` places. Unlike `Math.round`, a tie goes to the even side.
 *
 * @example
 * import { round } from "@ndkit/ndarray";
 * round([0.5, 1.5, 2.5]).toArray(); // => [0, 2, 2]
 * round(3.14159, { decimals: 2 }).item(); // => 3.14
 */
export const round: UnaryFunction<"round", RoundOptions> = function (x, options) {
  const op = "round";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["decimals", "out", "dtype"]);
  const decimals = checkInteger(op, "decimals", options?.decimals ?? 0);
  const source = toSource(op, x);
  if (decimals === 0) return rounding.call([source], options);
  const { dtype } = rounding.ruleFor([source], options?.dtype, readOut(op, options?.out));
  if (decimals > 0 && isInteger(dtype)) return rounding.call([source], options);
  const view = castView(readyFor(op, source, dtype), dtype);
  return deliver(op, apply(decimalsOp, [view], decimals), options?.out);
};
