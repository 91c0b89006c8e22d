// The three kinds of transform along one axis of a view. Each gives a row-major array of double precision.
import { allocate, copyInto, type View } from "@ndkit/engine";
import { sweep } from "../algorithms/bluestein.ts";
import { plainTransform } from "../algorithms/long.ts";
import { transformHalfSpectra, transformSamples } from "../algorithms/real.ts";
import { Lanes, type Sign } from "../lanes/lanes.ts";

/** A view of `length` items along an axis, from `start` on. */
export function rangeAlong(view: View, axis: number, start: number, length: number): View {
  const { shape, strides, offset } = view;
  return view.withLayout({
    shape: shape.with(axis, length),
    strides,
    offset: offset + start * strides[axis],
  });
}

/** The items in row-major order, cut or padded with zeros along an axis. It copies only if it must. */
function fitted(view: View, axis: number, length: number, dtype: "float64" | "complex128"): View {
  const kept = rangeAlong(view, axis, 0, Math.min(length, view.shape[axis]));
  const isPadded = kept.shape[axis] < length;
  if (!isPadded && kept.dtype === dtype && kept.isContiguous) return kept;
  const copy = allocate(dtype, view.shape.with(axis, length));
  if (isPadded) copy.storage.write("float64").fill(0);
  copyInto(rangeAlong(copy, axis, 0, kept.shape[axis]), kept);
  return copy;
}

/** @param isSpare Whether `view` is an earlier step's result, which may be overwritten. */
export function complexToComplex(
  view: View,
  axis: number,
  length: number,
  sign: Sign,
  isSpare: boolean,
): View {
  const source = fitted(view, axis, length, "complex128");
  const isInPlace = source.storage !== view.storage || (isSpare && source.size === view.size);
  const target = isInPlace ? source : allocate("complex128", source.shape);
  sweep(Lanes.along(target, axis), Lanes.along(source, axis), length, plainTransform(sign));
  return target;
}

export function realToComplex(view: View, axis: number, length: number, sign: Sign): View {
  const target = allocate("complex128", view.shape.with(axis, Math.floor(length / 2) + 1));
  const source = fitted(view, axis, length, "float64");
  transformSamples(Lanes.along(target, axis), Lanes.along(source, axis), sign);
  return target;
}

export function complexToReal(view: View, axis: number, length: number, sign: Sign): View {
  const target = allocate("float64", view.shape.with(axis, length));
  const source = fitted(view, axis, Math.floor(length / 2) + 1, "complex128");
  transformHalfSpectra(Lanes.along(target, axis), Lanes.along(source, axis), sign);
  return target;
}
