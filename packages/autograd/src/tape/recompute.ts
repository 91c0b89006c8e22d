// Rematerialisation: part of the forward pass leaves no records, and is recorded when the backward pass reaches it.
import { copyView, GradientError, permute, type View } from "@ndkit/engine";
import { allAxes } from "@ndkit/shape";
import { hasSameLayout, haveSameItems } from "./compare.ts";
import { Provenance } from "./provenance.ts";
import type { CheckpointScope, Rule, Tape } from "./tape.ts";
import { Variable } from "./variable.ts";

type Compute = (args: readonly View[]) => readonly View[];

function notRepeated(what: string): GradientError {
  return new GradientError(
    `checkpoint: the function ${what} in the backward pass; pass it whatever changes as an argument, and draw random numbers only from a seeded or outer Generator`,
  );
}

/** Another view of the same items, by which an argument is told from the same array in a closure. */
function anotherView(view: View): View {
  // The function does not own its argument's memory.
  view.storage.isClaimed = true;
  return permute(view, allAxes(view.ndim));
}

/** Exchanges the variables that the cells have now with those that the scope read. */
function swapVariables({ reads }: CheckpointScope): void {
  for (const [cell, variable] of reads) {
    reads.set(cell, cell.variable);
    cell.variable = variable;
  }
}

/**
 * The results of `compute`, of which the tracked ones are copies. `tape` is recording. The second run gets snapshots of
 * `args`, and throws if anything else that it reads has changed.
 */
export function recomputed(tape: Tape, compute: Compute, args: readonly View[]): readonly View[] {
  const isTracked = (view: View) => tape.cellOf(view) !== undefined;
  // A result may be a view of anything, but a record needs new arrays.
  const run: Compute = (views) => compute(views).map((view) => (isTracked(view) ? copyView(view) : view));
  if (tape.scope !== undefined) return run(args);

  const scope: CheckpointScope = { reads: new Map(), isOver: false };
  const provenance = new Provenance(tape);
  const uses = args.map((view) => tape.use(view));
  let isWritten: boolean[];

  function runAgain(views: readonly View[], first: readonly View[]): readonly View[] {
    const again = new Provenance(provenance);
    try {
      const second = tape.record(() => again.follow(run, views)).filter(isTracked);
      if (first.length !== second.length || !first.every((view, i) => haveSameItems(view, second[i])))
        throw notRepeated("gave another result");
      const isComparable = uses.every((use, i) => !use.isWanted || hasSameLayout(use, views[i]));
      if (!again.repeats(provenance) || (isComparable && !again.readsSamePlaces(provenance)))
        throw notRepeated("read other values from its closure");
      return second;
    } finally {
      again.release();
    }
  }

  const rule: Rule<unknown> = {
    pull(cotangents, saved) {
      // A snapshot must stay as it is, and a variable spans contiguous items.
      const views = uses.map(({ isWanted }, i) =>
        anotherView(isWritten[i] || (isWanted && !saved[i].isContiguous) ? copyView(saved[i]) : saved[i]),
      );
      const variables = views.map((view, i) =>
        uses[i].isWanted ? tape.alias(view, new Variable(view.descriptor, view.offset)).variable : undefined,
      );
      swapVariables(scope);
      try {
        tape.withOwnRecords(() => {
          for (const [i, view] of runAgain(views, saved.slice(uses.length)).entries()) {
            const use = tape.use(view);
            use.variable?.add(use, cotangents[i]);
          }
          tape.backward();
        });
      } finally {
        swapVariables(scope);
      }
      return variables.map((variable) => (variable?.hasCotangent ? variable.take() : undefined));
    },
    release: () => provenance.release(),
  };

  const kept = tape.keep(args);
  const versions = args.map(({ storage }) => storage.version);
  let results: readonly View[];
  tape.scope = scope;
  try {
    results = provenance.follow(run, args.map(anotherView));
  } catch (error) {
    for (const { snapshot } of kept) snapshot.release();
    provenance.release();
    throw error;
  } finally {
    scope.isOver = true;
    tape.scope = undefined;
  }
  isWritten = args.map(({ storage }, i) => storage.version !== versions[i]);
  tape.recordCall(rule, uses, kept, results.filter(isTracked));
  return results;
}
