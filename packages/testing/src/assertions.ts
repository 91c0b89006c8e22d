import { asarray, type NDArray, type Operand } from "@ndkit/ndarray";
import { toSource } from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkFlag,
  checkOptions,
  type DType,
  isInexact,
  isNumeric,
  realDType,
} from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { formatShape } from "@ndkit/shape";
import { EXACT, itemDifference, type Tolerance, widestLike } from "./difference.ts";
import { AssertionError } from "./errors.ts";

/** The options of {@link assertEqual}. */
export interface AssertEqualOptions {
  /** Whether NaN matches NaN, as it does by default. */
  readonly equalNan?: boolean;
}

/** The options of {@link assertClose}. */
export interface AssertCloseOptions extends AssertEqualOptions {
  /**
   * The difference allowed, as a share of the expected item. The default is 1e-7 for float64, 1.3e-6 for float32,
   * 1e-3 for float16, 1.6e-2 for bfloat16, that of the parts for complex numbers, and otherwise 0.
   */
  readonly rtol?: number;
  /** The difference allowed besides. The default is 0, so an expected 0 needs this to match anything else. */
  readonly atol?: number;
}

/** The defaults of `torch.testing.assert_close`. The default `atol` is NumPy's 0, since any other passes all small values. */
const DEFAULT_RTOL: Partial<Record<DType, number>> = {
  float64: 1e-7,
  float32: 1.3e-6,
  float16: 1e-3,
  bfloat16: 1.6e-2,
};

interface Side {
  readonly array: NDArray;
  /** The array's own, unless plain values were read more precisely. */
  readonly dtype: DType;
}

/** @param mayRound Whether plain values are rounded to the other side's float dtype. */
function readSides(op: string, operands: readonly Operand[], mayRound: boolean): Side[] {
  const sources = operands.map((operand) => toSource(op, operand));
  const dtype = sources.find((source) => "dtype" in source)?.dtype;
  return operands.map((operand, i) => {
    const source = sources[i];
    // A conversion between numbers and booleans would let 2 pass for true.
    const takesDType =
      dtype !== undefined &&
      "kind" in source &&
      (source.shape.includes(0) || (isNumeric(dtype) && (dtype === "bool") === (source.kind === "boolean")));
    if (!takesDType) {
      const array: NDArray = asarray(operand);
      return { array, dtype: array.dtype };
    }
    return {
      array: asarray(operand, { dtype: isInexact(dtype) && !mayRound ? widestLike(dtype) : dtype }),
      dtype,
    };
  });
}

function checkSides(op: string, [actual, expected]: readonly Side[], tolerance: Tolerance): void {
  const formOf = ({ dtype, array }: Side) => `${dtype} ${formatShape(array.shape)}`;
  if (formOf(actual) !== formOf(expected))
    throw new AssertionError(`${op}: expected ${formOf(expected)}, received ${formOf(actual)}`);
  const difference = itemDifference(actual.array, expected.array, tolerance);
  if (difference !== undefined) throw new AssertionError(`${op}: ${difference}`);
}

/**
 * Checks that two arrays have one dtype and one shape, and that `abs(actual − expected) <= atol + rtol × abs(expected)`
 * for every item. Nothing broadcasts. Plain numbers and lists have no dtype, and go with the other side's.
 *
 * @throws {@link AssertionError} with the count of items that differ, and the one that is furthest over its tolerance.
 * @example
 * import { array } from "@ndkit/ndarray";
 * import { assertClose } from "@ndkit/testing";
 * assertClose(array([1, 2], { dtype: "float32" }).sqrt(), [1, Math.SQRT2]);
 * assertClose(array([Math.PI]).sin(), [0], { atol: 1e-15 });
 */
export function assertClose(actual: Operand, expected: Operand, options?: AssertCloseOptions): void {
  const op = "assertClose";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["rtol", "atol", "equalNan"]);
  const sides = readSides(op, [actual, expected], false);
  const [{ dtype }] = sides;
  checkSides(op, sides, {
    rtol: checkNumber(op, "rtol", options?.rtol ?? DEFAULT_RTOL[realDType(dtype)] ?? 0, "nonnegative"),
    atol: checkNumber(op, "atol", options?.atol ?? 0, "nonnegative"),
    equalNan: checkFlag(op, "equalNan", options?.equalNan, true),
  });
}

/**
 * Checks that two arrays have one dtype, one shape and equal items. NaN equals NaN, and −0 equals 0. Plain numbers
 * and lists are rounded to the other side's dtype.
 *
 * @throws {@link AssertionError} with the count of items that differ, and the one that differs most.
 * @example
 * import { arange } from "@ndkit/ndarray";
 * import { assertEqual } from "@ndkit/testing";
 * assertEqual(arange(4, { dtype: "uint8" }).reshape([2, 2]), [[0, 1], [2, 3]]);
 */
export function assertEqual(actual: Operand, expected: Operand, options?: AssertEqualOptions): void {
  const op = "assertEqual";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["equalNan"]);
  const equalNan = checkFlag(op, "equalNan", options?.equalNan, true);
  checkSides(op, readSides(op, [actual, expected], true), { ...EXACT, equalNan });
}
