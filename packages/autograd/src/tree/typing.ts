// The types of trees.
import type { NDArray } from "@ndkit/ndarray";

/** `Tree`, with `Leaf` in place of each array. */
export type MapArrays<Tree, Leaf> = Tree extends NDArray
  ? Leaf
  : Tree extends (...args: never[]) => unknown
    ? Tree
    : Tree extends ReadonlyMap<infer Key, infer Value>
      ? Map<Key, MapArrays<Value, Leaf>>
      : { [Key in keyof Tree]: MapArrays<Tree[Key], Leaf> };
