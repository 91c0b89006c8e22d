// Random programs on random layouts, with what their steps give when each is run alone on dense arrays.
import { foldKernel, searchKernels, summandKernels } from "@ndkit/kernels";
import { kernelFamilies } from "@ndkit/kernels/c";
import { dtypeInfo } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import { Program, programFor } from "../src/lowering/program.ts";
import { reduceRun, tileMap, tileReduce } from "../src/lowering/tiling.ts";
import { allocate, prepare, randomItems, runPrecompiled } from "./programs.ts";

const MAX_ITEMS = 60_000;
const LENGTHS = [
  1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 100, 129, 256, 257, 1023, 1025, 4099, 50_000,
];
const DTYPES = Object.keys(dtypeInfo).filter((dtype) => dtypeInfo[dtype].itemSize > 0);

// The sign of a NaN is not fixed, so nothing may turn it into a number.
const maps = [...kernelFamilies().values()]
  .flat()
  .filter((own) => own.template === "map" && !own.tables && !own.isIndexed && !own.canFail)
  .filter(({ name }) => !/^(signbit|copysign)/.test(name));
const everyday = maps.filter(({ name }) =>
  /^(add|subtract|multiply|less|equal|where|maximum|logical)/.test(name),
);

const denseStrides = (shape) => shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));

/** Calls `visit` with each item's row-major index, and the sum of what `offsetOf` gives along each axis. */
function walk(shape, offsetOf, visit) {
  let index = 0;
  const along = (axis, offset) => {
    if (axis === shape.length) visit(index++, offset);
    else for (let i = 0; i < shape[axis]; i++) along(axis + 1, offset + offsetOf(axis, i));
  };
  along(0, 0);
}

function moveItem(size, target, to, source, from) {
  for (let byte = 0; byte < size; byte++) target[to * size + byte] = source[from * size + byte];
}

function pickItems(dtype, source, shape, offsetOf, first = 0) {
  const target = allocate(dtype, shape);
  const size = dtypeInfo[dtype].itemSize;
  walk(shape, offsetOf, (index, offset) => moveItem(size, target, index, source, first + offset));
  return target;
}

/** Dense, or else with gaps, reversed, transposed, and for an input broadcast or in overlapping windows. */
function randomLayout(random, shape, mayRepeat) {
  const oddness = random.pick([0, 0, 1, 1, 3]);
  const isOdd = (rarity) => random.below(rarity) < oddness;
  const order = [...shape.keys()].reverse();
  if (isOdd(10)) order.push(...order.splice(random.below(order.length), 1));
  const strides = shape.map(() => 0);
  let extent = 1;
  for (const axis of order) {
    if (mayRepeat && isOdd(4)) continue;
    const overlaps = mayRepeat && extent > 1 && isOdd(12);
    const stride = overlaps
      ? random.pick([1, 64])
      : extent + (isOdd(extent > 1 ? 3 : 8) ? 1 + random.below(3) : 0);
    strides[axis] = isOdd(12) ? -stride : stride;
    extent += stride * (shape[axis] - 1);
  }
  const first = strides.reduce((sum, stride, axis) => sum + Math.max(0, -stride * (shape[axis] - 1)), 0);
  return { strides, first, extent };
}

function randomShape(random) {
  for (;;) {
    const shape = Array.from({ length: 1 + random.below(4) }, () => random.pick(LENGTHS));
    if (sizeOf(shape) <= MAX_ITEMS) return shape;
  }
}

function randomAxes(random, shape) {
  const from = random.below(shape.length + 1);
  const to = from + random.below(shape.length + 1 - from);
  const run = reduceRun(shape, from, to);
  return { from, to, run, isInOrder: sizeOf(shape.slice(to)) > 1, first: random.pick([0, 1000]) };
}

/** Builds a program step by step, and works out each value as it goes. */
class Builder {
  values = [];
  steps = [];

  constructor(random, reference) {
    this.random = random;
    this.reference = reference;
    this.shape = randomShape(random);
    this.axes = random.below(2) ? randomAxes(random, this.shape) : undefined;
    this.runs = this.shape.map((_, axis) => this.axes?.run[axis - this.axes.from] ?? 1);
    this.maxInputs = random.pick([2, 5, 30]);
    // Steps that read early values keep many alive, and so make a loop spill.
    this.reach = random.pick([2, 6, 100]);
  }

  shapeOf(isReduced) {
    return isReduced ? this.shape.map((length, axis) => Math.ceil(length / this.runs[axis])) : this.shape;
  }

  addInput(dtype, isReduced) {
    const shape = this.shapeOf(isReduced);
    const layout = randomLayout(this.random, shape, true);
    const buffer = randomItems(this.random, dtype, layout.extent);
    const items = pickItems(dtype, buffer, shape, (axis, i) => i * layout.strides[axis], layout.first);
    return this.values[this.values.push({ dtype, isReduced, items, layout, buffer, isInput: true }) - 1];
  }

  addStep(kernel, inputs, dtypes, isReduced, results) {
    const outputs = dtypes.map((dtype, i) => ({ dtype, isReduced, items: results[i] }));
    this.values.push(...outputs);
    this.steps.push({ kernel, inputs, outputs });
    for (const input of inputs) input.isRead = true;
    return outputs[0];
  }

  find(dtype, isReduced) {
    const found = this.values.filter(
      (value) => value.dtype === dtype && (isReduced ? value.isReduced : true),
    );
    const hasRoom = this.values.filter(({ isInput }) => isInput).length < this.maxInputs;
    if (found.length === 0 || (hasRoom && this.random.below(3) === 0)) return this.addInput(dtype, isReduced);
    const value = this.random.pick(found.slice(-this.reach));
    return value.isReduced === isReduced ? value : this.addCopy(value, false);
  }

