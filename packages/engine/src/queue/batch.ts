// Lazy nodes that are computed together, and the key by which their schedule is found.
import { describeDense } from "../descriptor.ts";
import { mix } from "../key.ts";
import { View } from "../view.ts";
import { Node, type Recipe } from "./node.ts";

const EFFECTS = { new: 0, update: 1, overwrite: 2 };

/** It reads as the first leaf, and is not followed. */
const NO_LINK = ~0;

let batches = 0;

export class Batch {
  /** Each comes after those that it reads. */
  readonly nodes: Node[] = [];
  /** The views of stored arrays that they read. Only these change from one run of a schedule to the next. */
  readonly leaves: View[] = [];
  /**
   * For each input of each node in turn: the index of a node, or the complement of the index of a leaf. An update has
   * all its first input's storage in place of that input, or `NO_LINK` if it replaces every item.
   */
  readonly links: number[] = [];
  /** With the links, all that a schedule depends on. */
  readonly key: number[] = [];
  /** Whether any leaf has been copied on a write before, and so might be again. */
  hasVolatileLeaf = false;
  /** The items of all the nodes' loops. */
  items = 0;
  readonly #id = ++batches;

  /** @param wanted Lazy nodes whose `isWanted` is set. */
  constructor(wanted: readonly Node[]) {
    for (let i = 0; i < wanted.length; i++) this.#add(wanted[i]);
  }

  #add(node: Node): void {
    if (node.batch === this.#id) return;
    const recipe = node.recipe as Recipe;
    const { plan, effect, inputs, sources } = recipe;
    for (let i = 0; i < sources.length; i++)
      if (sources[i]?.recipe !== undefined) this.#add(sources[i] as Node);
    const { key, links } = this;
    key.push(plan.id, 4 * EFFECTS[effect] + 2 * +node.isWanted + +node.isOwned);
    if (effect === "update") key.push(inputs[0].offset, node.storage.byteLength, +(sources[0] === undefined));
    for (let i = 0; i < inputs.length; i++) {
      const source = sources[i];
      const isBase = i === 0 && effect === "update";
      if (source?.recipe !== undefined) {
        links.push(source.index);
        key.push(inputs[i].offset);
      } else if (!isBase) links.push(~this.#leafFor(Node.inputOf(recipe, i), source !== undefined));
      else if (source === undefined) links.push(NO_LINK);
      else {
        const { dtype, unit } = inputs[0].descriptor;
        const whole = describeDense(dtype, [source.storage.byteLength / unit]);
        links.push(~this.#leafFor(new View(whole, source.storage, 0), true));
      }
    }
    node.batch = this.#id;
    node.index = this.nodes.push(node) - 1;
    this.items += plan.items;
    plan.loneCalls = 0;
  }

  /** @param mayRepeat False for a number, which is a new array each time. */
  #leafFor(view: View, mayRepeat: boolean): number {
    const { leaves } = this;
    const { descriptor, storage, offset } = view;
    let sibling = leaves.length;
    for (let i = mayRepeat ? leaves.length - 1 : -1; i >= 0; i--) {
      if (leaves[i].storage !== storage) continue;
      if (leaves[i].descriptor === descriptor && leaves[i].offset === offset) return i;
      sibling = i;
    }
    this.key.push(sibling, storage.byteLength);
    this.hasVolatileLeaf ||= storage.wasCopiedOnWrite;
    return leaves.push(view) - 1;
  }

  get hash(): number {
    const { key, links } = this;
    let hash = 0;
    for (let i = 0; i < key.length; i++) hash = mix(hash, key[i] | 0);
    for (let i = 0; i < links.length; i++) hash = mix(hash, links[i]);
    return hash & 0x3fffffff;
  }
}
