// WebAssembly must give a program the bits that it gives each step alone, however it reaches the operands.
import { expect, onTestFinished, test, vi } from "vitest";
import { describeDense } from "../src/descriptor.ts";
import { wasmDevice } from "../src/devices/wasm/device.ts";
import { getScratch } from "../src/devices/wasm/scratch.ts";
import { programFor } from "../src/lowering/program.ts";
import { tileMap } from "../src/lowering/tiling.ts";
import { Storage } from "../src/memory/storage.ts";
import { View } from "../src/view.ts";
import { allocate, firstDifference, seeded } from "./programs.ts";
import { randomCase } from "./random-programs.ts";

/** PROGRAM_SEEDS asks for a longer run. */
const SEEDS = Number(process.env.PROGRAM_SEEDS ?? 250);

const device = wasmDevice("a test");

/** The frame and operands of a job on these buffers. Those that are the same share a storage. */
function bind({ program }, buffers, firsts = []) {
  const storages = new Map(buffers.map((bytes) => [bytes, Storage.reserved(bytes.buffer, 0, bytes.length)]));
  const descriptors = buffers.map((_, slot) => describeDense(program.slots[slot].dtype, []));
  return [
    buffers.map((bytes, slot) => new View(descriptors[slot], storages.get(bytes), 0)),
    descriptors.map((descriptor, slot) => ({
      descriptor,
      slot,
      byteOffset: (firsts[slot] ?? 0) * descriptor.unit,
      isWritten: slot >= program.inputCount,
    })),
  ];
}

const reference = {
  run: (geometry, buffers) => device.tiles(geometry).run(...bind(geometry, buffers)),
  map(kernel, inputs, length) {
    const operands = [...kernel.inputs, ...kernel.outputs].map((dtype) => ({ dtype }));
    const output = allocate(kernel.outputs[0], [length]);
    const strides = operands.map(() => [1]);
    this.run(tileMap(programFor(kernel, operands), [length], strides, 2048), [...inputs, output]);
    return output;
  },
};

/** Runs a job a few times on copies of the operands, and gives the first way in which one is then not as expected. */
function findFault({ geometry, operands }, times, run) {
  const copies = new Map(operands.map(({ buffer }) => [buffer, buffer.slice()]));
  const job = device.tiles(geometry);
  const bound = bind(
    geometry,
    operands.map(({ buffer }) => copies.get(buffer)),
    operands.map(({ layout }) => layout.first),
  );
  for (let time = 0; time < times; time++) {
    for (const { buffer, expected } of operands) if (expected) copies.get(buffer).set(buffer);
    expect(run(job, ...bound)).toBe(true);
    for (const [buffer, actual] of copies) {
      const { dtype, expected = buffer } = operands.findLast((operand) => operand.buffer === buffer);
      const difference = firstDifference(dtype, actual, expected);
      if (difference) return { dtype, time, ...difference };
    }
  }
  return undefined;
}

test("a program gives what each step does alone, from the scratch, the arena or in pieces", {
  timeout: 400 * SEEDS,
}, () => {
  let [pauses, clock] = [0, 0];
  const now = vi.spyOn(performance, "now").mockImplementation(() => clock++);
  onTestFinished(() => now.mockRestore());
  const inPieces = (job, frame, operands) => {
    const pieces = job.runInPieces(frame, operands);
    for (let piece = pieces.next(); ; piece = pieces.next()) {
      if (piece.done) return piece.value;
      if (pauses++ % 3 === 0) getScratch(2 ** 18).words.uint8.fill(0xee, 0, 2 ** 18);
    }
  };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const trial = randomCase(seeded(seed), reference);
    // An input is in the arena by its fourth run, unless it is small.
    expect(
      findFault(trial, 4, (job, ...bound) => job.run(...bound)),
      `seed ${seed}`,
    ).toBeUndefined();
    expect(findFault(trial, 1, inPieces), `seed ${seed}, in pieces`).toBeUndefined();
    now.mockClear();
  }
  expect(pauses).toBeGreaterThan(SEEDS);
});
