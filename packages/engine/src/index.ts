// For ndkit's other packages. It changes without notice.
export { ArgumentError, DTypeError, LimitError, NdkitError, PrecisionError } from "@ndkit/primitives";
export { AxisError, IndexError, ShapeError } from "@ndkit/shape";
export { addonFor, byteOffsetOf } from "./addon-calls.ts";
export { apply, type Interceptor, intercept } from "./apply.ts";
export { arePositions, notePositions } from "./async/bounds.ts";
export { runAsync } from "./async/evaluate.ts";
export { type Descriptor, describeDense } from "./descriptor.ts";
export type * from "./devices/device.ts";
export { explainJobError } from "./devices/native.ts";
export {
  availableAddon,
  backend,
  configure,
  currentAddon,
  extensions,
  hostDevice,
  type Settings,
} from "./devices/select.ts";
export {
  BackendError,
  DisposedError,
  disposedError,
  GradientError,
  LayoutError,
  notOnHost,
} from "./errors.ts";
export type { Cotangent, Gradient, InputInfo, Recompute, Vjp } from "./gradient.ts";
export { allocate, host, type Plane } from "./host.ts";
export { Keyed } from "./key.ts";
export { evenBlock, forEachBlock } from "./lowering/blocks.ts";
export { Program, programFor } from "./lowering/program.ts";
export { checkCanAllocate, newBuffer } from "./memory/blocks.ts";
export type { DeviceMemory } from "./memory/device-memory.ts";
export { checkHeap } from "./memory/heap.ts";
export { asOneAllocation, asOneStep } from "./memory/pool.ts";
export { type Lease, MAX_LIST_LENGTH, Storage } from "./memory/storage.ts";
export { typedOver } from "./memory/typed-arrays.ts";
export { composite, type Op, routine } from "./op.ts";
export { concatViews, type Joining } from "./ops/concat.ts";
export { type Convolution, convolve, ROLES } from "./ops/convolve.ts";
export { dequantize } from "./ops/dequantize.ts";
export {
  gather,
  gatherAlong,
  type Picking,
  pickedShape,
  positionDType,
  type Scattering,
  scatter,
} from "./ops/gather.ts";
export { gemm, productDType } from "./ops/gemm.ts";
export { needsCare, needsRescue, unlikely } from "./ops/guard.ts";
export { isCheckNeedless } from "./ops/magnitude.ts";
export {
  auxiliaryMapping,
  castView,
  contiguous,
  copyInto,
  copyView,
  Mapping,
  map,
  mapAuxiliary,
  mapInto,
  mapRow,
  rowMapping,
} from "./ops/map.ts";
export {
  along,
  aroundAxes,
  asParts,
  bitcast,
  broadcastView,
  permute,
  reshapeView,
  sliceView,
  swapAxes,
  transposed,
  windowOf,
} from "./ops/movement.ts";
export { compress, compressesInOnePass, nonzeroPositions } from "./ops/nonzero.ts";
export { padSources } from "./ops/pad.ts";
export { quantizedGemm } from "./ops/quantized-gemm.ts";
export { inMemoryOrder, type ReduceParams, reduce, reducedShape, search } from "./ops/reduce.ts";
export { replaceAll } from "./ops/replace.ts";
export { type ScanParams, scan } from "./ops/scan.ts";
export { isShared, sharedCopy, sharedZeros } from "./ops/shared.ts";
export { type Sorting, sortReals } from "./ops/sort.ts";
export {
  constant,
  emptyView,
  fitsImmediate,
  immediate,
  iota,
  positionsUpTo,
  zerosView,
} from "./ops/sources.ts";
export { ops } from "./ops/table.ts";
export { toDevice, toHost } from "./ops/transfer.ts";
export { type Bilinear, withZerosWinning } from "./ops/zeros-win.ts";
export { mayShareMemory } from "./overlap.ts";
export { deviceOf } from "./placement.ts";
export { ProcedureJob } from "./procedure-job.ts";
export { evaluateViews, lazyNodeOf, runFused } from "./queue/defer.ts";
export { evaluateQueue } from "./queue/queue.ts";
export { Snapshot } from "./queue/snapshot.ts";
export { thresholds } from "./thresholds.ts";
export { isTracing } from "./trace.ts";
export { denseLayout, View } from "./view.ts";
