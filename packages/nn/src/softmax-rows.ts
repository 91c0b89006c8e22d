// Softmax as one program, which takes a few rows at a time through all five steps while they are in the cache.
import {
  allocate,
  aroundAxes,
  currentBackend,
  elementwiseKernel,
  foldKernel,
  Program,
  reduceRun,
  type View,
} from "@ndkit/ndarray/internal";
import type { Working } from "./arguments.ts";

/** Gives undefined unless `axes` is the last one alone, and is short enough to be reduced at once. */
export function softmaxOfRows(view: View, axes: readonly number[], dtype: Working): View | undefined {
  if (axes.length !== 1 || axes[0] !== view.ndim - 1) return undefined;
  const length = view.shape[axes[0]];
  const shape = [view.size / length, length, 1];
  if (reduceRun(shape) < length) return undefined;

  const result = allocate(dtype, view.shape);
  const operands = [aroundAxes(view, axes), aroundAxes(result, axes)];
  const program = new Program(operands, 1);
  const [scores, terms, perRow] = [0, 1, program.addSlot(dtype)];
  program.addStep(foldKernel("max", dtype), [scores, perRow]);
  program.addStep(elementwiseKernel("subtract", dtype), [scores, perRow, terms]);
  program.addStep(elementwiseKernel("exp", dtype), [terms, terms]);
  program.addStep(foldKernel("sum", dtype), [terms, perRow]);
  program.addStep(elementwiseKernel("divide", dtype), [terms, perRow, terms]);

  const backend = currentBackend();
  const rows = Math.min(shape[0], Math.floor(backend.tileItems / length) || 1);
  backend.runTiles({ program, operands, shape, tile: shape.with(0, rows), reduces: false });
  return result;
}
