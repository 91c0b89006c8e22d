// WebGPU as one of the engine's devices.
import type { Device } from "@ndkit/engine";
import { hasMapFunction } from "@ndkit/kernels/wgsl";
import { gatherJob } from "./jobs/gather.ts";
import { mapJob } from "./jobs/map.ts";
import { convolutionJob } from "./jobs/products/convolution.ts";
import { gemmJob } from "./jobs/products/gemm.ts";
import { quantizedJob } from "./jobs/products/quantized.ts";
import { longestRun, reduceJob } from "./jobs/reduce.ts";
import { scanJob } from "./jobs/scan.ts";
import { scatterJob } from "./jobs/scatter.ts";
import { sortJob } from "./jobs/sort.ts";
import type { Gpu } from "./runtime/gpu.ts";

export function deviceOn(gpu: Gpu): Device {
  return {
    name: "webgpu",
    memory: gpu,
    checksLater: true,
    hasCostlyJobs: true,
    letsZerosWin: true,
    multipliesColumns: true,
    maxArrays: (bytes) => Math.floor(gpu.maxBindings / gpu.pagesOf(bytes)),
    blockBytes: 2 ** 26,
    longestRun,
    hasKernel: hasMapFunction,
    // A shader has no tiles but the runs of a reduction.
    tileItems: () => 1,
    tiles(geometry) {
      if (geometry.reduced === undefined) return mapJob(gpu, geometry);
      const scans = geometry.program.steps.some(({ kernel }) => kernel?.template === "scan");
      return (scans ? scanJob : reduceJob)(gpu, geometry);
    },
    gemm: (geometry) => gemmJob(gpu, geometry),
    quantizedGemm: (geometry) => quantizedJob(gpu, geometry),
    convolution: (geometry) => ({ job: convolutionJob(gpu, geometry), parts: 1 }),
    gather: (geometry) => (geometry.action === "read" ? gatherJob : scatterJob)(gpu, geometry),
    sort: (geometry) => sortJob(gpu, geometry),
  };
}
