// Reading the arguments that this package's functions have in common.
import { apply, composite, reduce, type View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { inexactDType } from "@ndkit/ndarray/internal";
import {
  checkDType,
  type DType,
  DTypeError,
  isComplexDType,
  isInexact,
  isNumeric,
  type NumericDType,
} from "@ndkit/primitives";
import { allAxes, type Dims, formatShape, ShapeError, sameShape } from "@ndkit/shape";

/** @throws {@link DTypeError} for complex items and text. */
export function checkReals(op: string, name: string, view: View): View {
  if (isNumeric(view.dtype) && !isComplexDType(view.dtype)) return view;
  throw new DTypeError(`${op}: ${name} must hold real numbers, received ${view.dtype}`);
}

/** The item of a real array that has just one. */
export function onlyItem(view: View): number | bigint | boolean {
  return new NDArray(view).item() as number | bigint | boolean;
}

const extremesOp = composite(
  "extremes",
  ([view]) =>
    (["min", "max"] as const).map((name) =>
      reduce(name, view.dtype as NumericDType, [view], allAxes(view.ndim), []),
    ),
  {
    gradient: {
      refusal: "grad: bins or groups that are found from the items, as by histogram, have no gradient",
    },
  },
);

/** The least and the greatest item of a real array that has some. */
export function extremesOf(view: View): Record<"least" | "greatest", number | bigint> {
  const [least, greatest] = apply(extremesOp, [view], undefined);
  return { least: onlyItem(least) as number | bigint, greatest: onlyItem(greatest) as number | bigint };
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

/** The `dtype` option of a mean or a spread of items of dtype `own`. */
export function readInexactDType(op: string, requested: unknown, own: DType): NumericDType {
  const dtype = requested === undefined ? inexactDType(own) : checkDType(op, requested);
  if (isComplexDType(own) ? isComplexDType(dtype) : isInexact(dtype)) return dtype as NumericDType;
  const expected = isComplexDType(own) ? "complex" : "float or complex";
  throw new DTypeError(`${op}: dtype must be a ${expected} dtype, received ${dtype}`);
}
