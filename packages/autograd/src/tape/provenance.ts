// What a run of a checkpoint computed its results from, besides its arguments. Equal results do not show that two runs read the
// same arrays, since a weight of 0 hides any factor. It holds the arrays that came from outside, and no intermediates.

import { copyView, Snapshot, type Storage, View } from "@ndkit/engine";
import { hasSameLayout, haveSameItems, type Place, unobserved } from "./compare.ts";
import { type Observer, observing } from "./observers.ts";
import { isSavedAsCopy, type Tape, tapesFrom } from "./tape.ts";
import type { Variable } from "./variable.ts";

/** One read of an array from outside: a closure's, a literal or a number. */
class Read {
  readonly view: View;
  readonly snapshot: Snapshot;
  /** Its variable on each tape. */
  readonly variables: readonly (Variable | undefined)[];

  constructor(view: View, tapes: readonly Tape[]) {
    this.view = view;
    this.snapshot = new Snapshot(isSavedAsCopy(view) ? unobserved(() => copyView(view)) : view);
    this.variables = tapes.map((tape) => tape.cellOf(view)?.variable);
  }

  equals(other: Read): boolean {
    const isSameVariable = (variable: Variable | undefined, i: number) =>
      variable === other.variables[i] && (variable === undefined || hasSameLayout(this.view, other.view));
    return this.variables.every(isSameVariable) && haveSameItems(this.snapshot.read(), other.snapshot.read());
  }
}

/** A read, or the origins of an op's inputs. What follows from the arguments alone has none. */
type Origin = Read | readonly Origin[] | undefined;

function areSame(first: Origin, second: Origin): boolean {
  const compared = new Map<Origin, Origin>();
  const pending: [Origin, Origin][] = [[first, second]];
  for (let pair = pending.pop(); pair !== undefined; pair = pending.pop()) {
    const [a, b] = pair;
    if (a === b) continue;
    if (a === undefined || b === undefined) return false;
    if (compared.get(a) === b) continue;
    compared.set(a, b);
    if (a instanceof Read || b instanceof Read) {
      if (!(a instanceof Read && b instanceof Read && a.equals(b))) return false;
    } else {
      if (a.length !== b.length) return false;
      for (let i = 0; i < a.length; i++) pending.push([a[i], b[i]]);
    }
  }
  return true;
}

export class Provenance {
  readonly #tapes: readonly Tape[];
  readonly #first: Provenance | undefined;
  readonly #arguments = new WeakSet<View>();
  readonly #made = new WeakMap<Storage, { origin: Origin; version: number }>();
  readonly #reads: Read[] = [];
  /** The origins of the tracked results, and of the items that left for JavaScript. */
  readonly #ends: Origin[] = [];
  /** Where each op read tracked items. An index that came from a typed array shows only here. */
  readonly #places: Place[] = [];

  /** @param source The tape of a first run, or the provenance of the run that this one repeats. */
  constructor(source: Tape | Provenance) {
    if (source instanceof Provenance) {
      this.#first = source;
      this.#tapes = source.#tapes;
    } else {
      this.#tapes = tapesFrom(source);
    }
  }

  /** Calls `compute`. No closure may have the very views in `args`. */
  follow(compute: (args: readonly View[]) => readonly View[], args: readonly View[]): readonly View[] {
    for (const view of args) this.#arguments.add(view);
    const results = observing(this.#observer, () => compute(args));
    for (const view of results)
      if (this.#tapes[0].cellOf(view) !== undefined) this.#ends.push(this.#originOf(view));
    return results;
  }

  repeats(first: Provenance): boolean {
    return areSame(first.#ends, this.#ends);
  }

  /** It means something only if both runs had their tracked arguments laid out alike. */
  readsSamePlaces(first: Provenance): boolean {
    const places = first.#places;
    return (
      places.length === this.#places.length && this.#places.every((own, i) => hasSameLayout(own, places[i]))
    );
  }

  release(): void {
    for (const { snapshot } of this.#reads.splice(0)) snapshot.release();
  }

  #originOf(view: View): Origin {
    const { storage } = view;
    const made = this.#made.get(storage);
    if (made === undefined && this.#arguments.has(view)) return undefined;
    if (!storage.isExposed) {
      if (made !== undefined) return made.origin;
      // The first run may have cached it, as with a mask.
      const cached = this.#first === undefined ? undefined : this.#first.#made.get(storage);
      if (cached?.version === storage.version) return cached.origin;
    }
    const read = new Read(view, this.#tapes);
    this.#reads.push(read);
    return read;
  }

  readonly #observer: Observer = (op, inputs, run) => {
    if (op.kind === "movement") {
      const moved = run() as View;
      if (this.#arguments.has(inputs[0])) this.#arguments.add(moved);
      return moved;
    }
    for (const view of inputs) {
      if (this.#tapes[0].cellOf(view) !== undefined)
        this.#places.push({ descriptor: view.descriptor, offset: view.offset });
    }
    const sources = inputs.map((view) => this.#originOf(view));
    const origin =
      sources.length > 0 && sources.every((source) => source === undefined) ? undefined : sources;
    const result = run();
    const outputs = (op.traits.writes ? [inputs[0]] : Array.isArray(result) ? result : [result]).filter(
      (output) => output instanceof View,
    );
    if (outputs.length === 0 && origin !== undefined) this.#ends.push(origin);
    for (const { storage } of outputs) {
      if (!op.traits.writes && inputs.some((input) => input.storage === storage)) continue;
      // The forward of a custom gradient has given its results an origin already.
      const inner = op.traits.writes ? undefined : this.#made.get(storage)?.origin;
      this.#made.set(storage, {
        origin: inner === undefined ? origin : [origin, inner],
        version: storage.version,
      });
    }
    return result;
  };
}
