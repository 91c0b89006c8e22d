import type { MapKernel } from "@ndkit/kernels";
import type { GatherJob } from "@ndkit/native";
import type { Dims } from "@ndkit/shape";
import type { MatmulOperation } from "../engine/operations.ts";
import type { Program } from "../engine/program.ts";
import type { View } from "../engine/view.ts";
import type { Storage } from "../memory/storage.ts";
import type { SortPlan } from "./sort-plan.ts";

/** Where an input or an output lies. The offset and strides count items. */
export interface Operand {
  readonly storage: Storage;
  readonly offset: number;
  readonly strides: readonly number[];
}

/** Cut `shape`, which has items, into boxes of shape `tile`, and run the program on each. */
export interface TilePlan {
  readonly program: Program;
  /** The inputs, then the outputs. */
  readonly operands: readonly Operand[];
  readonly shape: Dims;
  readonly tile: Dims;
  /**
   * If so, the outputs have one item along axis 1 for each tile. If not, a step may still reduce the floats in a
   * tile of whole rows, `[rows, length, 1]`, and each row's result is repeated along it.
   */
  readonly reduces: boolean;
  /** Where positions along axis 1 begin. The default is 0. */
  readonly first?: number;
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

/** What runs the kernels. Every plan that it is given is already known to be valid. */
export interface Backend {
  readonly info: BackendInfo;
  /** The size of tile that suits it. */
  readonly tileItems: number;
  /** The size for a long chain of steps on contiguous arrays, if that is another. */
  readonly chainTileItems?: number;
  /** One or two inputs, then a new output. All are contiguous, of one shape with items, in the kernel's dtypes. */
  runLoop(kernel: MapKernel, operands: readonly View[]): void;
  runTiles(plan: TilePlan): void;
  /** No axis of the operation may be empty. */
  runMatmul(operation: MatmulOperation): void;
  /** A backend that cannot reach the arrays where they lie leaves this to loops in TypeScript. */
  runGather?(job: GatherJob): void;
  runSort(plan: SortPlan): void;
}
