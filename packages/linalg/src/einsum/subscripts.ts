// Reads einsum's subscripts.
import { ArgumentError, describe } from "@ndkit/primitives";
import { allAxes, type Dims, formatShape, ShapeError } from "@ndkit/shape";

const op = "einsum";
const TERM = /^([a-zA-Z]*)(?:(\.\.\.)([a-zA-Z]*))?$/;

/** A label for each axis. Those that `...` stands for are numbered from the right, as broadcasting pairs them. */
export type Labels = readonly string[];

export interface Subscripts {
  readonly inputs: readonly Labels[];
  readonly output: Labels;
  readonly lengths: ReadonlyMap<string, number>;
}

interface Term {
  readonly before: string;
  readonly hasEllipsis: boolean;
  readonly after: string;
}

function readTerm(text: string): Term {
  const match = TERM.exec(text);
  if (match !== null) return { before: match[1], hasEllipsis: match[2] !== undefined, after: match[3] ?? "" };
  throw new ArgumentError(`${op}: a term must be letters with at most one "...", received ${describe(text)}`);
}

function expand({ before, after }: Term, unnamed: number): string[] {
  return [...before, ...allAxes(unnamed).map((axis) => `...${axis - unnamed}`), ...after];
}

/** How many axes of an operand its term's ellipsis stands for. */
function countUnnamed({ before, hasEllipsis, after }: Term, shape: Dims, position: number): number {
  const named = before.length + after.length;
  if (named === shape.length || (hasEllipsis && named < shape.length)) return shape.length - named;
  throw new ShapeError(
    `${op}: operand ${position} has shape ${formatShape(shape)}, but its term names ${named} axes`,
  );
}

function readLengths(inputs: readonly Labels[], shapes: readonly Dims[]): Map<string, number> {
  const lengths = new Map<string, number>();
  for (const [position, labels] of inputs.entries()) {
    const shape = shapes[position];
    for (const [axis, label] of labels.entries()) {
      // An axis of length 1 stretches to match another operand's, but not to match another of its own.
      const first = labels.indexOf(label);
      const known = first < axis ? shape[first] : (lengths.get(label) ?? 1);
      if (first === axis && known === 1) lengths.set(label, shape[axis]);
      else if (shape[axis] !== known && (first < axis || shape[axis] !== 1)) {
        throw new ShapeError(
          `${op}: axis ${axis} of operand ${position}, of shape ${formatShape(shape)}, has length ${shape[axis]}, ` +
            `but "${label.slice(0, 3)}" already has length ${known}`,
        );
      }
    }
  }
  return lengths;
}

function readOutput(text: string | undefined, inputs: readonly Labels[], unnamed: number): Labels {
  const used = inputs.flat();
  if (text === undefined) {
    const single = used.filter(
      (label) => label.length === 1 && used.indexOf(label) === used.lastIndexOf(label),
    );
    return expand({ before: "", hasEllipsis: true, after: single.sort().join("") }, unnamed);
  }
  const term = readTerm(text);
  const refuse = (why: string) => new ArgumentError(`${op}: the output ${describe(text)} ${why}`);
  if (unnamed > 0 && !term.hasEllipsis) throw refuse('needs "...", since it stands for axes of the operands');
  const output = expand(term, unnamed);
  for (const [axis, label] of output.entries()) {
    if (!used.includes(label)) throw refuse(`has "${label}", which no operand has`);
    if (output.indexOf(label) < axis) throw refuse(`has "${label}" twice`);
  }
  return output;
}

/** Longer than any subscripts within the limits on operands and axes, even with spaces. */
const MAX_CHARACTERS = 10_000;

export function readSubscripts(text: unknown, shapes: readonly Dims[]): Subscripts {
  const sides =
    typeof text === "string" && text.length <= MAX_CHARACTERS ? text.replaceAll(" ", "").split("->") : [];
  if (sides.length !== 1 && sides.length !== 2) {
    throw new ArgumentError(`${op}: expected subscripts such as "ij,jk->ik", received ${describe(text)}`);
  }
  const terms = sides[0].split(",").map(readTerm);
  if (terms.length !== shapes.length) {
    throw new ArgumentError(
      `${op}: ${describe(text)} has terms for ${terms.length} operands, but received ${shapes.length}`,
    );
  }
  const unnamed = terms.map((term, position) => countUnnamed(term, shapes[position], position));
  const inputs = terms.map((term, position) => expand(term, unnamed[position]));
  return {
    inputs,
    output: readOutput(sides[1], inputs, Math.max(...unnamed)),
    lengths: readLengths(inputs, shapes),
  };
}