  addCopy(source, isReduced) {
    const strides = denseStrides(this.shapeOf(true));
    const repeated = (axis, i) => Math.floor(i / this.runs[axis]) * strides[axis];
    const items =
      source.isReduced === isReduced
        ? source.items
        : pickItems(source.dtype, source.items, this.shape, repeated);
    return this.addStep(undefined, [source], [source.dtype], isReduced, [items]);
  }

  addMap(kernel, isReduced) {
    const inputs = kernel.inputs.map((dtype) => this.find(dtype, isReduced));
    const lists = inputs.map(({ items }) => items);
    const result = this.reference.map(kernel, lists, sizeOf(this.shapeOf(isReduced)));
    this.addStep(kernel, inputs, kernel.outputs, isReduced, [result]);
  }

  addReduction(kernel) {
    const inputs = kernel.inputs.map((dtype) => this.find(dtype, false));
    const results = kernel.outputs.map((dtype) => allocate(dtype, this.shapeOf(true)));
    const operands = [...kernel.inputs, ...kernel.outputs].map((dtype) => ({ dtype }));
    const strides = operands.map((_, i) => denseStrides(this.shapeOf(i >= inputs.length)));
    const geometry = tileReduce(programFor(kernel, operands, true), this.shape, strides, this.axes, 2048);
    this.reference.run(geometry, [...inputs.map(({ items }) => items), ...results]);
    this.addStep(kernel, inputs, kernel.outputs, true, results);
  }

  addRandomStep(pool) {
    const { random, values } = this;
    const { dtype } = random.pick(values.slice(-this.reach));
    const choice = random.below(this.axes ? 16 : 12);
    const real = dtype === "float64" ? dtype : "float32";
    if (choice === 0) {
      const source = random.pick(values);
      this.addCopy(source, source.isReduced && random.below(2) === 0);
    } else if (choice < 14) {
      const suited = [random.below(8) ? pool : maps, maps].map((list) =>
        list.filter(({ inputs }) => inputs.includes(dtype)),
      );
      this.addMap(random.pick(suited.find(({ length }) => length > 0)), choice >= 12);
    } else {
      const folds = [foldKernel("sum", real), foldKernel("sum", "int64"), foldKernel("any", "bool")];
      this.addReduction(
        random.pick([...folds, searchKernels("argmax", real).first, summandKernels("dot", real).first]),
      );
    }
  }
}

/** Lays an output out in random bytes, or on top of `input`. `expected` is what that memory must hold afterwards. */
function placeOutput(builder, output, input) {
  const shape = builder.shapeOf(output.isReduced);
  output.layout = input?.layout ?? randomLayout(builder.random, shape, false);
  output.buffer = input?.buffer ?? allocate(output.dtype, [output.layout.extent]).fill(0xa5);
  output.expected = output.buffer.slice();
  const { strides, first } = output.layout;
  const size = dtypeInfo[output.dtype].itemSize;
  walk(
    shape,
    (axis, i) => i * strides[axis],
    (index, offset) => moveItem(size, output.expected, first + offset, output.items, index),
  );
}

/** Whether no two items of an input share memory. */
function isWritable(builder, { isReduced, layout }) {
  const shape = builder.shapeOf(isReduced);
  const seen = new Set();
  walk(
    shape,
    (axis, i) => i * layout.strides[axis],
    (_, offset) => seen.add(offset),
  );
  return seen.size === sizeOf(shape);
}

const onAddon = { map: runPrecompiled, run: (geometry, buffers) => prepare(geometry).run(buffers) };

/** @param reference What runs a step alone: a map on dense lists, or any geometry on these buffers. */
export function randomCase(random, reference = onAddon) {
  const builder = new Builder(random, reference);
  const { values, steps, shape, axes } = builder;
  builder.addInput(random.pick([...DTYPES, "float32", "float64", "uint8"]), false);
  const pool = random.pick([everyday, everyday, maps]);
  const count = random.pick(sizeOf(shape) > 10_000 ? [1, 3, 8] : [1, 2, 3, 8, 20, 90]);
  while (steps.length < count) builder.addRandomStep(pool);

  const inputs = values.filter(({ isInput }) => isInput);
  const outputs = values.filter((value) => !value.isInput && random.below(16) < (value.isRead ? 2 : 15));
  const last = values.at(-1);
  if (!outputs.includes(last)) outputs.push(last);
  const like = inputs.find(({ dtype, isReduced }) => dtype === last.dtype && isReduced === last.isReduced);
  const mayOverwrite =
    like && steps.at(-1).kernel?.template !== "reduce" && random.below(2) && isWritable(builder, like);
  for (const output of outputs)
    placeOutput(builder, output, output === last && mayOverwrite ? like : undefined);

  const operands = [...inputs, ...outputs];
  const slots = [...new Set([...operands, ...values])];
  const program = new Program(inputs.length);
  for (const { dtype, isReduced } of slots) program.addSlot(dtype, isReduced);
  for (const step of steps) {
    program.addStep(
      step.kernel,
      [...step.inputs, ...step.outputs].map((value) => slots.indexOf(value)),
    );
  }
  const strides = operands.map(({ layout }) => layout.strides);
  const tileItems = random.pick([64, 256, 1024, 2048]);
  const geometry = axes
    ? tileReduce(program, shape, strides, axes, tileItems)
    : tileMap(program, shape, strides, tileItems);
  return { geometry, operands };
}
