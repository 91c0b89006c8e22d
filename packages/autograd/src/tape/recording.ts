// One call of a function on a new tape, between trees of arrays and the tape's variables.

import { castView, copyInto, copyView, reshapeView, toDevice, type View, zerosView } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, DTypeError, describe, isInexact } from "@ndkit/primitives";
import { copyTree } from "../tree/closures.ts";
import { isParameter } from "../tree/roles.ts";
import { oncePerArray } from "../tree/ties.ts";
import { copyStructure, mapArrays } from "../tree/walk.ts";
import { recomputed } from "./recompute.ts";
import { withEagerFreeing } from "./scratch.ts";
import { type Cell, Tape } from "./tape.ts";
import type { Use, Variable } from "./variable.ts";

interface Argument {
  readonly given: View;
  /** What the function got. Only parameters are tracked. */
  readonly view: View;
  readonly cell: Cell | undefined;
  readonly variable: Variable | undefined;
}

export function checkSynchronous<Result>(op: string, result: Result): Result {
  if (!(result instanceof Promise)) return result;
  throw new ArgumentError(`${op}: expected a synchronous function, but it returned a promise`);
}

/** An array of its own. Rules pass cotangents on as they are, so several variables may have the same one. */
function toArray(view: View): NDArray {
  const { storage, descriptor } = view;
  const isWhole =
    descriptor.isContiguous &&
    !descriptor.isReadOnly &&
    descriptor.size * descriptor.unit === storage.byteLength;
  return new NDArray(isWhole && !storage.isClaimed ? view : copyView(view));
}

/** A list is how several arguments are passed, so `[x, x]` may ask for partial derivatives as well as for a tie. */
function checkUnambiguous(op: string, x: unknown): void {
  if (!Array.isArray(x)) return;
  const places = new Map<NDArray, number>();
  for (const [i, item] of x.entries()) {
    if (!(item instanceof NDArray && isParameter(item))) continue;
    if (places.has(item)) {
      throw new ArgumentError(
        `${op}: expected a list of different arrays, but items ${places.get(item)} and ${i} are the same one; ` +
          "pass a copy for partial derivatives, or the array just once for the total",
      );
    }
    places.set(item, i);
  }
}

export class Recording {
  readonly tape: Tape = new Tape((compute) => recomputed(this.tape, () => [compute()], [])[0]);
  /** What the function returned. */
  readonly result: unknown;
  readonly #op: string;
  /** The argument as it was at the call. */
  readonly #tree: unknown;
  /** One for each distinct array. */
  readonly #arguments: Argument[] = [];

  constructor(op: string, f: (x: never) => unknown, x: unknown) {
    checkUnambiguous(op, x);
    this.#op = op;
    this.#tree = copyStructure(op, x);
    const tracked = copyTree(op, this.#tree, (array) => this.#watch(array));
    if (!this.#arguments.some(({ cell }) => cell !== undefined)) {
      const [first] = this.#arguments;
      if (first === undefined)
        throw new ArgumentError(
          `${op}: expected an array or a tree of them to differentiate by, received ${describe(x)}`,
        );
      if (isInexact(first.given.dtype))
        throw new ArgumentError(
          `${op}: expected a parameter to differentiate by, received only buffers and frozen arrays`,
        );
      throw new DTypeError(
        `${op}: expected a float or complex array to differentiate by, received ${first.given.dtype}`,
      );
    }
    try {
      this.result = checkSynchronous(
        op,
        this.tape.record(() => f(tracked as never)),
      );
      for (const { given, view, cell, variable } of this.#arguments) {
        if (cell?.variable !== variable && view.storage !== given.storage && !given.isReadOnly)
          copyInto(given, view);
      }
    } catch (error) {
      this.tape.discard();
      throw error;
    }
  }

  #watch(array: NDArray): NDArray {
    const given = viewOf(array);
    if (!isParameter(array)) {
      this.#arguments.push({ given, view: given, cell: undefined, variable: undefined });
      return array;
    }
    // Each item needs a place of its own, which no typed array can reach. Writes to a copy are passed on at the end.
    const view =
      given.isContiguous && !given.storage.isExposed ? reshapeView(given, given.shape) : copyView(given);
    // The function does not own its argument's memory.
    view.storage.isClaimed = true;
    const cell = this.tape.watch(view);
    this.#arguments.push({ given, view, cell, variable: cell.variable });
    return new NDArray(view);
  }

  /** Where an array that the function gave lies on the tape. */
  output(array: NDArray): Use {
    return this.tape.use(viewOf(array));
  }

  /**
   * The cotangent of each distinct array of the argument, in order, for those of some outputs.
   *
   * @param isLast Whether the records can go as they are used.
   */
  pull(outputs: readonly Use[], cotangents: readonly View[], isLast: boolean): View[] {
    try {
      withEagerFreeing(() => {
        for (let i = 0; i < outputs.length; i++) outputs[i].variable?.add(outputs[i], cotangents[i]);
        if (isLast) this.tape.backward();
        else this.tape.replay();
      });
    } catch (error) {
      for (const { variable } of this.#arguments) variable?.clear();
      throw error;
    }
    return this.#arguments.map(({ given: { dtype, shape, storage }, variable }) =>
      variable?.hasCotangent
        ? toDevice(castView(variable.take(), dtype), storage.device)
        : zerosView(dtype, shape, storage.device),
    );
  }

  /** A tree like the argument, with these in place of its distinct arrays. */
  likeArgument(views: readonly View[]): unknown {
    let next = 0;
    return mapArrays(
      this.#op,
      this.#tree,
      oncePerArray(() => toArray(views[next++])),
    );
  }
}
