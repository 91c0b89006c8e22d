import {
  ArgumentError,
  checkDType,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  describe,
  isInteger,
} from "@ndkit/primitives";
import { checkShape, type Dims, resolveShape } from "@ndkit/shape";
import { castView, copyInto, copyView, reshapeView } from "../../engine/compute.ts";
import { allocate, View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import { convertExactly, scalarView } from "../../values/exact.ts";
import { itemWriter } from "../../values/items.ts";
import { commonDType, type Operand, readyFor, toSource, toView } from "../../values/operands.ts";

export interface CreationOptions {
  readonly dtype?: DType;
}

export interface ArrayOptions extends CreationOptions {
  /** Arranges the items in this shape. One length may be -1. */
  readonly shape?: number | Dims;
}

export interface AsarrayOptions extends ArrayOptions {
  /** `true` always copies, and `false` throws where a copy would be needed. */
  readonly copy?: boolean | null;
}

function dtypeOption(op: string, options: CreationOptions | undefined, fallback: DType): DType {
  return options?.dtype === undefined ? fallback : checkDType(op, options.dtype);
}

function convert(
  op: string,
  data: Operand,
  options: ArrayOptions | undefined,
  copy: boolean | undefined,
): NDArray {
  const source = toSource(op, data, options?.dtype);
  const dtype = dtypeOption(op, options, commonDType(op, [source]));
  const shape = options?.shape === undefined ? undefined : resolveShape(op, source.shape, options.shape);
  let view = castView(readyFor(op, source, dtype), dtype);
  if (shape !== undefined) view = reshapeView(view, shape);

  const isShared = source instanceof View && view.storage === source.storage && !Array.isArray(data);
  if (copy === false && !isShared) {
    throw new ArgumentError(`${op}: copy is false, but making this ${dtype} array takes a copy`);
  }
  if (copy && isShared) return new NDArray(copyView(view));
  return view === source && data instanceof NDArray ? data : new NDArray(view);
}

/**
 * A new array with a copy of `data`. Numbers give float64, bigints int64 and booleans bool.
 *
 * @throws if lists are ragged, or if `dtype` is an integer dtype that cannot hold a value exactly.
 * @example
 * import { array } from "@ndkit/ndarray";
 * array([[1, 2], [3, 4]], { dtype: "float32" }).shape; // => [2, 2]
 */
export function array(data: Operand, options?: ArrayOptions): NDArray {
  checkOptions("array", options, ["dtype", "shape"]);
  return convert("array", data, options, true);
}

/**
 * As {@link array}, but an array or a typed array of the right dtype shares its memory with the result.
 *
 * @example
 * import { asarray } from "@ndkit/ndarray";
 * const floats = new Float32Array(6);
 * asarray(floats, { shape: [2, 3] }).set([1, 0], 5);
 * floats[3]; // => 5
 */
export function asarray(data: Operand, options?: AsarrayOptions): NDArray {
  checkOptions("asarray", options, ["dtype", "shape", "copy"]);
  const copy = options?.copy ?? undefined;
  return convert("asarray", data, options, copy === undefined ? copy : checkFlag("asarray", "copy", copy));
}

function filled(
  op: string,
  shape: number | Dims,
  value: Operand,
  options?: CreationOptions,
  like?: DType,
): NDArray {
  checkOptions(op, options, ["dtype"]);
  const dims = checkShape(op, shape);
  const source = toSource(op, value, options?.dtype ?? like);
  const dtype = dtypeOption(op, options, like ?? commonDType(op, [source]));
  const items = readyFor(op, source, dtype).broadcastTo(op, dims);
  return new NDArray(copyView(items, dtype));
}

function filledLike(op: string, x: Operand, value: Operand, options?: CreationOptions): NDArray {
  const { shape, dtype } = toView(op, x);
  return filled(op, shape, value, options, dtype);
}

/** A new array with `value` everywhere. The dtype follows the value, as in {@link array}. */
export function full(shape: number | Dims, value: Operand, options?: CreationOptions): NDArray {
  return filled("full", shape, value, options);
}

/** A new array of zeros, float64 by default. */
export function zeros(shape: number | Dims, options?: CreationOptions): NDArray {
  return filled("zeros", shape, 0, options);
}

/** A new array of ones, float64 by default. */
export function ones(shape: number | Dims, options?: CreationOptions): NDArray {
  return filled("ones", shape, 1, options);
}

/** A new array to be filled later. It holds zeros, so that no earlier array's items can show through. */
export function empty(shape: number | Dims, options?: CreationOptions): NDArray {
  return filled("empty", shape, 0, options);
}

/** {@link full}, with the shape and by default the dtype of `x`. */
export function fullLike(x: Operand, value: Operand, options?: CreationOptions): NDArray {
  return filledLike("fullLike", x, value, options);
}

/** {@link zeros}, with the shape and by default the dtype of `x`. */
export function zerosLike(x: Operand, options?: CreationOptions): NDArray {
  return filledLike("zerosLike", x, 0, options);
}

/** {@link ones}, with the shape and by default the dtype of `x`. */
export function onesLike(x: Operand, options?: CreationOptions): NDArray {
  return filledLike("onesLike", x, 1, options);
}

/** {@link empty}, with the shape and by default the dtype of `x`. */
export function emptyLike(x: Operand, options?: CreationOptions): NDArray {
  return filledLike("emptyLike", x, 0, options);
}

export interface EyeOptions extends CreationOptions {
  /** Which diagonal holds the ones: positive is above the main one. */
  readonly k?: number;
}

/**
 * A matrix with ones on a diagonal and zeros elsewhere. It is square unless `columns` is given.
 *
 * @example
 * import { eye } from "@ndkit/ndarray";
 * eye(2, 3, { k: 1 }).toArray(); // => [[0, 1, 0], [0, 0, 1]]
 */
export function eye(rows: number, options?: EyeOptions): NDArray;
export function eye(rows: number, columns: number | undefined, options?: EyeOptions): NDArray;
export function eye(rows: number, second?: number | EyeOptions, third?: EyeOptions): NDArray {
  const op = "eye";
  const [columns = rows, options] = typeof second === "object" ? [undefined, second] : [second, third];
  checkOptions(op, options, ["dtype", "k"]);
  const dtype = dtypeOption(op, options, "float64");
  const k = checkInteger(op, "k", options?.k ?? 0);
  const matrix = copyInto(allocate(dtype, checkShape(op, [rows, columns])), scalarView(op, dtype, 0));
  const length = Math.max(0, k < 0 ? Math.min(rows + k, columns) : Math.min(rows, columns - k));
  const diagonal = matrix.withLayout({
    shape: [length],
    strides: [columns + 1],
    offset: k < 0 ? -k * columns : k,
  });
  copyInto(diagonal, scalarView(op, dtype, 1));
  return new NDArray(matrix);
}

type Bound = number | bigint;

function countingInIntegers(op: string, bounds: Bound[], dtype: DType): View {
  const [start, stop, step] = bounds.map(BigInt);
  const count = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  const result = allocate(dtype, checkShape(op, Math.max(0, Number(count))));
  const write = itemWriter(op, result);
  for (let i = 0, value = start; i < result.size; i++, value += step) write(i, value);
  return result;
}

function countingInFloats(op: string, bounds: Bound[], dtype: DType): View {
  const [start, stop, step] = bounds.map(Number);
  const result = allocate("float64", checkShape(op, Math.max(0, Math.ceil((stop - start) / step))));
  const items = result.storage.elements("float64");
  // NumPy steps by the distance between the first two items, as rounded.
  const spacing = start + step - start;
  for (let i = 0; i < items.length; i++) items[i] = start + i * spacing;
  return castView(convertExactly(op, result, dtype), dtype);
}

/**
 * Evenly spaced values from `start`, which defaults to 0, up to but not including `stop`. They are int64
 * if every argument is a bigint, and otherwise float64.
 *
 * @example
 * import { arange } from "@ndkit/ndarray";
 * arange(2, 11, 4).toArray(); // => [2, 6, 10]
 */
export function arange(stop: Bound, options?: CreationOptions): NDArray;
export function arange(start: Bound, stop: Bound, options?: CreationOptions): NDArray;
export function arange(start: Bound, stop: Bound, step: Bound, options?: CreationOptions): NDArray;
export function arange(...args: unknown[]): NDArray {
  const op = "arange";
  const hasOptions = args.length > 1 && (typeof args.at(-1) === "object" || args.at(-1) === undefined);
  const options = (hasOptions ? args.pop() : undefined) as CreationOptions | undefined;
  checkOptions(op, options, ["dtype"]);
  const isBound = (value: unknown): value is Bound => typeof value === "bigint" || Number.isFinite(value);
  if (args.length < 1 || args.length > 3 || !args.every(isBound) || Number(args[2]) === 0) {
    throw new ArgumentError(
      `${op}: expected a finite start, stop and non-zero step, received ${describe(args)}`,
    );
  }
  const bounds = args.length === 1 ? [0, args[0], 1] : [args[0], args[1], args[2] ?? 1];
  const dtype = dtypeOption(
    op,
    options,
    args.every((bound) => typeof bound === "bigint") ? "int64" : "float64",
  );
  const isWhole = bounds.every((bound) => Number.isInteger(Number(bound)));
  // Floats are faster, and exact until a value or a distance passes 2^53.
  const needsIntegers =
    isInteger(dtype) && isWhole && bounds.some((bound) => Math.abs(Number(bound)) > 2 ** 52);
  return new NDArray((needsIntegers ? countingInIntegers : countingInFloats)(op, bounds, dtype));
}
