import { copyInto, copyView, LayoutError, notOnHost, toDevice } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { convertExactly, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, describe } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { copyTree } from "./closures.ts";
import { isFrozen, isParameter, roles } from "./roles.ts";
import { distinct, matchDistinct } from "./ties.ts";
import type { MapArrays } from "./typing.ts";
import { arraysOf, namedArrays } from "./walk.ts";

/**
 * A tree of the same structure, with `f` of each array in its place. `f` also gets the array of the same name in each
 * of `others`. Class instances keep their class, and all that is not an array is kept. `f` is called once for an
 * array that is at several places, so ties are kept too.
 *
 * @throws {@link ArgumentError} if `others` have other names, or different items where `tree` is tied.
 * @example
 * import { tree } from "@ndkit/autograd";
 * import { array } from "@ndkit/ndarray";
 * const params = { w: array([1, 2]), layers: [{ b: array(3) }] };
 * tree.map(params, (p, g) => p.subtract(g.multiply(0.5)), params).w.toArray(); // => [0.5, 1]
 */
export function map<Tree, Leaf>(
  tree: Tree,
  f: (array: NDArray, ...others: NDArray[]) => Leaf,
  ...others: unknown[]
): MapArrays<Tree, Leaf> {
  const op = "tree.map";
  checkFunction(op, f);
  const lists = others.map((other) => matchDistinct(op, namedArrays(op, tree), other, false));
  let next = 0;
  return copyTree(op, tree, (array) => {
    const i = next++;
    const result = f(array, ...lists.map((list) => list[i]));
    // The result may belong to another tree, so a view of it takes the role.
    return result instanceof NDArray && roles.has(array) && !roles.has(result)
      ? new NDArray(viewOf(result))
      : result;
  }) as MapArrays<Tree, Leaf>;
}

/**
 * The arrays of a tree by their dotted names, as `saveNamed` takes them. They are not copied.
 *
 * @throws {@link ArgumentError} if two have the same name.
 * @example
 * import { tree } from "@ndkit/autograd";
 * import { zeros } from "@ndkit/ndarray";
 * [...tree.flatten({ w: zeros(2), layers: [{ b: zeros(1) }] }).keys()]; // => ["w", "layers.0.b"]
 */
export function flatten(tree: unknown): Map<string, NDArray> {
  checkArity("tree.flatten", arguments, 1);
  return namedArrays("tree.flatten", tree);
}

/**
 * As {@link flatten}, but only the arrays that are learned: those of floats or complex numbers that are neither buffers
 * nor frozen. A tied array has only its first name.
 *
 * @example
 * import { tree } from "@ndkit/autograd";
 * import { zeros } from "@ndkit/ndarray";
 * const model = { w: zeros(2), mean: tree.buffer(zeros(2)), count: zeros([], { dtype: "int32" }) };
 * [...tree.parameters(model).keys()]; // => ["w"]
 */
export function parameters(tree: unknown): Map<string, NDArray> {
  checkArity("tree.parameters", arguments, 1);
  return new Map(
    [...distinct(namedArrays("tree.parameters", tree))].filter(([, array]) => isParameter(array)),
  );
}

/**
 * Marks an array as a buffer, such as a running mean, and returns it. A buffer is saved with its tree, but its gradient is
 * zero, and optimisers and clipping leave it alone. What {@link map} makes of a buffer is one too.
 *
 * @example
 * import { grad, tree } from "@ndkit/autograd";
 * import { array } from "@ndkit/ndarray";
 * const model = { w: array(2), scale: tree.buffer(array(3)) };
 * const slope = grad((m: typeof model) => m.w.multiply(m.scale))(model);
 * [slope.w.item(), slope.scale.item()]; // => [3, 0]
 */
export function buffer<X extends NDArray>(array: X): X {
  const op = "tree.buffer";
  checkArity(op, arguments, 1);
  if (!(array instanceof NDArray))
    throw new ArgumentError(`${op}: expected an array, received ${describe(array)}`);
  roles.set(array, "buffer");
  return array;
}

function someArraysOf(op: string, tree: unknown): NDArray[] {
  const arrays = arraysOf(op, tree);
  if (arrays.length > 0) return arrays;
  throw new ArgumentError(`${op}: expected an array or a tree of them, received ${describe(tree)}`);
}

/**
 * Freezes the parameters of a tree in place, as `requires_grad_(False)` does, and returns the tree. Until {@link unfreeze},
 * they are constants: no gradient is computed for them, and optimisers and clipping leave them alone.
 *
 * @example
 * import { grad, tree } from "@ndkit/autograd";
 * import { array } from "@ndkit/ndarray";
 * const model = { body: tree.freeze({ w: array(2) }), head: array(3) };
 * const slope = grad((m: typeof model) => m.body.w.multiply(m.head))(model);
 * [slope.body.w.item(), slope.head.item()]; // => [0, 2]
 */
export function freeze<Tree>(tree: Tree): Tree {
  const op = "tree.freeze";
  checkArity(op, arguments, 1);
  for (const array of someArraysOf(op, tree)) if (isParameter(array)) roles.set(array, "frozen");
  return tree;
}

/**
 * Undoes {@link freeze} for the arrays of a tree, and returns the tree. Buffers stay buffers.
 *
 * @example
 * import { tree } from "@ndkit/autograd";
 * import { array } from "@ndkit/ndarray";
 * const model = tree.freeze({ body: array(2), head: array(3) });
 * tree.unfreeze(model.head);
 * [...tree.parameters(model).keys()]; // => ["head"]
 */
export function unfreeze<Tree>(tree: Tree): Tree {
  const op = "tree.unfreeze";
  checkArity(op, arguments, 1);
  for (const array of someArraysOf(op, tree)) if (isFrozen(array)) roles.delete(array);
  return tree;
}

/**
 * Writes to each array of `tree` the one that has its dotted name in `source`, and returns `tree`. `source` is any tree,
 * such as the Map that `loadNamed` gives. Items are converted as by an array's `assign`, and go from the cpu to the device
 * of the array that takes them.
 *
 * @throws an error that lists every missing, extra and misshapen name, or the names of a tied array that are given
 * different items, before anything is written.
 * @example
 * import { tree } from "@ndkit/autograd";
 * import { array, zeros } from "@ndkit/ndarray";
 * const params = { layers: [{ b: zeros(2) }] };
 * tree.assign(params, new Map([["layers.0.b", array([1, 2])]])).layers[0].b.toArray(); // => [1, 2]
 */
export function assign<Tree>(tree: Tree, source: unknown): Tree {
  const op = "tree.assign";
  checkArity(op, arguments, 2);
  const places = namedArrays(op, tree);
  const sources = matchDistinct(op, places, source).map(viewOf);
  const named = distinct(places);
  const targets = Array.from(named.values(), viewOf);
  const written = new Set(targets.map(({ storage }) => storage));
  const values = Array.from(named.keys(), (name, i) => {
    const subject = `${op}: ${JSON.stringify(name)}`;
    if (targets[i].isReadOnly)
      throw new LayoutError(`${subject} is a broadcast view, which cannot be written to`);
    const [from, to] = [sources[i].storage.device, targets[i].storage.device];
    if (from !== undefined && from !== to) throw notOnHost(subject, from.name);
    const view = toDevice(convertExactly(subject, sources[i], targets[i].dtype), to);
    // An earlier write could change it, as when two arrays change places.
    return written.has(view.storage) || view.storage.isExposed ? copyView(view) : view;
  });
  for (const [i, target] of targets.entries()) copyInto(target, values[i]);
  return tree;
}
