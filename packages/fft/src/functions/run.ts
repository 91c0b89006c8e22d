// What all ten transforms do: settle the shape and dtype, work axis by axis in double precision, and then
// scale and round once.

import { copyView, type View } from "@ndkit/engine";
import { isfinite, multiply, NDArray, view as reinterpret, where, zeros } from "@ndkit/ndarray";
import { numericDType, viewOf } from "@ndkit/ndarray/internal";
import { type DType, DTypeError, dtypeInfo, isInexact, realDType } from "@ndkit/primitives";
import { checkLimits, formatShape, ShapeError, sizeOf } from "@ndkit/shape";
import type { Sign } from "../lanes/lanes.ts";
import { complexToComplex, complexToReal, realToComplex } from "./axis.ts";
import type { Request } from "./options.ts";

export interface Transform {
  readonly sign: Sign;
  /** Which end holds real samples, if either does. The other then has half a spectrum along the last axis. */
  readonly real?: "input" | "output";
}

function resultDType(op: string, dtype: DType, { real }: Transform, axisCount: number): DType {
  numericDType(op, dtype);
  if (real === "input" && dtypeInfo[dtype].kind === "complex") {
    throw new DTypeError(`${op}: expected real samples, received ${dtype}; use fft or fftn for complex ones`);
  }
  const precision = isInexact(dtype) ? realDType(dtype) : "float64";
  const complex = precision === "float64" ? "complex128" : "complex64";
  if (real !== "output") return complex;
  // As in NumPy, the 16-bit floats are widened only by a step that has a complex result.
  return axisCount === 1 ? precision : realDType(complex);
}

/** The number of samples along each axis that is transformed. */
function sampleCounts(
  op: string,
  { shape }: View,
  { real }: Transform,
  { axes, lengths }: Request,
): number[] {
  if (real !== undefined && axes.length === 0) throw new ShapeError(`${op}: expected an axis, received none`);
  return axes.map((axis, i) => {
    const isHalved = real === "output" && i === axes.length - 1;
    const count = lengths[i] ?? (isHalved ? 2 * (shape[axis] - 1) : shape[axis]);
    if (count >= 1) return count;
    throw new ShapeError(
      `${op}: axis ${axis} of ${formatShape(shape)} gives no samples; ` +
        `expected a length of at least ${isHalved ? 2 : 1}, or the number of samples as an option`,
    );
  });
}

function transformAxes(
  input: View,
  { sign, real }: Transform,
  axes: readonly number[],
  counts: number[],
): View {
  const last = axes.length - 1;
  let view = real === "input" ? realToComplex(input, axes[last], counts[last], sign) : input;
  for (let i = real === undefined ? last : last - 1; i >= 0; i--) {
    view = complexToComplex(view, axes[i], counts[i], sign, view !== input);
  }
  if (real === "output") return complexToReal(view, axes[last], counts[last], sign);
  return view === input ? copyView(input, "complex128") : view;
}

/** If a sum overflows, the samples are divided by this and transformed again, since the result may be in range. */
const HEADROOM = 2 ** 96;

const partsOf = (array: NDArray): NDArray => reinterpret(array, "float64");

/** It is finite only if every part is. A short array is summed in less time than a call of `sum` takes. */
function sumOfParts(array: NDArray): number {
  if (array.size > 4096) return partsOf(array).sum().toNumber();
  const parts = viewOf(array).storage.write("float64");
  // Two totals, from both ends, so that the additions overlap. A middle part that counts twice does no harm.
  let [front, back] = [0, 0];
  for (let i = 0, j = parts.length - 1; i <= j; i++, j--) {
    front += parts[i];
    back += parts[j];
  }
  return front + back;
}

/** Scales in place, as real numbers, since a complex product would turn an infinite part into NaN in the other. */
function scale(view: View, factor: number): NDArray {
  const array: NDArray = new NDArray(view);
  if (factor === 1) return array;
  const parts = partsOf(array);
  multiply(parts, factor, { out: parts });
  return array;
}

export function runTransform(op: string, input: View, transform: Transform, request: Request): NDArray {
  const { axes, norm } = request;
  const dtype = resultDType(op, input.dtype, transform, axes.length);
  const counts = sampleCounts(op, input, transform, request);
  const shape = input.shape.map((length, axis) => counts[axes.indexOf(axis)] ?? length);
  checkLimits(op, shape);
  if (transform.real === "input") {
    const halved = axes[axes.length - 1];
    shape[halved] = Math.floor(shape[halved] / 2) + 1;
  }
  if (input.size === 0) return zeros(shape, { dtype });

  const isScaled = norm === "ortho" || norm === (transform.sign < 0 ? "forward" : "backward");
  const samples = sizeOf(counts);
  const factor = isScaled ? 1 / (norm === "ortho" ? Math.sqrt(samples) : samples) : 1;
  const result = scale(transformAxes(input, transform, axes, counts), factor);
  // Sums of narrower items cannot overflow a double.
  if (realDType(input.dtype) === "float64" && !Number.isFinite(sumOfParts(result))) {
    const shrunk = viewOf(scale(copyView(input), 1 / HEADROOM));
    const again = scale(transformAxes(shrunk, transform, axes, counts), factor * HEADROOM);
    const out = partsOf(result);
    where(isfinite(out), out, partsOf(again), { out });
  }
  return result.astype(dtype, { copy: false });
}
