// A closure in a tree does not follow a copy of the tree: it goes on reading the original's arrays, which would get no gradient
// or be out of date. Its source cannot tell whether it does, so the copy's closures are watched as they run.
import type { View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { uncheckedViewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, describe } from "@ndkit/primitives";
import { type Observer, observing } from "../tape/observers.ts";
import { oncePerArray } from "./ties.ts";
import { arraysOf, type Closure, mapArrays, nameOf } from "./walk.ts";

/** For each watched closure, the bare one and the arrays of the tree that it came from. A copy of a copy adds no wrapper. */
const watched = new WeakMap<Closure, { bare: Closure; home: WeakSet<View> }>();

const viewsOf = (op: string, tree: unknown) => arraysOf(op, tree).map(uncheckedViewOf);

function refusing(op: string, name: string, bare: Closure, isReplaced: (view: View) => boolean): Closure {
  return new Proxy(bare, {
    apply(target, self, args) {
      const check = (views: readonly View[]) => {
        if (!views.some((view) => isReplaced(view) && !viewsOf(op, args).includes(view))) return;
        throw new ArgumentError(
          `${op}: expected functions that follow a copy of their tree, but ${describe(name)} is an arrow function, ` +
            "a closure or a bound method that reads an array of the original; use an ordinary method, or a layer",
        );
      };
      const observer: Observer = (_, inputs, run) => {
        check(inputs);
        return run();
      };
      const result = observing(observer, () => Reflect.apply(target, self, args));
      check(viewsOf(op, result));
      return result;
    },
  });
}

/** A tree to use in place of `tree`, with `f` of each distinct array. Its closures throw if they read an array that was replaced. */
export function copyTree(op: string, tree: unknown, f: (array: NDArray) => unknown): unknown {
  const pairs: [NDArray, unknown][] = [];
  let views: { before: WeakSet<View>; after: WeakSet<View> } | undefined;
  const visit = oncePerArray((array) => {
    const result = f(array);
    pairs.push([array, result]);
    return result;
  });
  const copy = mapArrays(op, tree, visit, (closure, path) => {
    views ??= { before: new WeakSet(), after: new WeakSet() };
    const { bare, home } = watched.get(closure) ?? { bare: closure, home: views.before };
    const own = refusing(op, nameOf(path), bare, replacedIn(home, views));
    watched.set(own, { bare, home });
    return own;
  });
  if (views === undefined) return copy;
  for (const [array, result] of pairs) {
    views.before.add(uncheckedViewOf(array));
    if (result instanceof NDArray) views.after.add(uncheckedViewOf(result));
  }
  return copy;
}

/** A function of its own, since a closure made inside `copyTree` would keep the original's arrays alive. */
function replacedIn(home: WeakSet<View>, { before, after }: Record<"before" | "after", WeakSet<View>>) {
  return (view: View) => (home.has(view) || before.has(view)) && !after.has(view);
}
