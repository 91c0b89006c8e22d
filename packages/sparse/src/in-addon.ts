// The loops that the addon has too, with threads. c/sparse-product.c and c/sparse-rows.c give the formats of the jobs.

import { currentAddon, host, type View } from "@ndkit/engine";
import { dtypeInfo } from "@ndkit/primitives";

/** With fewer items to work on than this, a loop in JavaScript is quicker than the call. */
const MIN_ITEMS = 512;

/** The modes of `runSparseRows`: copy the entries of some rows, or write every row of a dense matrix. */
export const PICK = 0;
export const EXPAND = 1;

const message = new ArrayBuffer(64);
const job = new Float64Array(message);

/** Whether there is an addon, and enough work for it. */
export const suitsAddon = (items: number) => items >= MIN_ITEMS && currentAddon() !== undefined;

export function runInAddon(
  entry: "runSparseProduct" | "runSparseRows",
  numbers: readonly number[],
  ...operands: ArrayBufferView[]
): void {
  for (let i = 0; i < numbers.length; i++) job[i] = numbers[i];
  currentAddon()?.[entry](message, ...operands);
}

/** For routines: the bytes of a row-major array. */
export function bytesOf(view: View): Uint8Array {
  const bytes = host.read(view, "uint8");
  return view.offset === 0 ? bytes : bytes.subarray(view.offset * dtypeInfo[view.dtype].itemSize);
}
