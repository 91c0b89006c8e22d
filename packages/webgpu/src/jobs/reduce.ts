// A program with reductions. Some threads of a workgroup, its lanes, share each run of items: each folds its share, and
// a tree in the workgroup's memory joins those. A step that needs the result, as in a softmax, goes over the run again.

import type { Job, Program, ReducedAxes, TileGeometry } from "@ndkit/engine";
import type { ReduceKernel } from "@ndkit/kernels";
import { range, reduceFunctions } from "@ndkit/kernels/wgsl";
import { dtypeInfo } from "@ndkit/primitives";
import { rowMajorStrides, sizeOf } from "@ndkit/shape";
import type { Gpu } from "../runtime/gpu.ts";
import { jobOf, Pass } from "../shaders/pass.ts";
import { ITEM_WORK, type Main, type Shader, THREADS } from "../shaders/shader.ts";
import { inputsOf, neededSlots, outputsOf, type Step, Steps, signatureOf } from "../shaders/steps.ts";

const MIN_ITEMS_PER_LANE = 4;
const MAX_ITEMS_PER_LANE = 64;
/** Down columns, a workgroup takes this many side by side, so that its loads fill their cache lines. */
const COLUMNS = 16;

const powerOfTwoFrom = (least: number) => 2 ** Math.max(0, Math.ceil(Math.log2(least)));

const maxLanes = (inner: number) => THREADS / Math.min(COLUMNS, powerOfTwoFrom(inner));

export const longestRun = (inner: number) => MAX_ITEMS_PER_LANE * maxLanes(inner);

const reduces = ({ kernel }: Step) => kernel?.template === "reduce";

/** For each slot, how many reductions must come one after another before it is known. */
function stagesOf({ slots, steps }: Program): number[] {
  const stages = slots.map(() => 0);
  for (const step of steps) {
    const stage = Math.max(...inputsOf(step).map((slot) => stages[slot])) + +reduces(step);
    for (const slot of outputsOf(step)) stages[slot] = stage;
  }
  return stages;
}

/** The WGSL of one reduction, whose state is a variable. All reductions take turns with the array `partials`. */
function foldOf(shader: Shader, step: Step) {
  const kernel = step.kernel as ReduceKernel;
  const { state, start, append, merge } = reduceFunctions(kernel);
  const name = `state${outputsOf(step)[0]}`;
  const sizes = kernel.outputs.map((dtype) => Math.ceil(dtypeInfo[dtype].itemSize / 4));
  const wordAt = (field: number, word: number) =>
    `partials[at + ${THREADS * sizes.slice(0, field).reduce((sum, size) => sum + size, word)}u]`;
  const put = shader.declare(`put${state}`, () => {
    const words = sizes.flatMap((size, i) =>
      range(size).map((word) => `${wordAt(i, word)} = u32(x.s${i}${size > 1 ? `[${word}]` : ""});`),
    );
    return `fn put${state}(at: u32, x: ${state}) { ${words.join(" ")} }`;
  });
  const get = shader.declare(`get${state}`, () => {
    const fields = sizes.map((size, i) => {
      const type = kernel.outputs[i] === "bool" ? "bool" : size > 1 ? `vec${size}u` : "u32";
      return `${type}(${range(size).map((word) => wordAt(i, word))})`;
    });
    return `fn get${state}(at: u32) -> ${state} { return ${state}(${fields}); }`;
  });
  return {
    words: sizes.reduce((sum, size) => sum + size),
    declaration: `var ${name}: ${state};`,
    take: (items: readonly string[]) => `{
      let own = ${start}(${items}, firstPosition + at);
      if (at == lane) { ${name} = own; } else { ${name} = ${append}(${name}, own); }
    }`,
    // A fold has no identity, so lanes without items stay out.
    join: `${put}(thread, ${name});
      for (var gap = lanes / 2u; gap > 0u; gap /= 2u) {
        workgroupBarrier();
        if (lane < gap && lane + gap < count) {
          ${name} = ${merge}(${name}, ${get}(thread + gap * laneStep));
          ${put}(thread, ${name});
        }
      }
      workgroupBarrier();
      ${name} = ${get}(thread - lane * laneStep);
      workgroupBarrier();`,
    results: outputsOf(step).map((slot, i) => [slot, `${name}.s${i}`] as const),
  };
}

