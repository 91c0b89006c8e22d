// What all ten transforms do: work out the shape and dtype, work axis by axis in double precision, and then
// scale and round once.

import {
  along,
  apply,
  asParts,
  broadcastView,
  type Cotangent,
  castView,
  copyInto,
  copyView,
  host,
  immediate,
  mapInto,
  mapRow,
  type Op,
  reshapeView,
  routine,
  rowMapping,
  sliceView,
  unlikely,
  type View,
  zerosView,
} from "@ndkit/engine";
import { inexactDType, numericDType } from "@ndkit/ndarray/internal";
import { type DType, DTypeError, dtypeInfo, type NumericDType, realDType } from "@ndkit/primitives";
import { checkLimits, type Dims, formatShape, ShapeError, sameShape, sizeOf, span } from "@ndkit/shape";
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
  const precision = realDType(inexactDType(dtype));
  const complex = precision === "float64" ? "complex128" : "complex64";
  if (real !== "output") return complex;
  // As in NumPy, the 16-bit floats are widened only by a step that has a complex result.
  return axisCount === 1 ? precision : realDType(complex);
}

/** The number of samples along each axis that is transformed. */
function sampleCounts(
  op: string,
  { shape }: Pick<View, "shape">,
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
  factor: number,
): View {
  const last = axes.length - 1;
  const scaled = real === "output" ? last : 0;
  const alongAxis = (i: number) => ({
    axis: axes[i],
    length: counts[i],
    sign,
    factor: i === scaled ? factor : 1,
  });
  let view = real === "input" ? realToComplex(input, alongAxis(last)) : input;
  for (let i = real === undefined ? last : last - 1; i >= 0; i--)
    view = complexToComplex(view, alongAxis(i), view !== input);
  if (real === "output") return complexToReal(view, alongAxis(last), view !== input);
  return view === input ? copyView(input, "complex128") : view;
}

/** If a sum overflows, the samples are divided by this and transformed again, since the result may be in range. */
const HEADROOM = 2 ** 96;

/** The parts of a new array of doubles, as a flat list. */
const partsOf = (view: View) => asParts(reshapeView(view, [view.size]));

interface Call {
  readonly op: string;
  readonly transform: Transform;
  readonly request: Request;
}

export const fftOp: Op<Call, View> = routine(
  "fft",
  ([input], { op, transform, request }: Call) => {
    const { axes, norm } = request;
    const dtype = resultDType(op, input.dtype, transform, axes.length);
    const counts = sampleCounts(op, input, transform, request);
    const shape = input.shape.map((length, axis) => counts[axes.indexOf(axis)] ?? length);
    checkLimits(op, shape);
    if (transform.real === "input") {
      const halved = axes[axes.length - 1];
      shape[halved] = Math.floor(shape[halved] / 2) + 1;
    }
    if (input.size === 0) return zerosView(dtype, shape);

    const isScaled = norm === "ortho" || norm === (transform.sign < 0 ? "forward" : "backward");
    const total = sizeOf(counts);
    const factor = isScaled ? 1 / (norm === "ortho" ? Math.sqrt(total) : total) : 1;
    const result = transformAxes(input, transform, axes, counts, factor);
    // Sums of narrower items cannot overflow a double.
    if (axes.length > 0 && realDType(input.dtype) === "float64" && unlikely(result, "isNotFinite")) {
      const shrunk = copyView(input);
      // As real numbers, since a complex product would turn an infinite part into NaN in the other.
      const samples = partsOf(shrunk);
      mapInto(samples, rowMapping("multiply", "float64"), [samples, immediate("float64", 1 / HEADROOM)]);
      const again = transformAxes(shrunk, transform, axes, counts, factor * HEADROOM);
      const parts = partsOf(result);
      mapInto(parts, rowMapping("where", "float64"), [
        mapRow("isfinite", "float64", parts),
        parts,
        partsOf(again),
      ]);
    }
    if (result.dtype === dtype) return result;
    const rounded = castView(result, dtype);
    host.free(result);
    return rounded;
  },
  { gradient: { pull: ([g], _, call, [{ descriptor }]) => [adjoint(g, call, descriptor.shape)] } },
);

const OPPOSITE_NORMS = { backward: "forward", ortho: "ortho", forward: "backward" } as const;

/** The adjoint of a transform is one of the opposite sign and the same scale, cut or padded to the input's shape. */
function adjoint(g: View, { op, transform, request }: Call, shape: Dims): Cotangent {
  const { axes } = request;
  const lengths = sampleCounts(op, { shape }, transform, request);
  const isHalved = transform.real === "output";
  let whole = apply(fftOp, [g], {
    op,
    transform: { sign: transform.sign < 0 ? 1 : -1, real: isHalved ? "input" : undefined },
    request: { axes, lengths, norm: OPPOSITE_NORMS[request.norm] },
  });
  if (isHalved) {
    // Each frequency stood for its negative too, except those that are their own.
    const [axis, samples] = [axes[axes.length - 1], lengths[axes.length - 1]];
    const counts = copyView(broadcastView(op, immediate("float32", 1), whole.shape.slice(axis).fill(1, 1)));
    copyInto(along(counts, 0, span(1, Math.ceil(samples / 2))), immediate("float32", 2));
    whole = mapRow("multiply", whole.dtype, whole, counts);
  }
  if (sameShape(whole.shape, shape)) return whole;
  const shared = shape.map((length, axis) => span(0, Math.min(length, whole.shape[axis])));
  return (total) => {
    const part = sliceView(op, total, shared);
    mapInto(part, rowMapping("add", total.dtype as NumericDType), [part, sliceView(op, whole, shared)]);
  };
}
