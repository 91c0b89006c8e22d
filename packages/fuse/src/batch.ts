// A run of map operations on one shape, which are put off and then done as one program.
//
// Nothing waits past the moment when one of its arrays is touched. An array that only carries items from one
// operation to the next gets no memory. But a caller may have kept it, so it remembers how to compute itself,
// from snapshots of what it read.

import {
  apply,
  intercept,
  type Link,
  type Mapping,
  mayShareMemory,
  ops,
  type Pending,
  type Storage,
  View,
} from "@ndkit/engine";
import { limits } from "@ndkit/kernels";
import { sameShape } from "@ndkit/shape";

/** A map, with the array that it writes to. */
export interface MapOperation {
  readonly mapping: Mapping;
  readonly inputs: readonly View[];
  readonly output: View;
}

/** A kernel may need four casts around it. */
const MAX_OPERATIONS = Math.floor(limits.MAX_STEPS / 5) - 1;
/** The most large arrays that one without memory may keep alive, in case it has escaped. */
const MAX_PINNED = 4;
const LARGE_BYTES = 4096;

function isSameView(a: View, b: View): boolean {
  const samePlace = a.storage === b.storage && a.offset === b.offset && a.dtype === b.dtype;
  return samePlace && sameShape(a.shape, b.shape) && sameShape(a.strides, b.strides);
}

/** Work for an array that was given no memory. It is made here, so that it holds on to nothing else. */
function recipe({ mapping, inputs, output }: MapOperation): Pending {
  const snapshots = inputs.map((input) => new View(input.descriptor, input.storage.snapshot(), input.offset));
  return (storage, isNeeded) => {
    if (!isNeeded) return;
    for (const snapshot of snapshots) snapshot.storage.materialize();
    storage.pending = undefined;
    const batch = new Batch();
    batch.add({ mapping, inputs: snapshots, output: new View(output.descriptor, storage, output.offset) });
    batch.run([]);
  };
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
    if (length === MAX_OPERATIONS || operands > limits.MAX_OPERANDS) return false;
    if (length > 0 && !sameShape(output.shape, this.#operations[0].output.shape)) return false;
    const clash = (a: View, b: View) => mayShareMemory(a, b) && !isSameView(a, b);
    for (const [view, writes] of this.#writes) {
      if (clash(view, output) || (writes > 0 && inputs.some((input) => clash(view, input)))) return false;
    }
    return !inputs.some((input) => clash(output, input));
  }

  add({ mapping, inputs, output }: MapOperation): void {
    for (const { storage } of [...inputs, output]) {
      if (storage.pending !== this.#pending) storage.materialize();
    }
    const enrol = (given: View, writes = 0) => {
      let view = given;
      for (const known of this.#writes.keys()) if (isSameView(known, given)) view = known;
      this.#writes.set(view, (this.#writes.get(view) ?? 0) + writes);
      view.storage.pending = this.#pending;
      return view;
    };
    this.#operations.push({
      mapping,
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
        view.storage.byteLength <= 2 * output.size * view.descriptor.unit;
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

    const values = new Map(inputs.map((view, value) => [view, value]));
    const links = operations.map(({ mapping, inputs: read, output }, i): Link => {
      const link = [mapping, ...read.map((input) => values.get(input) as number)] as const;
      values.set(output, inputs.length + i);
      return link;
    });
    const stored = outputs.map((output) => values.get(output) as number);
    const interceptor = intercept(undefined);
    try {
      apply(ops.chain, [...inputs, ...outputs], { links, stored });
    } catch (error) {
      for (const { storage } of unfilled) storage.dispose();
      throw error;
    } finally {
      intercept(interceptor);
    }
    for (const operation of operations) {
      if (temporaries.has(operation.output)) operation.output.storage.pending = recipe(operation);
    }
  }
}