function writeReduce(shader: Shader, { program, strides, shape, tile, reduced }: TileGeometry): Main {
  const { from, to, first } = reduced as ReducedAxes;
  const isAlong = (axis: number) => axis >= from && axis < to;
  const box = tile.slice(from, to);
  const runs = shape.map((length, axis) => (isAlong(axis) ? Math.ceil(length / tile[axis]) : length));
  const runCount = sizeOf(runs);
  // Only the shape decides the lanes, and so the order of a sum. Strides decide which threads those are.
  const lanes = Math.min(powerOfTwoFrom(sizeOf(box) / MIN_ITEMS_PER_LANE), maxLanes(sizeOf(shape.slice(to))));
  const perWorkgroup = THREADS / lanes;
  const leading = strides.find((_, slot) => !program.slots[slot].isReduced) ?? strides[0];
  const areLanesAdjacent = to === shape.length && (from === 0 || Math.abs(leading[from - 1]) !== 1);

  // A thread past the last run has no items, but must still come to each barrier.
  const run = shader.unravel(`min(run, ${shader.uniform(runCount - 1)})`, runs, "run");
  const corner = run.indices.map((index, axis) =>
    isAlong(axis) ? `${index} * ${shader.uniform(tile[axis])}` : index,
  );
  const lengths = box.map(
    (length, i) => `min(${shader.uniform(length)}, ${shader.uniform(shape[from + i])} - ${corner[from + i]})`,
  );
  const positions = shader.position(corner.slice(from, to), rowMajorStrides(shape.slice(from, to)));
  const lines = [
    `let lanes = ${shader.uniform(lanes)};
    let laneStep = ${shader.uniform(areLanesAdjacent ? 1 : perWorkgroup)};
    let lane = thread / laneStep % lanes;
    let run = workgroup * (${THREADS}u / lanes) + select(thread % laneStep, thread / lanes, laneStep == 1u);
    ${run.lines}
    let count = select(0u, ${lengths.join(" * ")}, run < ${shader.uniform(runCount)});
    let firstPosition = ${shader.uniform(first)} + ${positions};`,
    ...strides.map(
      (own, slot) =>
        `let start${slot} = ${shader.position(program.slots[slot].isReduced ? run.indices : corner, own)};`,
    ),
  ];

  const stages = stagesOf(program);
  const needed = neededSlots(program, strides.length);
  const neededItems = needed.filter((slot) => !program.slots[slot].isReduced);
  const folds = program.steps
    .filter(reduces)
    .map((step) => ({ step, stage: stages[outputsOf(step)[0]] - 1, ...foldOf(shader, step) }));
  // Items are stored in the last pass over them, since an output may lie in an input's memory.
  const lastPass = Math.max(...folds.map(({ stage }) => stage), ...neededItems.map((slot) => stages[slot]));
  const ofRun = new Steps(shader, program, (slot) => `start${slot}`);
  ofRun.isLive = "count > 0u";
  for (let stage = 0; stage <= lastPass + 1; stage++) {
    for (const [slot, { isReduced }] of program.slots.entries())
      if (isReduced && stages[slot] === stage) ofRun.get(slot);
    lines.push(ofRun.take());
    if (stage > lastPass) break;
    const due = folds.filter((fold) => fold.stage === stage);
    const item = shader.unravel("at", box, "index");
    const positionOf = (slot: number) =>
      `start${slot} + ${shader.position(item.indices, strides[slot].slice(from, to))}`;
    const ofItem = new Steps(shader, program, positionOf, ofRun);
    const takes = due.map(({ step, take }) => take(inputsOf(step).map((slot) => ofItem.get(slot))));
    const stores = (stage === lastPass ? neededItems : []).map((slot) => {
      const value = ofItem.get(slot);
      return slot < strides.length ? shader.store(slot, positionOf(slot), value) : "";
    });
    lines.push(
      ...due.map(({ declaration }) => declaration),
      "for (var at = lane; at < count; at += lanes) {",
      item.lines,
      ofItem.take(),
      ...takes,
      ...stores,
      "}",
      ...due.map(({ join }) => join),
    );
    for (const [slot, value] of due.flatMap(({ results }) => results)) ofRun.set(slot, value);
  }
  const results = needed.filter((slot) => slot < strides.length && program.slots[slot].isReduced);
  lines.push(
    "if (lane == 0u && count > 0u) {",
    ...results.map((slot) => shader.store(slot, `start${slot}`, ofRun.get(slot))),
    "}",
  );
  const words = THREADS * Math.max(1, ...folds.map((fold) => fold.words));
  shader.declare("partials", () => `var<workgroup> partials: array<u32, ${words}>;`);
  return {
    threads: THREADS,
    workgroups: Math.ceil(runCount / perWorkgroup),
    work: sizeOf(shape) * (lastPass + 1) * ITEM_WORK,
    body: lines.join("\n"),
  };
}

export function reduceJob(gpu: Gpu, geometry: TileGeometry): Job {
  const pass = new Pass(gpu, signatureOf(geometry.program, geometry.strides.length), (shader) =>
    writeReduce(shader, geometry),
  );
  return jobOf(gpu, (args) => pass.run(args));
}
