// Chooses the order in which einsum multiplies its operands, two at a time, for the fewest multiplications.
import type { Labels } from "./subscripts.ts";

/** The search takes 3^n steps, so more operands than this are first brought down greedily. */
const MAX_SEARCHED = 8;

/** An operand's position, or the product of two trees. */
export type ContractionTree = number | readonly [ContractionTree, ContractionTree];

interface Node {
  readonly tree: ContractionTree;
  /** The labels that the tree's result keeps. */
  readonly labels: Labels;
  readonly cost: number;
}

export function chooseContractionOrder(
  inputs: readonly Labels[],
  output: Labels,
  lengths: ReadonlyMap<string, number>,
): ContractionTree {
  const sizeOf = (labels: Labels) => labels.reduce((size, label) => size * (lengths.get(label) ?? 1), 1);
  const unionOf = (a: Node, b: Node) => [
    ...a.labels,
    ...b.labels.filter((label) => !a.labels.includes(label)),
  ];
  const costOf = (a: Node, b: Node) => a.cost + b.cost + sizeOf(unionOf(a, b));
  const join = (a: Node, b: Node, others: readonly Node[]): Node => {
    const isNeeded = (label: string) =>
      output.includes(label) || others.some(({ labels }) => labels.includes(label));
    return { tree: [a.tree, b.tree], labels: unionOf(a, b).filter(isNeeded), cost: costOf(a, b) };
  };

  let nodes = inputs.map((labels, position): Node => ({ tree: position, labels, cost: 0 }));
  while (nodes.length > MAX_SEARCHED) {
    // The pair whose product is smallest, compared with its factors.
    const choices = nodes.flatMap((a, i) =>
      nodes.slice(0, i).map((b) => {
        const others = nodes.filter((node) => node !== a && node !== b);
        const joined = join(b, a, others);
        return {
          rest: [...others, joined],
          growth: sizeOf(joined.labels) - sizeOf(a.labels) - sizeOf(b.labels),
        };
      }),
    );
    nodes = choices.reduce((best, choice) => (choice.growth < best.growth ? choice : best)).rest;
  }

  // The best tree for each set of the nodes, from the best for its parts. A set is a mask of bits.
  const best: Node[] = [];
  for (let set = 1; set < 2 ** nodes.length; set++) {
    best[set] = nodes[31 - Math.clz32(set)];
    const others = nodes.filter((_, i) => (set & (1 << i)) === 0);
    let isFirst = true;
    for (let part = (set - 1) & set; 2 * part > set; part = (part - 1) & set) {
      const [a, b] = [best[set - part], best[part]];
      if (isFirst || costOf(a, b) < best[set].cost) best[set] = join(a, b, others);
      isFirst = false;
    }
  }
  return best[best.length - 1].tree;
}
