// Builds a chain that takes a few rows at a time through every step, while they are in the cache.
import {
  auxiliaryMapping,
  broadcastView,
  canFoldInChain,
  chain,
  type Link,
  Mapping,
  rowMapping,
  View,
} from "@ndkit/engine";
import type { AuxiliaryName, ElementwiseName, FoldName } from "@ndkit/kernels";
import type { Vectors } from "./along.ts";

/** What a step gives: its place among the links. */
type Step = number;
type Operand = Step | View;

/** All in the working dtype. A fold's result is repeated along its row. */
interface Steps {
  readonly items: Operand;
  map(name: ElementwiseName, ...operands: Operand[]): Step;
  auxiliary(name: AuxiliaryName, ...operands: Operand[]): Step;
  fold(name: FoldName, operand: Operand): Step;
}

/** A new array of what the last step gives, or undefined unless the vectors are rows that a chain can fold. */
export function chainRows(vectors: Vectors, build: (steps: Steps) => void): View | undefined {
  const { view, axes, count, dtype, working } = vectors;
  if (axes.length !== 1 || axes[0] !== view.ndim - 1 || !canFoldInChain(count)) return undefined;
  const inputs = [view];
  const steps: [Link[0], ...Operand[]][] = [];
  const add = (step: Link[0], operands: Operand[]): Step => {
    for (const operand of operands)
      if (operand instanceof View && !inputs.includes(operand)) inputs.push(operand);
    return steps.push([step, ...operands]) - 1;
  };
  build({
    items: view.dtype === working ? view : add(new Mapping("copy", undefined, working), [view]),
    map: (name, ...operands) => add(rowMapping(name, working), operands),
    auxiliary: (name, ...operands) => add(auxiliaryMapping(name, working), operands),
    fold: (name, operand) => add(name, [operand]),
  });
  const numberOf = (operand: Operand) =>
    operand instanceof View ? inputs.indexOf(operand) : inputs.length + operand;
  return chain(
    inputs.map((input) => broadcastView("chain", input, view.shape)),
    steps.map(([step, ...operands]): Link => [step, ...operands.map(numberOf)]),
    dtype,
  );
}
