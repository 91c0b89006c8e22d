// A small language for the derivatives of elementwise ops.
// A formula knows which values it reads, so only those are saved, and each becomes a
// composite, so that it runs as one cached loop.
import {
  apply,
  composite,
  type Descriptor,
  immediate,
  mapRow,
  type Op,
  type View,
  type Vjp,
} from "@ndkit/engine";
import { type ElementwiseName, elementwiseRows } from "@ndkit/kernels";
import { isComplexDType, type NumericDType } from "@ndkit/primitives";
import { unbroadcast } from "../tape/variable.ts";

/** The operands and the result, and then the cotangent, by slot. */
const [RESULT, COTANGENT] = [3, 4];

interface Context {
  readonly dtype: NumericDType;
  readonly slots: readonly View[];
  readonly known: Map<Formula, View>;
}

export interface Formula {
  /** A bit for each slot that it reads. */
  readonly reads: number;
  evaluate(context: Context): View;
}

type Term = Formula | number;

const slot = (index: number): Formula => ({ reads: 1 << index, evaluate: ({ slots }) => slots[index] });

/** The operands, the result and its cotangent. */
export const [A, B, C, Y, G] = [0, 1, 2, RESULT, COTANGENT].map(slot);

const readsOf = (terms: readonly Term[]) =>
  terms.reduce((reads: number, term) => reads | (typeof term === "number" ? 0 : term.reads), 0);

function evaluate(term: Term, context: Context): View {
  if (typeof term === "number") return immediate(context.dtype === "float32" ? "float32" : "float64", term);
  const view = context.known.get(term) ?? term.evaluate(context);
  context.known.set(term, view);
  return view;
}

function row(name: ElementwiseName, ...terms: Term[]): Formula {
  return {
    reads: readsOf(terms),
    evaluate: (context) =>
      mapRow(
        name,
        name.startsWith("logical") ? "bool" : context.dtype,
        ...terms.map((term) => evaluate(term, context)),
      ),
  };
}

/** Each elementwise row, as a function of formulas and numbers. */
export const rows = Object.fromEntries(
  Object.keys(elementwiseRows).map((name) => [
    name,
    (...terms: Term[]) => row(name as ElementwiseName, ...terms),
  ]),
) as Record<ElementwiseName, (...terms: Term[]) => Formula>;

export function ifComplex(complex: Term, real: Term): Formula {
  return {
    reads: readsOf([complex, real]),
    evaluate: (context) => evaluate(isComplexDType(context.dtype) ? complex : real, context),
  };
}

/** The chain rule, for an op whose derivative by an operand is `derivative`. */
export function slope(derivative: Formula, cotangent = G): Formula {
  return row("multiplyNoNan", cotangent, ifComplex(row("conj", derivative), derivative));
}

/** The cotangent of each operand, or null for one on which the result does not smoothly depend. */
export type Partials = readonly (Formula | null)[];

const SLOTS = [0, 1, 2, RESULT];

/** The rule of a map that computes in `dtype`. */
export function mapRule(name: string, partials: Partials, dtype: NumericDType): Vjp<unknown> {
  const reads = partials.map((partial) => SLOTS.filter((index) => ((partial?.reads ?? 0) >> index) & 1));
  const length = 1 + Math.max(-1, ...reads.flat());
  const pulls = partials.map((partial, i): Op<Descriptor, View> | undefined => {
    if (partial === null) return undefined;
    return composite(`${name}Backward`, ([cotangent, ...values], input: Descriptor) => {
      const slots: View[] = [];
      slots[COTANGENT] = cotangent;
      for (const [place, index] of reads[i].entries()) slots[index] = values[place];
      return unbroadcast(evaluate(partial, { dtype, slots, known: new Map() }), input);
    });
  });
  return {
    save(inputs, results, infos) {
      const saved = new Array<View | undefined>(length);
      for (let i = 0; i < partials.length; i++) {
        if (!infos[i].isWanted) continue;
        for (const index of reads[i]) saved[index] = index === RESULT ? results[0] : inputs[index];
      }
      return saved;
    },
    pull(cotangents, saved, _, infos) {
      const cotangent = cotangents[0];
      return pulls.map((pull, i) => {
        const { descriptor, isWanted } = infos[i];
        if (pull === undefined || !isWanted) return undefined;
        if (partials[i] === G && descriptor === cotangent.descriptor) return cotangent;
        const slots = reads[i];
        const inputs = new Array<View>(1 + slots.length);
        inputs[0] = cotangent;
        for (let j = 0; j < slots.length; j++) inputs[1 + j] = saved[slots[j]];
        return apply(pull, inputs, descriptor);
      });
    },
  };
}
