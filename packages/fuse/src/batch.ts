// A run of map operations on one shape, which are put off and then done as one program.
//
// Nothing waits past the moment when one of its arrays is touched. An array that only carries items from one
// operation to the next gets no memory. But a caller may have kept it, so it remembers how to compute itself,
// from snapshots of what it read.

import {
  currentBackend,
  type MapOperation,
  mayShareMemory,
  type Pending,
  Program,
  planMap,
  type Storage,
  View,
} from "@ndkit/ndarray/internal";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { sameShape } from "@ndkit/shape";

/** These keep a program within the addon's limits, whatever its casts. */
const MAX_OPERATIONS = 24;
const MAX_OPERANDS = 64;
/** The most large arrays that one without memory may keep alive, in case it has escaped. */
const MAX_PINNED = 4;
const LARGE_BYTES = 4096;
/** From this many steps on, a program takes the smaller tile of a chain, and native/c/tiles.c prefetches for it. */
const MIN_CHAIN_STEPS = 3;

function isSameView(a: View, b: View): boolean {
  const samePlace = a.storage === b.storage && a.offset === b.offset && a.dtype === b.dtype;
  return samePlace && sameShape(a.shape, b.shape) && sameShape(a.strides, b.strides);
}

/** Work for an array that was given no memory. It is made here, so that it holds on to nothing else. */
function recipe({ kernel, inputs, output }: MapOperation): Pending {
  const snapshots = inputs.map((input) => new View(input.dtype, input.storage.snapshot(), input));
  return (storage, isNeeded) => {
    if (!isNeeded) return;
    for (const snapshot of snapshots) snapshot.storage.settle();
    storage.pending = undefined;
    const batch = new Batch();
    batch.add({ type: "map", kernel, inputs: snapshots, output: new View(output.dtype, storage, output) });
    batch.run([]);
  };
}

function runProgram(program: Program, operands: readonly View[]): void {
  const backend = currentBackend();
  const plan = planMap(program, operands, backend.tileItems);
  const isChain = program.steps.length >= MIN_CHAIN_STEPS && plan.shape.length === 1;
  const tile = isChain ? [Math.min(plan.tile[0], backend.chainTileItems ?? Infinity)] : plan.tile;
  backend.runTiles({ ...plan, tile });
}

export class Batch {
  #operations: MapOperation[] = [];
  /** Each view that the operations use, once, and how many of them write to it. */
  #writes = new Map<View, number>();
  readonly #pending: Pending = (storage, isNeeded) => this.run(isNeeded ? [storage] : []);

  /** Whether the operation can follow the others item by item, with the same results as if it came after them. */
  accepts({ inputs, output }: MapOperation): boolean {
    const { length } = this.#operations;
    // Each operation may make one view count twice, as an input and as an output.
    const operands = this.#writes.size + inputs.length + 1 + (length + 1);
    if (length === MAX_OPERATIONS || operands > MAX_OPERANDS) return false;
    if (length > 0 && !sameShape(output.shape, this.#operations[0].output.shape)) return false;
    const clash = (a: View, b: View) => mayShareMemory(a, b) && !isSameView(a, b);
    for (const [view, writes] of this.#writes) {
      if (clash(view, output) || (writes > 0 && inputs.some((input) => clash(view, input)))) return false;
    }
    return !inputs.some((input) => clash(output, input));
  }

  add({ kernel, inputs, output }: MapOperation): void {
    for (const { storage } of [...inputs, output]) {
      if (storage.pending !== this.#pending) storage.settle();
    }
    const enrol = (given: View, writes = 0) => {
      let view = given;
      for (const known of this.#writes.keys()) if (isSameView(known, given)) view = known;
      this.#writes.set(view, (this.#writes.get(view) ?? 0) + writes);
      view.storage.pending = this.#pending;
      return view;
    };
    this.#operations.push({
      type: "map",
      kernel,
      inputs: inputs.map((input) => enrol(input)),
      output: enrol(output, 1),
    });
  }

  /**
   * The outputs that need no memory: a later operation reads them, and they could be computed again.
   * Each comes with the large storages that it would be computed from.
   */
  #temporaries(needed: readonly Storage[]): Map<View, Storage[]> {
    const isNew = (view: View) => view.storage.isUnfilled && this.#writes.get(view) === 1;
    const temporaries = new Map<View, Storage[]>();
    for (const { inputs, output } of this.#operations) {
      const isRead = this.#operations.some((later) => later.inputs.includes(output));
      if (!isRead || !isNew(output) || needed.includes(output.storage)) continue;
      // A snapshot costs a copy of its whole storage if that is written to.
      const suitsSnapshot = (view: View) =>
        (isNew(view) || this.#writes.get(view) === 0) &&
        view.storage.byteLength <= 2 * output.size * dtypeInfo[view.dtype].itemSize;
      const sources = new Set(inputs.flatMap((view) => temporaries.get(view) ?? view.storage));
      const pinned = [...sources].filter(({ byteLength }) => byteLength > LARGE_BYTES);
      if (inputs.every(suitsSnapshot) && pinned.length <= MAX_PINNED) temporaries.set(output, pinned);
    }
    return temporaries;
  }

  /** Does the operations, and leaves the batch empty. */
  run(needed: readonly Storage[]): void {
    const operations = this.#operations;
    if (operations.length === 0) return;
    const temporaries = this.#temporaries(needed);
    const views = [...this.#writes.keys()];
    const unfilled = views.filter(({ storage }) => storage.isUnfilled);
    const outputs = views.filter((view) => this.#writes.get(view) !== 0 && !temporaries.has(view));
    const inputs = views.filter((view) =>
      operations.find((op) => op.output === view || op.inputs.includes(view))?.inputs.includes(view),
    );
    for (const { storage } of views) storage.pending = undefined;
    this.#operations = [];
    this.#writes = new Map();

    const operands = [...inputs, ...outputs];
    const program = new Program(operands, inputs.length);
    const slots = new Map(inputs.map((view, slot) => [view, slot]));
    for (const { kernel, inputs, output } of operations) {
      const read = inputs.map((input) => slots.get(input) as number);
      const slot = temporaries.has(output)
        ? program.addSlot(output.dtype as NumericDType)
        : operands.lastIndexOf(output);
      slots.set(output, slot);
      program.addStep(kernel, [...read, slot]);
    }
    try {
      for (const { storage } of outputs) storage.prepareToWrite();
      runProgram(program, operands);
    } catch (error) {
      for (const { storage } of unfilled) storage.dispose();
      throw error;
    }
    for (const operation of operations) {
      if (temporaries.has(operation.output)) operation.output.storage.pending = recipe(operation);
    }
  }
}
