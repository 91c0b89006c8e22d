// Writing and adding by index. The picks are sorted, and one thread takes all those that meet at an item, in their order.
// Atomics would give another sum on each run, and do not exist for 64 bits.

import type { GatherGeometry, Job } from "@ndkit/engine";
import { elementwiseKernel, workingDType } from "@ndkit/kernels";
import { rowMajorStrides, sizeOf } from "@ndkit/shape";
import type { Gpu } from "../runtime/gpu.ts";
import { jobOf, NO_ARRAY, Pass } from "../shaders/pass.ts";
import type { Shader } from "../shaders/shader.ts";
import { dtypesOf, picksOf } from "./gather.ts";
import { sorter } from "./sort.ts";

/** A block of this many sorted picks that all hit one item is summed by an earlier pass, so that no thread takes long. */
const BLOCK = 1024;

// The number of each array in the shaders. `sumBlocks` writes SUMS. `move` reads SUMS and writes WHOLE.
const [PART, PICKS, KEYS, ORDER, SUMS, WHOLE] = [0, 1, 2, 3, 4, 5];

export function scatterJob(gpu: Gpu, geometry: GatherGeometry): Job {
  const { action, axes, place, picksDType } = geometry;
  const [wholeDType, partDType] = dtypesOf(geometry);
  const working = workingDType(partDType);
  const shape = axes.map(({ length }) => length);
  const count = shape[place];
  const ofSums = shape.with(place, action === "add" ? Math.floor(count / BLOCK) : 0);
  const sumStrides = rowMajorStrides(ofSums);
  const reads = [partDType, picksDType, "uint32", "int32"] as const;

  const sort = sorter(gpu, {
    dtype: picksDType,
    rows: 1,
    length: count,
    kept: count,
    keyDType: "uint32",
    keyOf: (shader) => `return ${picksOf(shader, geometry).keyOf("x")};`,
    gives: "pairs",
  });
  const valueAt = (shader: Shader, indices: readonly string[], rank: string) =>
    shader.load(
      PART,
      shader.position(
        indices.with(place, shader.load(ORDER, rank)),
        axes.map(({ step }) => step),
      ),
    );
  const plus = (shader: Shader, total: string, term: string) =>
    shader.call(elementwiseKernel("add", working), total, term);

  const sumBlocks = new Pass(gpu, { reads, writes: [working] }, (shader) => {
    const { lines, indices } = shader.unravel("item", ofSums, "index");
    const termAt = (rank: string) => shader.cast(valueAt(shader, indices, rank), partDType, working);
    return shader.forEachItem(
      sizeOf(ofSums),
      `${lines}
      let first = ${indices[place]} * ${BLOCK}u;
      if (${shader.load(KEYS, "first")} != ${shader.load(KEYS, `first + ${BLOCK - 1}u`)}) { return; }
      var total = ${termAt("first")};
      for (var i = 1u; i < ${BLOCK}u; i++) { total = ${plus(shader, "total", termAt("first + i"))}; }
      ${shader.store(SUMS, "item", "total")}`,
    );
  });

  const move = new Pass(gpu, { reads: [...reads, working], writes: [wholeDType] }, (shader) => {
    const { pickOf, check } = picksOf(shader, geometry);
    const { lines, indices } = shader.unravel("item", shape, "index");
    const meets = (rank: string) => `(${rank} < count && ${shader.load(KEYS, rank)} == key)`;
    const write = () =>
      `if (!${meets("rank + 1u")}) { ${shader.store(WHOLE, "inWhole", valueAt(shader, indices, "rank"))} }`;
    const add = () => `if (${meets("rank - 1u")}) { return; }
      var total = ${shader.load(WHOLE, "inWhole")};
      while (${meets("rank")}) {
        var term = ${shader.cast(valueAt(shader, indices, "rank"), partDType, working)};
        if (rank % ${BLOCK}u == 0u && ${meets(`rank + ${BLOCK - 1}u`)}) {
          term = ${shader.load(SUMS, shader.position(indices.with(place, `(rank / ${BLOCK}u)`), sumStrides))};
          rank += ${BLOCK - 1}u;
        }
        total = ${shader.cast(plus(shader, shader.cast("total", wholeDType, working), "term"), working, wholeDType)};
        rank++;
      }
      ${shader.store(WHOLE, "inWhole", "total")}`;
    // A pick that is out of range comes last, and then nothing is written.
    return shader.forEachItem(
      sizeOf(shape),
      `${lines}
      let count = ${shader.uniform(count)};
      ${check(shader.load(KEYS, "count - 1u"), shader.load(PICKS, shader.load(ORDER, "count - 1u")))}
      var rank = ${indices[place]};
      let key = ${shader.load(KEYS, "rank")};
      let inWhole = ${shader.position(
        indices.with(place, pickOf("key")),
        axes.map(({ stride }) => stride),
      )};
      ${action === "add" ? add() : write()}`,
    );
  });

  return jobOf(gpu, ([whole, part, picks], scratch) => {
    const sorted = [scratch("uint32", count), scratch("int32", count)];
    sort(picks, sorted, scratch);
    const sums = sizeOf(ofSums) > 0 ? scratch(working, sizeOf(ofSums)) : NO_ARRAY;
    if (sums !== NO_ARRAY) sumBlocks.run([part, picks, ...sorted, sums]);
    move.run([part, picks, ...sorted, sums, whole]);
  });
}
