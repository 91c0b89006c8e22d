// Item by item: `map` gives a new array, and `assign` writes to an old one. Casts and copies are maps too.
import {
  type AuxiliaryName,
  auxiliaryKernel,
  cached,
  type ElementwiseName,
  type ElementwiseRow,
  elementwiseKernel,
  elementwiseRows,
  type MapKernel,
  resultDType,
  workingDType,
} from "@ndkit/kernels";
import { type DType, DTypeError, dtypes, type NumericDType } from "@ndkit/primitives";
import { broadcastPair, broadcastStrides, type Dims } from "@ndkit/shape";
import { apply } from "../apply.ts";
import type { Explain, ExplainedKernel, Job } from "../devices/device.ts";
import { HostJob } from "../devices/host-job.ts";
import { Keyed } from "../key.ts";
import { programFor } from "../lowering/program.ts";
import { tileMap } from "../lowering/tiling.ts";
import { primitive } from "../op.ts";
import { mapLoop } from "../operation.ts";
import { clobbers } from "../overlap.ts";
import { currentTrace, type Failure } from "../trace.ts";
import type { View } from "../view.ts";

/** The params of a map. Inputs are broadcast together and cast to the kernel's dtypes, and its result to `dtype`. */
export class Mapping extends Keyed {
  /** What errors call it. */
  readonly name: string;
  /** With none it only casts. */
  readonly kernel: MapKernel | undefined;
  readonly dtype: DType;
  /** The error, if the kernel can fail. Plans keep it, so it must not close over an array. */
  readonly explain: ((inputs: readonly View[]) => Error) | undefined;

  constructor(name: string, kernel: MapKernel | undefined, dtype: DType, explain?: Mapping["explain"]) {
    super();
    this.name = name;
    this.kernel = kernel;
    this.dtype = dtype;
    this.explain = explain;
  }
}

/** Text lives on the JavaScript heap, out of any device's reach. Copying is all that is done to it here. */
function copyTexts([source, target]: readonly View[]): void {
  const [from, to] = [source.storage.texts, target.storage.texts];
  const { shape } = target;
  const strides = broadcastStrides("copy", source, shape);
  const walk = (axis: number, targetAt: number, sourceAt: number): void => {
    if (axis === shape.length) to[targetAt] = from[sourceAt];
    for (let i = 0; i < shape[axis]; i++) {
      walk(axis + 1, targetAt + i * target.strides[axis], sourceAt + i * strides[axis]);
    }
  };
  walk(0, target.offset, source.offset);
}

/** Text is out of a device's reach, and a kernel with tables or an index needs its own axes. Neither can be fused. */
function jobFor(kernel: MapKernel | undefined, operands: readonly View[], firstTable: number): Job {
  const { shape, descriptor } = operands[operands.length - 1];
  if (descriptor.isText) return new HostJob(copyTexts);
  const { device } = currentTrace();
  const program = programFor(kernel, operands);
  const strides = operands.map((view, i) =>
    i >= firstTable && i < program.inputCount ? [view.size] : broadcastStrides("map", view, shape),
  );
  return device.tiles(tileMap(program, shape, strides, device.tileItems(program)));
}

function lacking(device: string, { name, inputs }: MapKernel): DTypeError {
  const advice = inputs[0] === "float64" ? 'astype("float32") or ' : "";
  return new DTypeError(
    `${name.split("_")[0]}: ${device} cannot compute this in ${inputs[0]}; use ${advice}await x.toHost() first`,
  );
}

export function emitMap(
  given: MapKernel | undefined,
  inputs: readonly View[],
  output: View,
  failure: Failure = "error",
  explain?: Explain,
): View {
  if (output.size === 0) return output;
  const trace = currentTrace();
  if (given !== undefined && trace.device.hasKernel?.(given) === false)
    throw lacking(trace.device.name, given);
  const kernel: ExplainedKernel | undefined =
    given?.canFail && trace.device.checksLater ? { ...given, explain } : given;
  if (!output.descriptor.isText && !kernel?.tables && !kernel?.isIndexed) {
    trace.record(mapLoop(kernel, inputs, output), kernel?.canFail ? failure : undefined);
    return output;
  }
  const firstTable = inputs.length - (kernel?.tables ?? 0);
  const operands = inputs.map((input, i) =>
    i < firstTable ? input : contiguous(castView(input, kernel?.inputs[i] as DType)),
  );
  operands.push(output);
  trace.emit(jobFor(kernel, operands, firstTable), operands, [output], kernel?.canFail);
  return output;
}

