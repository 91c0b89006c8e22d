// Validation for every elementwise op: from what a caller passed to one map operation.
import {
  type ActivationName,
  accepts,
  type ElementwiseName,
  type ElementwiseRow,
  elementwiseRows,
  resultDType,
  rowKernel,
  workingDType,
} from "@ndkit/kernels";
import {
  canCastSafely,
  checkDType,
  checkOptions,
  type DType,
  DTypeError,
  dtypes,
  isInteger,
  isNumeric,
  keepsKind,
} from "@ndkit/primitives";
import { broadcastPair, type Dims } from "@ndkit/shape";
import { map } from "../../engine/compute.ts";
import { isIntercepted } from "../../engine/dispatch.ts";
import { allocate, View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import { compareExactly } from "../../values/exact.ts";
import { commonDType, readyFor, type Source, toSource } from "../../values/operands.ts";
import { checkOut, deliver, readOut } from "../../values/output.ts";
import { applyToTexts } from "./texts.ts";
import { comparable, guardWideIntegers } from "./weak.ts";

/** The options of the functions that work item by item, such as {@link add}. */
export interface ElementwiseOptions {
  /** An array to hold the result. It may overlap the operands, and they broadcast to its shape. */
  readonly out?: NDArray;
  /** The dtype to compute in, in place of the operands' common one. */
  readonly dtype?: DType;
}

export const ELEMENTWISE_OPTIONS = ["out", "dtype"];

function takes(row: ElementwiseRow, dtype: DType): boolean {
  return accepts(row, dtype) || (row.texts === true && !isNumeric(dtype));
}

/** The dtype that takes the place of `promoted`, for which the row has no body. */
function liftDType(row: ElementwiseRow, promoted: DType, sources: Source[]): DType | undefined {
  const { others } = row;
  if (others === undefined || !isNumeric(promoted)) return undefined;
  if (others !== "widen") return others === "bool" || keepsKind(promoted, others) ? others : undefined;
  // Arrays widen one by one, as in NumPy: float16 holds int8 and uint8, though not their common int16.
  const held = sources.map((source) => (source instanceof View ? source.dtype : promoted));
  return dtypes.find((wider) => accepts(row, wider) && held.every((dtype) => canCastSafely(dtype, wider)));
}

/** The operands' common dtype. Where the result has to be an integer, a `number` counts as one. */
function promote(op: string, row: ElementwiseRow, sources: Source[], out?: View): DType {
  if (out === undefined || !isInteger(out.dtype) || row.result === "bool") {
    return commonDType(op, sources, !row.kinds.includes("float"));
  }
  const promoted = commonDType(op, sources, true);
  if (!sources.some((source) => !(source instanceof View) && source.kind === "number")) return promoted;
  // The number takes out's dtype, so that bytes minus 128 do not wrap on their way into an int16.
  const wider = commonDType(op, [...sources, out], true);
  return isInteger(wider) ? wider : promoted;
}

/** The dtype that the op computes in. */
export function chooseDType(
  op: string,
  row: ElementwiseRow,
  sources: Source[],
  dtype: unknown,
  out?: View,
): DType {
  const promoted =
    dtype === undefined
      ? promote(op, row, row.conditional ? sources.slice(1) : sources, out)
      : checkDType(op, dtype);
  if (takes(row, promoted)) return promoted;
  const lifted = dtype === undefined ? liftDType(row, promoted, sources) : undefined;
  if (lifted !== undefined) return lifted;
  const expected = dtypes.filter((other) => takes(row, other)).join(", ");
  throw new DTypeError(`${op}: is not defined for ${promoted}; expected one of ${expected}`);
}

/** Beside a `bytes` array, a Uint8Array is one item of it, unless it is a condition. */
export function readOperands(op: string, row: ElementwiseRow, operands: unknown[]): Source[] {
  const hasBytes =
    row.texts && operands.some((operand) => operand instanceof NDArray && operand.dtype === "bytes");
  return operands.map((operand, i) =>
    toSource(op, operand, hasBytes && !(i === 0 && row.conditional) ? "bytes" : undefined),
  );
}

/**
 * Applies the row `name` on behalf of the function `op`, which has checked the keys of `options`.
 *
 * @param row The row itself, if it is not in the elementwise table.
 */
export function applyRow(
  op: string,
  name: ElementwiseName | ActivationName,
  sources: Source[],
  options?: ElementwiseOptions,
  row: ElementwiseRow = elementwiseRows[name as ElementwiseName],
): NDArray {
  const out = readOut(op, options?.out);
  const dtype = chooseDType(op, row, sources, options?.dtype, out);
  const result = resultDType(row, dtype);
  let shape: Dims = sources[0].shape;
  for (let i = 1; i < sources.length; i++) shape = broadcastPair(op, shape, sources[i].shape);
  if (out !== undefined) {
    shape = broadcastPair(op, shape, out.shape);
    checkOut(op, out, shape, result);
  }

  const ready = (source: Source, i: number) =>
    readyFor(op, source, i === 0 && row.conditional ? "bool" : dtype);
  if (!isNumeric(dtype))
    return deliver(
      op,
      applyToTexts(op, name as ElementwiseName, sources.map(ready), result, shape),
      options?.out,
    );
  const isPromoted = options?.dtype === undefined;
  if (row.guardsIntegers && isPromoted && dtype === "float64") guardWideIntegers(op, sources);
  const output = out?.dtype === result ? out : allocate(result, shape, isIntercepted());
  if (row.compares && isPromoted) {
    const a = comparable(op, sources[0], sources[1], dtype);
    const b = comparable(op, sources[1], sources[0], dtype);
    compareExactly(name as ElementwiseName, a.view, b.view, output, a.rest, b.rest);
  } else {
    map(rowKernel(name, row.half ? dtype : workingDType(dtype), row), sources.map(ready), output);
  }
  return output === out ? (options?.out as NDArray) : deliver(op, output, options?.out);
}

export function applyElementwise(
  op: ElementwiseName,
  operands: unknown[],
  options?: ElementwiseOptions,
): NDArray {
  checkOptions(op, options, ELEMENTWISE_OPTIONS);
  return applyRow(op, op, readOperands(op, elementwiseRows[op], operands), options);
}
