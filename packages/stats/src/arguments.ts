// Reading the arguments that this package's functions have in common.
import { copyView, type View } from "@ndkit/engine";
import { numericDType, type Reduction, toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkDType,
  type DType,
  DTypeError,
  describe,
  dtypeInfo,
  isInexact,
  isNumeric,
} from "@ndkit/primitives";
import { type Dims, formatShape, ShapeError, sameShape } from "@ndkit/shape";

export interface CorrectionOptions {
  /** Taken from the count before dividing: 0 for a population, and 1 for a sample. */
  readonly correction?: number;
  /** NumPy's name for `correction`. */
  readonly ddof?: number;
}

export function isComplex(dtype: DType): boolean {
  return dtypeInfo[dtype].kind === "complex";
}

export function inexactDType(dtype: DType): DType {
  return isInexact(dtype) ? dtype : "float64";
}

/** The 16-bit floats are computed as float32, so that they are rounded only once. */
export function workingDType(dtype: DType) {
  return (dtypeInfo[dtype].itemSize === 2 ? "float32" : dtype) as
    | "float32"
    | "float64"
    | "complex64"
    | "complex128";
}

/** @throws {@link DTypeError} for text. */
export function readNumbers(op: string, x: unknown): View {
  const view = toView(op, x);
  numericDType(op, view.dtype);
  return view;
}

/** @throws {@link DTypeError} for complex items and text. */
export function readReals(op: string, name: string, x: unknown): View {
  const view = toView(op, x);
  if (isNumeric(view.dtype) && !isComplex(view.dtype)) return view;
  throw new DTypeError(`${op}: ${name} must hold real numbers, received ${view.dtype}`);
}

/** A copy of the items in row-major order, for a loop to read. */
export function doublesOf(view: View): Float64Array {
  return copyView(view, "float64").storage.write("float64");
}

export function checkAxes(op: string, name: string, view: View, ndim: number): View {
  if (view.ndim === ndim) return view;
  throw new ShapeError(`${op}: ${name} must be ${ndim}-d, received shape ${formatShape(view.shape)}`);
}

export function checkShapeIs(op: string, name: string, view: View, shape: Dims): View {
  if (sameShape(view.shape, shape)) return view;
  throw new ShapeError(
    `${op}: ${name} must have shape ${formatShape(shape)}, received ${formatShape(view.shape)}`,
  );
}

/** @throws {@link ShapeError} if no items go into each result. */
export function checkHasItems({ op, view, axes, count }: Reduction): void {
  if (count > 0) return;
  throw new ShapeError(
    `${op}: there are no items along axes ${formatShape(axes)} of ${formatShape(view.shape)}`,
  );
}

/** The `dtype` option of a mean or a spread of items of dtype `own`. */
export function readInexactDType(op: string, requested: unknown, own: DType): DType {
  const dtype = requested === undefined ? inexactDType(own) : checkDType(op, requested);
  if (isComplex(own) ? isComplex(dtype) : isInexact(dtype)) return dtype;
  const expected = isComplex(own) ? "complex" : "float or complex";
  throw new DTypeError(`${op}: dtype must be a ${expected} dtype, received ${dtype}`);
}

export function readCorrection(op: string, options: CorrectionOptions | undefined, fallback: number): number {
  const { correction, ddof } = options ?? {};
  if (correction !== undefined && ddof !== undefined) {
    throw new ArgumentError(`${op}: expected correction or ddof, which mean the same, but received both`);
  }
  const value = correction ?? ddof ?? fallback;
  if (Number.isFinite(value)) return value;
  throw new ArgumentError(`${op}: correction must be a finite number, received ${describe(value)}`);
}
