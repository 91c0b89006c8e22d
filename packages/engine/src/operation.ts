// What a trace records: loops over strided memory, which can be fused, and jobs, which cannot.
import type { MapKernel, ReduceKernel } from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import { broadcastStrides, type Dims } from "@ndkit/shape";
import type { Job, ReducedAxes } from "./devices/device.ts";
import type { Storage } from "./memory/storage.ts";
import type { View } from "./view.ts";

/** Where a loop finds an array's item for each of its indices. The offset and strides count items. */
export interface Access {
  readonly storage: Storage;
  readonly dtype: NumericDType;
  readonly offset: number;
  readonly strides: readonly number[];
}

/** Its inputs are cast to the kernel's dtypes, and the results to those of its outputs. No axis has length 1. */
interface LoopOver {
  readonly shape: Dims;
  readonly inputs: readonly Access[];
  readonly outputs: readonly Access[];
}

export interface MapLoop extends LoopOver {
  readonly kind: "map";
  /** With none it only casts. */
  readonly kernel: MapKernel | undefined;
}

/** Gives a result for each box of shape `run` along the reduced axes. The outputs' strides there count boxes. */
export interface ReduceLoop extends LoopOver {
  readonly kind: "reduce";
  readonly kernel: ReduceKernel;
  readonly reduced: ReducedAxes & { readonly run: Dims };
}

export type Loop = MapLoop | ReduceLoop;

export interface Launch {
  readonly kind: "job";
  readonly job: Job;
  readonly views: readonly View[];
  readonly written: readonly View[];
}

export type Operation = Loop | Launch;

/** An access without the axes of length 1. */
function accessTo({ storage, dtype, offset }: View, strides: readonly number[], shape: Dims): Access {
  return { storage, dtype: dtype as NumericDType, offset, strides: withoutLoneAxes(strides, shape) };
}

function withoutLoneAxes(values: readonly number[], shape: Dims): number[] {
  return values.filter((_, axis) => shape[axis] !== 1);
}

/** The inputs broadcast to the output's shape. */
export function mapLoop(kernel: MapKernel | undefined, inputs: readonly View[], output: View): MapLoop {
  const { shape } = output;
  return {
    kind: "map",
    kernel,
    shape: withoutLoneAxes(shape, shape),
    inputs: inputs.map((view) => accessTo(view, broadcastStrides("map", view, shape), shape)),
    outputs: [accessTo(output, output.strides, shape)],
  };
}

/** The inputs have one shape, and the outputs have an item for each run. */
export function reduceLoop(
  kernel: ReduceKernel,
  inputs: readonly View[],
  outputs: readonly View[],
  { from, to, run, isInOrder, first }: ReduceLoop["reduced"],
): ReduceLoop {
  const { shape } = inputs[0];
  const axesBefore = (end: number) => withoutLoneAxes(shape.slice(0, end), shape).length;
  const still = (view: View) => view.strides.map((stride, axis) => (view.shape[axis] === 1 ? 0 : stride));
  return {
    kind: "reduce",
    kernel,
    shape: withoutLoneAxes(shape, shape),
    inputs: inputs.map((view) => accessTo(view, view.strides, shape)),
    outputs: outputs.map((view) => accessTo(view, still(view), shape)),
    reduced: {
      from: axesBefore(from),
      to: axesBefore(to),
      run: withoutLoneAxes(run, shape.slice(from)),
      isInOrder,
      first,
    },
  };
}

export function storagesRead(operation: Operation): Storage[] {
  const read =
    operation.kind === "job"
      ? operation.views.filter((view) => !operation.written.includes(view))
      : operation.inputs;
  return read.map(({ storage }) => storage);
}

export function storagesWritten(operation: Operation): Storage[] {
  return (operation.kind === "job" ? operation.written : operation.outputs).map(({ storage }) => storage);
}
