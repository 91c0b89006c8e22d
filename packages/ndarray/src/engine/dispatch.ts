// The one way from a valid operation to a backend, and the place where `fuse` steps in.
import { isNumeric } from "@ndkit/primitives";
import { currentBackend } from "../backends/select.ts";
import { copyView } from "./compute.ts";
import type { MapOperation, MatmulOperation, Operation, ReduceOperation } from "./operations.ts";
import { clobbers } from "./overlap.ts";
import { planMap, planReduce, planScan, reduceRun } from "./plan.ts";
import { programFor } from "./program.ts";
import { allocate, type View } from "./view.ts";

/** Text lives on the JavaScript heap, out of any backend's reach. Copying is all that is done to it here. */
function copyTexts(target: View, source: View): void {
  const [to, from] = [target.storage.texts, source.storage.texts];
  const { shape, strides } = source.broadcastTo("copy", target.shape);
  const walk = (axis: number, targetAt: number, sourceAt: number): void => {
    if (axis === shape.length) to[targetAt] = from[sourceAt];
    for (let i = 0; i < shape[axis]; i++) {
      walk(axis + 1, targetAt + i * target.strides[axis], sourceAt + i * strides[axis]);
    }
  };
  walk(0, target.offset, source.offset);
}

function runMap({ kernel, inputs, output }: MapOperation): void {
  if (output.size === 0) return;
  if (!isNumeric(output.dtype)) {
    const [source] = inputs;
    copyTexts(output, source.storage === output.storage ? copyView(source) : source);
    return;
  }
  output.storage.prepareToWrite();
  const operands = inputs.map((input) => (clobbers(output, input) ? copyView(input) : input));
  operands.push(output);
  const backend = currentBackend();
  backend.runTiles(planMap(programFor(kernel, operands), operands, backend.tileItems));
}

function runMatmul(operation: MatmulOperation): void {
  operation.output.storage.prepareToWrite();
  currentBackend().runMatmul(operation);
}

/**
 * Each run of items gives one partial result, and those are reduced in the same way until one is left.
 * So sums form a tree whose shape depends on neither the strides nor the threads.
 */
function runReduce(operation: ReduceOperation): void {
  const { shape } = operation.inputs[0];
  const [outer, length, inner] = shape;
  if (outer * inner === 0) return;
  const runs = Math.ceil(length / reduceRun(shape));
  const partials =
    runs === 1
      ? operation.outputs
      : operation.outputs.map(({ dtype }) => allocate(dtype, [outer, runs, inner]));
  currentBackend().runTiles(planReduce({ ...operation, outputs: partials }));
  if (runs === 1) return;
  runReduce({ ...operation, kernel: operation.merge, inputs: partials });
  for (const { storage } of partials) storage.dispose();
}

/** It sees each operation first, and returns true if it has taken that over. */
type Interceptor = (operation: Operation) => boolean;

let interceptor: Interceptor | undefined;

export function intercept(next: Interceptor | undefined): void {
  interceptor = next;
}

export function isIntercepted(): boolean {
  return interceptor !== undefined;
}

/** Plans and runs an operation. While there is an interceptor, every elementwise function passes through here. */
export function dispatch(operation: Operation): void {
  if (interceptor?.(operation)) return;
  if (operation.type === "map") runMap(operation);
  else if (operation.type === "reduce") runReduce(operation);
  else if (operation.type === "matmul") runMatmul(operation);
  else currentBackend().runTiles(planScan(operation, currentBackend().tileItems));
}
