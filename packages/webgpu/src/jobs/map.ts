// A program of maps, with a thread for each item.
import type { Job, TileGeometry } from "@ndkit/engine";
import { tableFunctions, typeOf } from "@ndkit/kernels/wgsl";
import { sizeOf } from "@ndkit/shape";
import type { Gpu } from "../runtime/gpu.ts";
import { jobOf, Pass } from "../shaders/pass.ts";
import { neededSlots, Steps, signatureOf } from "../shaders/steps.ts";

export function mapJob(gpu: Gpu, { program, strides, shape }: TileGeometry): Job {
  const { inputCount, tableCount, slots } = program;
  const pass = new Pass(gpu, signatureOf(program, strides.length), (shader) => {
    for (let slot = inputCount - tableCount; slot < inputCount; slot++) {
      const { at, length } = tableFunctions(slot);
      shader.declare(
        at,
        () => `fn ${at}(at: u32) -> ${typeOf(slots[slot].dtype)} { return ${shader.load(slot, "at")}; }`,
      );
      shader.declare(length, () => `fn ${length}() -> u32 { return ${shader.uniform(strides[slot][0])}; }`);
    }
    const { lines, indices } = shader.unravel("item", shape, "index");
    const positionOf = (slot: number) => shader.position(indices, strides[slot]);
    const steps = new Steps(shader, program, positionOf);
    // Every load comes before any store, since an output may lie in an input's memory.
    const stores = neededSlots(program, strides.length).map((slot) => {
      const value = steps.get(slot);
      return slot < strides.length ? shader.store(slot, positionOf(slot), value) : "";
    });
    return shader.forEachItem(sizeOf(shape), [lines, steps.take(), ...stores].join("\n"));
  });
  return jobOf(gpu, (args) => pass.run(args));
}
