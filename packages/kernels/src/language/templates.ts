// The kinds of loop that a scalar body can be put in. They see contiguous tiles, or in C contiguous rows of
// columns to reduce. Strides, broadcasting and threads are otherwise the runner's business.
import type { NumericDType } from "@ndkit/primitives";
import type { BlockFormat } from "../ops/block-formats.ts";
import type { Term } from "./term.ts";
import type { ScalarType, Value } from "./value.ts";

interface Signature {
  /** Unique, and a valid C identifier. */
  readonly name: string;
  readonly inputs: readonly NumericDType[];
  readonly outputs: readonly NumericDType[];
}

/** A whole vector, of which any item can be read. */
export interface Table {
  /** The int32 position of its last item. */
  readonly last: Value;
  /** The item at an int32 position. One past either end gives that end's item. */
  at(position: Value): Value;
}

/** What a map's body can reach besides its items. */
export interface Loop {
  /** The int32 position of the item. Only a kernel that `isIndexed` has it. */
  readonly index: Value;
  readonly tables: readonly Table[];
  /** Makes the job fail if `condition` holds of any item. Its output is then of no use. */
  failIf(condition: Value): void;
}

/** Computes each of `length` output items from the input items at the same place. */
export interface MapKernel extends Signature {
  readonly template: "map";
  /** Roughly how many additions it costs. */
  readonly cost: number;
  /** It reads `loop.index`, and so runs only along a single axis. */
  readonly isIndexed?: boolean;
  /** How many of the last inputs are tables, which have real items of 4 or 8 bytes. */
  readonly tables?: number;
  /** It calls `loop.failIf`. */
  readonly canFail?: boolean;
  body(items: Term[], loop: Loop): Term;
}

/**
 * Shrinks an `[outer, length, inner]` tile to `[outer, inner]`. Its state has one term for each output.
 *
 * The order is part of the template, so that every target gives the same bits. When `inner` is 1, the items
 * are taken in stretches. Item `i` goes to accumulator `i % ACCUMULATORS`, and at the end of a stretch those
 * are folded in halves down to `KEPT_LANES`, which join the lanes kept from earlier stretches. These are then
 * folded in halves too, and the items left over follow one by one. Otherwise all items follow one by one.
 */
export interface ReduceKernel extends Signature {
  readonly template: "reduce";
  /** No order changes its result, nor does taking an item twice. So its last pass may overlap the one before. */
  readonly isIdempotent?: boolean;
  /** The state of one item alone. `position` is its int32 index along the whole reduced axis. */
  start(items: Term[], position: Value): Term[];
  /** `inOrder` promises that all the items of `a` come before those of `b`. */
  combine(a: Term[], b: Term[], inOrder: boolean): Term[];
}

export const ACCUMULATORS = 32;
export const KEPT_LANES = 8;
/** Equal items all round the same way, so the error of an accumulator grows with the number that it takes. */
export const STRETCH = 32 * ACCUMULATORS;

/**
 * Takes the items of an `[outer, length, inner]` tile into `[outer, inner]` totals, strictly one by one.
 * The totals are its last output, and it carries on from what that holds unless the tile begins its axis.
 */
export interface ScanKernel extends Signature {
  readonly template: "scan";
  /** Whether it would matter, beyond rounding, if parts of the axis were totalled apart. */
  readonly inOrder: boolean;
  /** The total of one item alone. */
  start(item: Term): Term;
  combine(a: Term, b: Term): Term;
  /** If given, the first output has the tile's shape, and gets this of the total after each item. */
  finish?(total: Term): Term;
}

/**
 * Multiplies a block of one matrix by a block of another, keeping a tile of sums in registers.
 * Each sum takes `depth` terms in order before it is added to the result.
 */
export interface GemmKernel extends Signature {
  readonly template: "product";
  readonly type: ScalarType;
  readonly depth: number;
}

/** Multiplies a matrix, in the dtype of its first input, by a few vectors. c/thin.ts gives the order of its sums. */
export interface ThinKernel extends Omit<GemmKernel, "template"> {
  readonly template: "thin";
}

/** Multiplies float32 rows, which it rounds to 8 bits, by the transpose of a matrix in blocks. */
export interface QuantizedKernel extends Signature {
  readonly template: "quantized";
  readonly format: BlockFormat;
}

export type TileKernel = MapKernel | ReduceKernel | ScanKernel;
export type Kernel = TileKernel | GemmKernel | ThinKernel | QuantizedKernel;
