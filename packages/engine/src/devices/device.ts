// A device turns the geometry of some work into a job, once. The job then runs on whatever memory it is given.
import type { GemmKernel, MapKernel, QuantizedKernel } from "@ndkit/kernels";
import type { Addon } from "@ndkit/native";
import type { DType, NumericDType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import type { Descriptor } from "../descriptor.ts";
import type { Program } from "../lowering/program.ts";
import type { DeviceMemory } from "../memory/device-memory.ts";
import type { View } from "../view.ts";

/** Where one of a job's arrays lies: so many bytes past the start of a view in the frame. */
export interface JobOperand {
  readonly descriptor: Descriptor;
  readonly slot: number;
  readonly byteOffset: number;
  readonly isWritten: boolean;
}

/** The arrays of one run of a plan. Their storages have been prepared. */
export type Frame = readonly View[];

export interface Job {
  /** Gives false if a kernel's check on its items has failed. */
  run(frame: Frame, operands: readonly JobOperand[]): boolean;
  /** For a job that runs on this thread: `run`, with a pause every millisecond or so. Other jobs may run in those. */
  runInPieces?(frame: Frame, operands: readonly JobOperand[]): Iterator<void, boolean>;
  /** For a job of the addon's: adds it to the list of the background thread. No operand may be an immediate. */
  list?(addon: Addon, frame: Frame, operands: readonly JobOperand[]): void;
}

/** The error for a check that failed in a job that has long returned. It gets the failing items, as 0-d arrays. */
export type Explain = (items: readonly View[]) => unknown;

/** On a device that `checksLater`, each kernel that can fail is one of these. */
export interface ExplainedKernel extends MapKernel {
  readonly explain?: Explain | undefined;
}

/** Which factor of a product contributes zero wherever it is zero, even against an infinity or a NaN. */
export type ZerosWinIn = 0 | 1 | undefined;

/** Strides count items, here and in the other geometries. */
type Strides = readonly number[];

/**
 * The axes that reduce and scan kernels work along. They see a tile as `[outer, length, inner]`: its items before these
 * axes, along them and after them. Along them, a tile is whole after the first axis on which it has several items.
 */
export interface ReducedAxes {
  readonly from: number;
  readonly to: number;
  /** Whether a reduce kernel must take items one by one, even where a tile's `inner` is 1. It holds if any is more. */
  readonly isInOrder: boolean;
  /** The position of the first item. Positions count along these axes in row-major order. */
  readonly first: number;
}

/**
 * Cut `shape`, which has items, into boxes of shape `tile`, and run the program on each. A scan has just three axes, and
 * takes the tiles along the middle one in order, so that each finds the totals of the one before in their slot.
 */
export interface TileGeometry {
  readonly program: Program;
  /**
   * Those of the inputs, then the outputs. A table has its length instead. Along a reduced axis, a reduced operand
   * moves by its stride from one tile to the next.
   */
  readonly strides: readonly Strides[];
  readonly shape: Dims;
  readonly tile: Dims;
  /** Without these, the program has only maps and copies, and no slot is reduced. */
  readonly reduced: ReducedAxes | undefined;
}

/** What a product does to its output: 0 replaces it, 1 adds to it, and -1 subtracts from it. */
export type Update = 0 | 1 | -1;

/**
 * Multiply `[...stack, rows, depth]` by `[...stack, depth, columns]`. No axis is empty. The operands are the two
 * factors and the output, which overlaps neither, and has the items of each row in order.
 */
export interface GemmGeometry {
  readonly kernel: GemmKernel;
  /** Those of the factors, which are real. The job casts them to the kernel's type as it reads them. */
  readonly dtypes: readonly [a: NumericDType, b: NumericDType];
  readonly stack: Dims;
  readonly rows: number;
  readonly depth: number;
  readonly columns: number;
  readonly strides: readonly [a: Strides, b: Strides, output: Strides];
  readonly update: Update;
  readonly zerosWinIn?: ZerosWinIn;
}

/**
 * Multiply float32 `[rows, depth]` by the transpose of `[columns, depth]` weights, which are uint8 rows of blocks. No axis
 * is empty. The operands are those two and the float32 output, and the items of each row are in order.
 */
export interface QuantizedGeometry {
  readonly kernel: QuantizedKernel;
  readonly rows: number;
  readonly depth: number;
  readonly columns: number;
  /** Those of each operand's rows. */
  readonly strides: readonly [x: number, blocks: number, output: number];
}

/** How a filter's taps slide along one axis. Tap `k` of output `i` reads `i × stride + k × dilation − padding`. */
export interface Slide {
  /** The lengths of the images, the outputs and the filters. */
  readonly input: number;
  readonly output: number;
  readonly taps: number;
  readonly stride: number;
  readonly dilation: number;
  /** The zeros before the first item, which may be negative. There are as many as needed after the last. */
  readonly padding: number;
}

/**
 * Cross-correlate images `[batch, groups, channels, height, width]` with filters `[parts, groups, filters, channels ×
 * taps]`, whose rows are in order, to give outputs `[batch, groups, filters, height, width]`. Those are the operands, and
 * no axis is empty. A job that gives the filters from the other two leaves `parts` sums, which are yet to be added.
 */
export interface ConvolutionGeometry {
  /** One of floats. */
  readonly kernel: GemmKernel;
  readonly gives: "outputs" | "filters";
  readonly batch: number;
  readonly groups: number;
  readonly channels: number;
  readonly filters: number;
  readonly slides: readonly [rows: Slide, columns: Slide];
  readonly imageStrides: Strides;
  readonly outputStrides: Strides;
  /** The images are the first factor. */
  readonly zerosWinIn?: ZerosWinIn;
}

/**
 * Move items between a whole array and a part. The operands are those two, and the picks: int32 or float64
 * positions, one after another. An item that is picked twice is written in the order of the picks.
 */
export interface GatherGeometry {
  readonly action: "read" | "write" | "add";
  readonly wholeDType: DType;
  /** It is the same, except that floats which are added may be wider. */
  readonly partDType: DType;
  readonly picksDType: "int32" | "float64";
  /** None is empty. An item's neighbour is `stride` away in the whole, and `step` in the part. */
  readonly axes: readonly { readonly length: number; readonly stride: number; readonly step: number }[];
  /** The axis along which the part has a slab for each pick, and the whole has it `pick × stride` along. */
  readonly place: number;
  /** No pick lies outside these. */
  readonly bounds: { readonly first: number; readonly last: number };
  /**
   * If so, the picks are a user's. A negative one counts from the end, and one that is out of bounds fails the job's
   * check before the whole array is written.
   */
  readonly wraps: boolean;
  /** It gets the pick. */
  readonly explain?: Explain | undefined;
}

/**
 * Sort each row of a row-major matrix stably, with -0 equal to 0, and give its first `kept` items. The operands are
 * that matrix and the result. Neither is empty.
 */
export interface SortGeometry {
  /** A real one of 4 or 8 bytes. */
  readonly dtype: NumericDType;
  readonly rows: number;
  readonly length: number;
  readonly kept: number;
  readonly descending: boolean;
  /** NaN comes first or last whichever way the numbers run. */
  readonly nanFirst: boolean;
  /** If so, the result has the items' int32 positions in their rows. */
  readonly givesIndices: boolean;
}

/** What {@link backend} and {@link configure} report. */
export interface BackendInfo {
  /** `"native"` is the Node-API addon, and `"wasm"` is WebAssembly. */
  readonly name: "native" | "wasm";
  /** `avx512`, `avx2`, `sse2` or `neon` on the native backend, and `simd128` on WebAssembly. */
  readonly isa: string;
  /** The most threads that one operation uses. */
  readonly threads: number;
  /** Why this backend is the one in use. */
  readonly reason: string;
}

/** Every geometry that a device is given is already known to be valid. */
export interface Device {
  /** What errors call it. */
  readonly name: string;
  /** Without this it serves the host's memory. Its jobs find their arrays in each storage's `deviceAllocation`, or its immediate. */
  readonly memory?: DeviceMemory;
  /** Whether its jobs always give true. A check that fails is then thrown by the next read of its memory. */
  readonly checksLater?: boolean;
  /**
   * Whether a job, and each new kind of job, costs far more than its items usually do. Then every call waits and is fused,
   * in the same way each time.
   */
  readonly hasCostlyJobs?: boolean;
  /** The most arrays that a fused program should use, not counting immediates, if the largest has so many bytes. */
  maxArrays?(bytes: number): number;
  /** The most items that go into one partial result of a reduction, where `inner` items follow its axes. */
  longestRun?(inner: number): number;
  /** Whether its float32 products and convolutions heed `zerosWinIn`. */
  readonly letsZerosWin?: boolean;
  /** The bytes of temporaries that suit an op which works in blocks, if not those of a processor's cache. */
  readonly blockBytes?: number;
  /** Without this it has every map. */
  hasKernel?(kernel: MapKernel): boolean;
  /** The size of tile that suits a program. */
  tileItems(program: Program): number;
  /** Whether its products suit a single column. Otherwise those are reductions of the rows. */
  readonly multipliesColumns: boolean;
  tiles(geometry: TileGeometry): Job;
  gemm(geometry: GemmGeometry): Job;
  quantizedGemm(geometry: QuantizedGeometry): Job;
  /** Without this, a convolution copies its patches and multiplies those. */
  convolution?(geometry: ConvolutionGeometry): { job: Job; parts: number };
  gather(geometry: GatherGeometry): Job;
  sort(geometry: SortGeometry): Job;
}

export interface HostDevice extends Device {
  readonly info: BackendInfo;
}
