// Runs jobs on the WebAssembly device directly.
import { onTestFinished, vi } from "vitest";
import { describeDense } from "../src/descriptor.ts";
import { wasmDevice } from "../src/devices/wasm/device.ts";
import { Storage } from "../src/memory/storage.ts";
import { View } from "../src/view.ts";

export const device = wasmDevice("a test");

/**
 * The frame and operands of a job. Operands with the same typed array share a storage.
 *
 * @param operands Each has `array` and `dtype`, and perhaps `shape`, `isWritten` and the position of its `first` item.
 */
export function bind(operands) {
  const storages = new Map(
    operands.map(({ array }) => [array, Storage.reserved(array.buffer, 0, array.byteLength)]),
  );
  const descriptors = operands.map(({ dtype, shape = [] }) => describeDense(dtype, shape));
  return [
    operands.map(({ array }, slot) => new View(descriptors[slot], storages.get(array), 0)),
    operands.map(({ first = 0, isWritten = false }, slot) => ({
      descriptor: descriptors[slot],
      slot,
      byteOffset: first * descriptors[slot].unit,
      isWritten,
    })),
  ];
}

/** For the rest of the test, a job is due to pause every other time that it asks. */
export function hurryClock() {
  let clock = 0;
  vi.stubGlobal("performance", { now: () => clock++ });
  onTestFinished(() => void vi.unstubAllGlobals());
}

/** Runs a job in pieces, with `meanwhile` in each pause. */
export function inPieces(job, bound, meanwhile) {
  const pieces = job.runInPieces(...bound);
  for (let pauses = 0; ; pauses++) {
    const { done, value } = pieces.next();
    if (done) return { passed: value, pauses };
    meanwhile(pauses);
  }
}
