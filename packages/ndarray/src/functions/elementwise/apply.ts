// Validation for every elementwise op: from what a caller passed to one map operation.
import {
  accepts,
  type ElementwiseName,
  type ElementwiseRow,
  elementwiseKernel,
  elementwiseRows,
  resultDType,
  workingDType,
} from "@ndkit/kernels";
import {
  canCastSafely,
  checkDType,
  checkOptions,
  type DType,
  DTypeError,
  dtypes,
  isInexact,
  isInteger,
  isNumeric,
  keepsKind,
  type NumericDType,
  PrecisionError,
} from "@ndkit/primitives";
import { broadcastPair, type Dims } from "@ndkit/shape";
import { map } from "../../engine/compute.ts";
import { allocate, View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import { compareExactly, findItem, isWideInteger, scalarView } from "../../values/exact.ts";
import { fitsInteger } from "../../values/items.ts";
import { materialize } from "../../values/literal.ts";
import { commonDType, readyFor, type Source, toSource } from "../../values/operands.ts";
import { checkOut, deliver, readOut } from "../../values/output.ts";

export interface ElementwiseOptions {
  /** An array to hold the result. It may overlap the operands, and they broadcast to its shape. */
  readonly out?: NDArray;
  /** The dtype to compute in, in place of the operands' common one. */
  readonly dtype?: DType;
}

const OPTIONS = ["out", "dtype"];

function notDefined(op: string, row: ElementwiseRow, dtype: DType): DTypeError {
  const expected = dtypes.filter((other) => accepts(row, other)).join(", ");
  return new DTypeError(`${op}: is not defined for ${dtype}; expected one of ${expected}`);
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

function chooseDType(
  op: string,
  row: ElementwiseRow,
  sources: Source[],
  dtype: unknown,
  out?: View,
): NumericDType {
  const fillsIntegers = out !== undefined && isInteger(out.dtype) && row.result !== "bool";
  const promoted =
    dtype === undefined
      ? commonDType(
          op,
          row.conditional ? sources.slice(1) : sources,
          fillsIntegers || !row.kinds.includes("float"),
        )
      : checkDType(op, dtype);
  if (accepts(row, promoted)) return promoted;
  const lifted = dtype === undefined ? liftDType(row, promoted, sources) : undefined;
  if (lifted === undefined) throw notDefined(op, row, promoted);
  return lifted as NumericDType;
}

/** `ids.add(1)` computes in float64, which would change an id beyond 2^53 without a word. */
function guardWideIntegers(op: string, [a, b]: Source[]): void {
  const [array, literal] = a instanceof View ? [a, b] : [b, a];
  if (!(array instanceof View) || literal instanceof View || !isWideInteger(array.dtype)) return;
  if (!literal.values.every((value) => typeof value !== "number" || Number.isInteger(value))) return;
  const limit = (sign: bigint) => scalarView(op, "int64", sign * 2n ** 53n);
  const inexact = findItem(array, "greater", limit(1n)) ?? findItem(array, "less", limit(-1n));
  if (inexact === undefined) return;
  throw new PrecisionError(
    `${op}: a number makes this ${array.dtype} array float64, which cannot hold its item ${inexact}; ` +
      `write the operand as a bigint, such as 1n, to stay exact`,
  );
}

/** An operand of a comparison. Weak values round to a float array's dtype, but otherwise stay exact. */
function comparable(op: string, source: Source, other: Source, common: DType): View {
  if (source instanceof View) return source;
  const beside = other instanceof View ? other.dtype : "int64";
  if (isInexact(beside) || source.kind === "boolean" || source.kind === "Complex") {
    return materialize(op, source, common);
  }
  const holds = (dtype: DType) =>
    source.values.every((value) => fitsInteger(dtype, value as number | bigint));
  const exact = [beside, "int64" as const, "uint64" as const].find(holds);
  if (exact !== undefined) return materialize(op, source, exact);
  // Doubling keeps a bigint that is just below every integer dtype from rounding back into range.
  const values = source.values.map((value) =>
    typeof value === "bigint" && value < -(2n ** 63n) ? 2n * value : value,
  );
  return materialize(op, { ...source, values }, "float64");
}

export function applyElementwise(
  op: ElementwiseName,
  operands: unknown[],
  options?: ElementwiseOptions,
): NDArray {
  checkOptions(op, options, OPTIONS);
  const row: ElementwiseRow = elementwiseRows[op];
  const sources = operands.map((operand) => toSource(op, operand));
  const out = readOut(op, options?.out);
  const dtype = chooseDType(op, row, sources, options?.dtype, out);
  const result = resultDType(row, dtype);
  let shape: Dims = sources[0].shape;
  for (let i = 1; i < sources.length; i++) shape = broadcastPair(op, shape, sources[i].shape);
  if (out !== undefined) {
    shape = broadcastPair(op, shape, out.shape);
    checkOut(op, out, shape, result);
  }

  const isPromoted = options?.dtype === undefined;
  if (row.guardsIntegers && isPromoted && dtype === "float64") guardWideIntegers(op, sources);
  const output = out?.dtype === result ? out : allocate(result, shape);
  if (row.compares && isPromoted) {
    const [a, b] = sources;
    compareExactly(op, comparable(op, a, b, dtype), comparable(op, b, a, dtype), output);
  } else {
    const inputs = sources.map((source, i) =>
      readyFor(op, source, i === 0 && row.conditional ? "bool" : dtype),
    );
    map(elementwiseKernel(op, workingDType(dtype)), inputs, output);
  }
  return output === out ? (options?.out as NDArray) : deliver(op, output, options?.out);
}
