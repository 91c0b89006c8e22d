// The dtype that an elementwise op computes in.
import { View } from "@ndkit/engine";
import { accepts, type ElementwiseRow } from "@ndkit/kernels";
import {
  canCastSafely,
  checkDType,
  type DType,
  DTypeError,
  dtypes,
  isInteger,
  isNumeric,
  keepsKind,
} from "@ndkit/primitives";
import { commonDType, type Source } from "../../values/operands.ts";

function takes(row: ElementwiseRow, dtype: DType): boolean {
  return accepts(row, dtype) || (row.texts === true && !isNumeric(dtype));
}

/** The dtype that takes the place of `promoted`, for which the row has no body. */
function liftDType(row: ElementwiseRow, promoted: DType, sources: readonly Source[]): DType | undefined {
  const { others } = row;
  if (others === undefined || !isNumeric(promoted)) return undefined;
  if (others !== "widen") return others === "bool" || keepsKind(promoted, others) ? others : undefined;
  // Arrays widen one by one, as in NumPy: float16 holds int8 and uint8, though not their common int16.
  const held = sources.map((source) => (source instanceof View ? source.dtype : promoted));
  return dtypes.find((wider) => accepts(row, wider) && held.every((dtype) => canCastSafely(dtype, wider)));
}

/** The operands' common dtype. Where the result has to be an integer, a `number` counts as one. */
function promote(op: string, row: ElementwiseRow, sources: readonly Source[], out?: View): DType {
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
  sources: readonly Source[],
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