/** The shape of a map's result. */
function mappedShape(inputs: readonly View[], { name, kernel }: Mapping): Dims {
  let { shape } = inputs[0];
  for (let i = 1; i < inputs.length - (kernel?.tables ?? 0); i++)
    shape = broadcastPair(name, shape, inputs[i].shape);
  return shape;
}

function fail(inputs: readonly View[], mapping: Mapping): never {
  throw mapping.explain?.(inputs);
}

function lowerMap(inputs: readonly View[], mapping: Mapping): View {
  return emitMap(
    mapping.kernel,
    inputs,
    currentTrace().allocate(mapping.dtype, mappedShape(inputs, mapping)),
    "error",
    mapping.explain,
  );
}

export const mapOp = primitive("map", lowerMap, { onFailure: fail });

/** The first input is the target, to whose shape the others broadcast. */
export const assignOp = primitive(
  "assign",
  ([target, ...inputs], mapping: Mapping) =>
    // A failure must leave the target as it was.
    mapping.kernel?.canFail
      ? emitMap(undefined, [lowerMap(inputs, mapping)], target)
      : emitMap(mapping.kernel, inputs, target),
  { writes: true, onFailure: (inputs, mapping) => fail(inputs.slice(1), mapping) },
);

export function map(mapping: Mapping, inputs: readonly View[]): View {
  return apply(mapOp, inputs, mapping);
}

/** Writes a map's result to `target`, which the inputs may overlap, and returns that. */
export function mapInto(target: View, mapping: Mapping, inputs: readonly View[]): View {
  const operands = new Array<View>(1 + inputs.length);
  operands[0] = target;
  for (let i = 0; i < inputs.length; i++)
    operands[1 + i] = clobbers(target, inputs[i]) ? copyView(inputs[i]) : inputs[i];
  return apply(assignOp, operands, mapping);
}

/** In the order of `dtypes`. V8 finds an item of a list sooner than a property whose name varies. */
const copies = dtypes.map((dtype) => new Mapping("copy", undefined, dtype));

/** Broadcasts `source` into `target`, casting as `astype` does. They may overlap. */
export function copyInto(target: View, source: View): View {
  return mapInto(target, copies[target.descriptor.dtypeIndex], [source]);
}

/** A new row-major array with the same items, cast as `astype` does. */
export function copyView(view: View, dtype: DType = view.dtype): View {
  return apply(
    mapOp,
    [view],
    copies[dtype === view.dtype ? view.descriptor.dtypeIndex : dtypes.indexOf(dtype)],
  );
}

/** `view` itself if it has that dtype, and otherwise a cast copy. */
export function castView(view: View, dtype: DType): View {
  return view.dtype === dtype ? view : copyView(view, dtype);
}

/** `view` itself if its items are in row-major order, and otherwise a copy. */
export function contiguous(view: View): View {
  return view.isContiguous ? view : copyView(view);
}

/** The mapping of a row in a dtype that it accepts, with no checks. Integers wrap. */
export const rowMapping = cached((name: ElementwiseName, dtype: NumericDType) => {
  const row: ElementwiseRow = elementwiseRows[name];
  return new Mapping(
    name,
    elementwiseKernel(name, row.half ? dtype : workingDType(dtype)),
    resultDType(row, dtype),
  );
});

export function mapRow(name: ElementwiseName, dtype: DType, ...inputs: View[]): View {
  return map(rowMapping(name, dtype as NumericDType), inputs);
}

export const auxiliaryMapping = cached((name: AuxiliaryName, dtype: NumericDType) => {
  const kernel = auxiliaryKernel(name, dtype);
  return new Mapping(name, kernel, kernel.outputs[0]);
});

/** Applies an auxiliary row that cannot fail. Its tables come last, and must have items. */
export function mapAuxiliary(name: AuxiliaryName, dtype: NumericDType, ...inputs: View[]): View {
  return map(auxiliaryMapping(name, dtype), inputs);
}
