// Running totals.
import { type FoldName, foldRows, type ScanKernel, scanKernels, workingDType } from "@ndkit/kernels";
import { isInexact, type NumericDType } from "@ndkit/primitives";
import { span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { tileScan } from "../lowering/tiling.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { emitMap } from "./map.ts";
import { along, aroundAxes } from "./movement.ts";
import { immediate } from "./sources.ts";

/** Integer totals wrap, so the int64 kernels serve them all. */
export function scanKernelsFor(name: FoldName, dtype: NumericDType) {
  return scanKernels(name, isInexact(dtype) ? workingDType(dtype) : "int64");
}

/** Runs along the middle of three axes. The output has one item there if the kernel gives only its totals. */
export function emitScan(kernel: ScanKernel, input: View, output: View): void {
  if (input.size === 0) return;
  const trace = currentTrace();
  trace.emit(
    trace.device.tiles(tileScan(kernel, input, output, (program) => trace.device.tileItems(program))),
    [input, output],
    [output],
  );
}

export interface ScanParams {
  readonly name: "sum" | "prod";
  readonly dtype: NumericDType;
  readonly axis: number;
  /** Begins with the total of no items, which makes the axis one longer. */
  readonly includeInitial: boolean;
}

export const scanOp = primitive("scan", ([view], { name, dtype, axis, includeInitial }: ScanParams) => {
  const start = includeInitial ? 1 : 0;
  const result = currentTrace().allocate(dtype, view.shape.with(axis, start + view.shape[axis]));
  const lines = aroundAxes(result, [axis]);
  if (includeInitial) emitMap(undefined, [immediate("int32", foldRows[name].identity)], along(lines, 1, 0));
  emitScan(scanKernelsFor(name, dtype).running, aroundAxes(view, [axis]), along(lines, 1, span(start)));
  return result;
});

export function scan(view: View, params: ScanParams): View {
  return apply(scanOp, [view], params);
}
