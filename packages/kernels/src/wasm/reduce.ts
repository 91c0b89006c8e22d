// The reduce template as WebAssembly.
import { ACCUMULATORS, KEPT_LANES, type ReduceKernel, STRETCH } from "../language/templates.ts";
import { selectTerm, type Term } from "../language/term.ts";
import { below, both, type Code, equals, type FunctionBuilder, int, least, plus, times } from "./encoding.ts";
import { begin } from "./loops.ts";

export function buildReduce(kernel: ReduceKernel): FunctionBuilder {
  const { code, extent, loadInputs, loadOutputs, storeOutputs } = begin(kernel, 1);
  const { outer, length, inner, first } = extent;
  const isInOrder = code.parameters[code.parameters.length - 1];

  /** The states of four neighbours in memory, whose positions step by `spacing`. */
  const statesAt = (o: Code, position: Code, column: Code, spacing: number) => {
    const positions = code.splat(plus(first, position)).add(code.lanes(0, spacing, 2 * spacing, 3 * spacing));
    // Positions differ only along a row, where `inner` is known to be 1.
    const index = plus(times(plus(times(o, length), position), spacing ? int(1) : inner), column);
    return kernel.start(loadInputs(index), positions);
  };

  const finishInOrder = (o: Code, column: Code, state: Term[], from: Code) => {
    const total = code.carry(state);
    code.loop(from, length, 1, (i) =>
      total.write(kernel.combine(total.read(), statesAt(o, i, column, 0), true)),
    );
    storeOutputs(plus(times(o, inner), column), total.read());
  };

  /** Folds the quads of states in halves, until `count` are left. */
  const foldDown = (states: Term[][], count: number): Term[][] => {
    if (states.length === count) return states;
    const upper = states.splice(states.length / 2);
    return foldDown(
      states.map((state, q) => kernel.combine(state, upper[q], false)),
      count,
    );
  };

  const alongRow = (o: Code) => {
    const starts = Array.from({ length: ACCUMULATORS / 4 }, (_, quad) => int(4 * quad));
    const quadAt = (i: Code, q: number) => statesAt(o, plus(i, starts[q]), int(0), 1);
    const whole = code.integer(both(length, int(-ACCUMULATORS))).get;
    // What these begin with is replaced by the first stretch.
    const kept = starts.slice(0, KEPT_LANES / 4).map(() => code.carry(loadOutputs(o)));
    code.loop(int(0), whole, STRETCH, (from) => {
      const quads = starts.map((_, q) => code.carry(quadAt(from, q)));
      code.loop(plus(from, int(ACCUMULATORS)), least(plus(from, int(STRETCH)), whole), ACCUMULATORS, (i) => {
        for (const [q, quad] of quads.entries()) {
          quad.write(kernel.combine(quad.read(), quadAt(i, q), true));
        }
      });
      const isFirst = code.splat(from).equal(0);
      for (const [q, state] of foldDown(
        quads.map((quad) => quad.read()),
        kept.length,
      ).entries()) {
        const joined = kernel.combine(kept[q].read(), state, true);
        kept[q].write(state.map((term, i) => selectTerm(isFirst, term, joined[i])));
      }
    });
    let [state] = foldDown(
      kept.map((quad) => quad.read()),
      1,
    );
    // The last two folds are within one quad. Reading it back further along lines up its lanes.
    for (const half of [2, 1]) {
      storeOutputs(o, state);
      state = kernel.combine(state, loadOutputs(plus(o, int(half))), false);
    }
    finishInOrder(o, int(0), state, whole);
  };

  const downColumns = (o: Code) => {
    code.loop(int(0), inner, 4, (column) => finishInOrder(o, column, statesAt(o, int(0), column, 0), int(1)));
  };

  code.branch(
    both(equals(isInOrder, int(0)), below(int(ACCUMULATORS - 1), length)),
    () => code.loop(int(0), outer, 1, alongRow),
    () => code.loop(int(0), outer, 1, downColumns),
  );
  return code;
}
