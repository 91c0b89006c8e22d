// The reduce and scan templates as WebAssembly. The lanes hold either neighbours along one line that is reduced, or
// one item from each of four lines. The order is the template's in both cases.
import {
  ACCUMULATORS,
  KEPT_LANES,
  type ReduceKernel,
  type ScanKernel,
  STRETCH,
} from "../language/templates.ts";
import { selectTerm, type Term } from "../language/term.ts";
import { below, both, type Code, type FunctionBuilder, int, least, plus, times } from "./encoding.ts";
import { type Addresses, type Nest, NestBuilder } from "./nest.ts";

/** Runs `body` on each four lines, given where their items begin. */
function acrossLines(code: NestBuilder, { depth }: Nest, body: (starts: Addresses) => void): void {
  code.eachRow(depth - 2, (row) =>
    code.overlappingLoop(code.count, 4, (index) =>
      body(row.map((_, operand) => code.integer(code.along(operand, row, index)).get)),
    ),
  );
}

export function buildReduce(kernel: ReduceKernel, nest: Nest): FunctionBuilder {
  const { inputs, outputs, combine } = kernel;
  const code = new NestBuilder([...inputs, ...outputs], nest);
  const { across, depth } = nest;
  const axis = depth - (across ? 2 : 1);
  const length = code.integer(code.length(axis)).get;
  const strides = inputs.map((_, input) => code.integer(code.stride(input, axis)).get);
  /** How many neighbours along a line share a quad. */
  const perQuad = across ? 1 : 4;

  /** Folds the quads of states in halves, until `count` are left. */
  const foldDown = (states: Term[][], count: number): Term[][] => {
    if (states.length === count) return states;
    const upper = states.splice(states.length / 2);
    return foldDown(
      states.map((state, q) => combine(state, upper[q], false)),
      count,
    );
  };

  /** The state of the first `whole` items, a multiple of the accumulators. `any` is a state that is never used. */
  const tree = (quadAt: (i: Code) => Term[], whole: Code, any: Term[]) => {
    const starts = Array.from({ length: ACCUMULATORS / perQuad }, (_, quad) => int(perQuad * quad));
    const kept = starts.slice(0, KEPT_LANES / perQuad).map(() => code.carry(any));
    code.loop(int(0), whole, STRETCH, (from) => {
      const quads = starts.map((start) => code.carry(quadAt(plus(from, start))));
      code.loop(plus(from, int(ACCUMULATORS)), least(plus(from, int(STRETCH)), whole), ACCUMULATORS, (i) => {
        for (const [q, quad] of quads.entries())
          quad.write(combine(quad.read(), quadAt(plus(i, starts[q])), true));
      });
      const isFirst = code.splat(from).equal(0);
      const folded = foldDown(
        quads.map((quad) => quad.read()),
        kept.length,
      );
      for (const [q, state] of folded.entries()) {
        const joined = combine(kept[q].read(), state, true);
        kept[q].write(state.map((term, i) => selectTerm(isFirst, term, joined[i])));
      }
    });
    let [state] = foldDown(
      kept.map((quad) => quad.read()),
      1,
    );
    for (let half = perQuad / 2; half >= 1; half /= 2) {
      state = combine(
        state,
        state.map((term) => code.shiftLanes(term, half)),
        false,
      );
    }
    return state;
  };

  const reduceLines = (starts: Addresses) => {
    const addressOf = (input: number, i: Code) =>
      across ? plus(starts[input], times(i, strides[input])) : code.along(input, starts, i);
    const itemAt = (i: Code) =>
      kernel.start(
        inputs.map((_, input) => code.load(input, addressOf(input, i), across ? undefined : "uniform")),
        code.splat(plus(code.first, i)),
      );
    const neighboursAt = (i: Code) =>
      kernel.start(
        inputs.map((_, input) => code.load(input, addressOf(input, i))),
        code.countFrom(plus(code.first, i)),
      );
    const total = code.carry(itemAt(int(0)));
    const done = code.integer(int(1));
    if (across !== "inOrder") {
      code.branch(below(int(ACCUMULATORS - 1), length), () => {
        code.emit(done.set(both(length, int(-ACCUMULATORS))));
        total.write(tree(across ? itemAt : neighboursAt, done.get, total.read()));
      });
    }
    code.loop(done.get, length, 1, (i) => total.write(combine(total.read(), itemAt(i), true)));
    for (const [i, term] of total.read().entries())
      code.store(inputs.length + i, starts[inputs.length + i], term);
  };

  if (across) acrossLines(code, nest, reduceLines);
  else code.eachRow(depth - 1, reduceLines);
  return code;
}

/** It has a second input, which is the totals of the tile before. */
export function buildScan(
  { inputs, outputs, start, combine, finish }: ScanKernel,
  nest: Nest,
): FunctionBuilder {
  const [ITEMS, BEFORE, RUNNING] = [0, 1, 2];
  const totals = 1 + outputs.length;
  const code = new NestBuilder([inputs[0], outputs[outputs.length - 1], ...outputs], nest);
  const axis = nest.depth - 2;

  acrossLines(code, nest, (starts) => {
    const addressOf = (operand: number, i: Code) =>
      plus(starts[operand], times(i, code.stride(operand, axis)));
    const take = (i: Code, advance: (item: Term) => Term) => {
      const total = advance(start(code.load(ITEMS, addressOf(ITEMS, i))));
      if (finish) code.store(RUNNING, addressOf(RUNNING, i), finish(total));
      return [total];
    };
    const before = code.load(BEFORE, starts[BEFORE]);
    const isFirst = code.splat(code.first).equal(0);
    const total = code.carry(take(int(0), (item) => selectTerm(isFirst, item, combine(before, item))));
    code.loop(int(1), code.length(axis), 1, (i) =>
      total.write(take(i, (item) => combine(total.read()[0], item))),
    );
    code.store(totals, starts[totals], total.read()[0]);
  });
  return code;
}
