// The three kinds of transform along one axis of a view. Each gives a row-major array of double precision.
import { along, copyInto, copyView, host, type View } from "@ndkit/engine";
import { span } from "@ndkit/shape";
import { transformHalfSpectra, transformItems, transformSamples } from "../algorithms/transforms.ts";
import { Lanes, type Sign } from "../lanes/lanes.ts";

/** The items in row-major order, cut or padded with zeros along an axis. It is `view` itself, or else a copy. */
function fitted(view: View, axis: number, length: number, dtype: "float64" | "complex128"): View {
  const given = view.shape[axis];
  if (given > length) return copyView(along(view, axis, span(0, length)), dtype);
  if (given === length) return view.dtype === dtype && view.isContiguous ? view : copyView(view, dtype);
  const padded = host.allocate(dtype, view.shape.with(axis, length));
  host.write(padded, "float64").fill(0);
  copyInto(along(padded, axis, span(0, given)), view);
  return padded;
}

/** A transform along one axis. */
export interface AxisTransform {
  readonly axis: number;
  readonly length: number;
  readonly sign: Sign;
  /** What its results are multiplied by. */
  readonly factor: number;
}

/** @param mayOverwrite Whether `view` is an earlier step's result, which may be overwritten. */
export function complexToComplex(
  view: View,
  { axis, length, sign, factor }: AxisTransform,
  mayOverwrite: boolean,
): View {
  const source = fitted(view, axis, length, "complex128");
  const target = mayOverwrite || source !== view ? source : host.allocate("complex128", source.shape);
  transformItems(Lanes.along(target, axis, "write"), Lanes.along(source, axis, "read"), sign, factor);
  return target;
}

export function realToComplex(view: View, { axis, length, sign, factor }: AxisTransform): View {
  const target = host.allocate("complex128", view.shape.with(axis, Math.floor(length / 2) + 1));
  const source = fitted(view, axis, length, "float64");
  transformSamples(Lanes.along(target, axis, "write"), Lanes.along(source, axis, "read"), sign, factor);
  if (source !== view) host.free(source);
  return target;
}

export function complexToReal(
  view: View,
  { axis, length, sign, factor }: AxisTransform,
  mayOverwrite: boolean,
): View {
  const target = host.allocate("float64", view.shape.with(axis, length));
  const source = fitted(view, axis, Math.floor(length / 2) + 1, "complex128");
  transformHalfSpectra(Lanes.along(target, axis, "write"), Lanes.along(source, axis, "read"), sign, factor);
  if (mayOverwrite || source !== view) host.free(source);
  return target;
}
