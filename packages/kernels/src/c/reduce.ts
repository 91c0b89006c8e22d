// The reduce template as plain C loops.
import { ACCUMULATORS, KEPT_LANES, type ReduceKernel, STRETCH } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { Statements } from "./expression.ts";
import { block, defineFunction, type EmittedLoop, HOT_LOOP, hotLoop, typeOf } from "./loops.ts";

/** The kept lanes of this many rows are folded together. One row's are too few for a vector, and would branch. */
const BATCH_ROWS = 32;
/** Down the columns, a pass takes this many rows, so that the states are loaded and stored less often. */
const PASS_ROWS = 4;

export function emitReduce(kernel: ReduceKernel): EmittedLoop {
  const { inputs, outputs, isIdempotent } = kernel;
  const named = (prefix: string) => outputs.map((_, i) => `${prefix}${i}`);
  const stateAt = (pass: Statements, prefix: string, index: string) =>
    outputs.map((dtype, i) => pass.load(dtype, `${prefix}${i}`, index));

  /** The state of the item at `position` and `column` alone. */
  const start = (pass: Statements, position: string, column?: string) => {
    const row = `o * length + ${position}`;
    const items = inputs.map((dtype, i) =>
      pass.load(dtype, `in${i}`, column === undefined ? row : `(${row}) * row_stride${i} + ${column}`),
    );
    return kernel.start(items, pass.input("int32", `first + (int32_t)(${position})`));
  };
  /** Sets a state from the item at `position`. */
  const begin = (prefix: string, index: string, position: string, column?: string) => {
    const pass = new Statements();
    pass.store(start(pass, position, column), named(prefix), index);
    return pass;
  };
  /** Takes the `count` items from `position` on into a state, one by one. */
  const take = (prefix: string, index: string, position: string, column?: string, count = 1) => {
    const pass = new Statements();
    let state = stateAt(pass, prefix, index);
    for (let n = 0; n < count; n++) {
      state = kernel.combine(state, start(pass, `${position} + ${n}`, column), true);
    }
    pass.store(state, named(prefix), index);
    return pass;
  };
  /** Combines the state at `index` with another, in place. */
  const absorb = (into: string, index: string, other: string, otherIndex: string, inOrder: boolean) => {
    const pass = new Statements();
    const states = [stateAt(pass, into, index), stateAt(pass, other, otherIndex)] as const;
    pass.store(kernel.combine(...states, inOrder), named(into), index);
    return pass;
  };
  const fold = (lanes: string, half: number | string) => absorb(lanes, "l", lanes, `l + ${half}`, false);
  const copy = (from: string, fromIndex: string, to: string, toIndex: string) => {
    const pass = new Statements();
    pass.store(stateAt(pass, from, fromIndex), named(to), toIndex);
    return pass;
  };
  const declare = (prefix: string, count: number) =>
    outputs.map((dtype, i) => `${typeOf(dtype)} ${prefix}${i}[${count * memoryFormat(dtype).parts}];`);
  const eachLane = (count: number, pass: Statements, mark = "") =>
    `ROLLED(${count / 2})\n${block(`for (int l = 0; l < ${count}; l++) ${mark}`, pass)}`;

  const step = take("lanes", "l", "i + l");
  const keptOfRow = `(o - top) * ${KEPT_LANES}`;
  const stretch = [
    `const int64_t to = from + ${STRETCH} < whole ? from + ${STRETCH} : ${isIdempotent ? "length" : "whole"};`,
    ...declare("lanes", ACCUMULATORS),
    eachLane(ACCUMULATORS, begin("lanes", "l", "from + l"), HOT_LOOP),
    block(
      `for (int64_t i = from + ${ACCUMULATORS}; i < to; i += ${ACCUMULATORS})`,
      ...(isIdempotent ? [`if (i > length - ${ACCUMULATORS}) i = length - ${ACCUMULATORS};`] : []),
      eachLane(ACCUMULATORS, step, HOT_LOOP),
    ),
  ];
  for (let half = ACCUMULATORS / 2; half >= KEPT_LANES; half /= 2)
    stretch.push(eachLane(half, fold("lanes", half)));
  stretch.push(
    block("if (from == 0)", eachLane(KEPT_LANES, copy("lanes", "l", "kept", `${keptOfRow} + l`))),
    block("else", eachLane(KEPT_LANES, absorb("kept", `${keptOfRow} + l`, "lanes", "l", true))),
  );

  const eachRow = (...body: unknown[]) => block("for (int64_t o = top; o < bottom; o++)", ...body);
  /** The last folds, as one loop over the rows. Compilers vectorise that only if it has no selects. */
  const foldEachRow = () => {
    const pass = new Statements();
    let kept = Array.from({ length: KEPT_LANES }, (_, l) => stateAt(pass, "kept", `${keptOfRow} + ${l}`));
    for (let half = KEPT_LANES / 2; half >= 1; half /= 2) {
      kept = kept.slice(0, half).map((state, l) => kernel.combine(state, kept[l + half], false));
    }
    pass.store(kept[0], named("out"), "o");
    return ["INDEPENDENT", eachRow(pass)];
  };
  /** The last folds, over all the kept lanes as one list. Only the first of each row's is then of use. */
  const foldAsList = () => [
    // The folds read a little past the last row, and must find values there.
    eachLane(KEPT_LANES, copy("kept", "l", "kept", `(bottom - top) * ${KEPT_LANES} + l`)),
    "#pragma GCC unroll 1",
    block(
      `for (int half = ${KEPT_LANES / 2}; half > 0; half /= 2)`,
      hotLoop("l", `(bottom - top) * ${KEPT_LANES}`, fold("kept", "half")),
    ),
    eachRow(copy("kept", keptOfRow, "out", "o")),
  ];
  const alongRows = [
    `const int64_t whole = length - length % ${ACCUMULATORS};`,
    ...declare("kept", (BATCH_ROWS + 1) * KEPT_LANES),
    block(
      `for (int64_t top = 0; top < outer; top += ${BATCH_ROWS})`,
      `const int64_t bottom = top + ${BATCH_ROWS} < outer ? top + ${BATCH_ROWS} : outer;`,
      block(
        "if (whole > 0)",
        eachRow(block(`for (int64_t from = 0; from < whole; from += ${STRETCH})`, ...stretch)),
        ...(step.selects === 0 ? foldEachRow() : foldAsList()),
      ),
      block(
        isIdempotent ? "if (whole == 0)" : "if (whole < length)",
        eachRow(
          ...declare("total", 1),
          block("if (whole > 0)", copy("out", "o", "total", "0")),
          block("else", begin("total", "0", "0")),
          block("for (int64_t i = whole > 0 ? whole : 1; i < length; i++)", take("total", "0", "i")),
          block("", copy("total", "0", "out", "o")),
        ),
      ),
    ),
  ];
  // Compilers turn a chain of selects back into branches, and then cannot vectorise it.
  const passRows = step.selects === 0 ? [PASS_ROWS, 1] : [1];
  const downColumns = block(
    "for (int64_t o = 0; o < outer; o++)",
    hotLoop("j", "inner", begin("out", "o * inner + j", "0", "j")),
    "int64_t i = 1;",
    ...passRows.map((rows) =>
      block(
        `for (; i + ${rows} <= length; i += ${rows})`,
        hotLoop("j", "inner", take("out", "o * inner + j", "i", "j", rows)),
      ),
    ),
  );
  const source = defineFunction(
    kernel,
    "const int64_t outer = extent->outer, inner = extent->inner;",
    "const int32_t first = extent->first;",
    ...inputs.map((_, i) => `const int64_t row_stride${i} = extent->row_strides[${i}];`),
    block("if (inner == 1 && !extent->is_in_order)", ...alongRows),
    block("else", downColumns),
  );
  return { source: `KEEPS_LOOPS\n${source}`, cost: step.count };
}
