// The reduce template as plain C loops.
import { ACCUMULATORS, type ReduceKernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { Statements } from "./expression.ts";
import { block, defineFunction, type EmittedLoop, HOT_LOOP, hotLoop, typeOf } from "./loops.ts";

/** Folds of fewer lanes than this would not be vectorised, and would branch on the items. */
const KEPT_LANES = 8;
/** How many rows have their kept lanes folded together. */
const BATCH_ROWS = 32;

export function emitReduce(kernel: ReduceKernel): EmittedLoop {
  const { inputs, outputs } = kernel;
  const named = (prefix: string) => outputs.map((_, i) => `${prefix}${i}`);
  const stateAt = (pass: Statements, prefix: string, index: string) =>
    outputs.map((dtype, i) => pass.load(dtype, `${prefix}${i}`, index));

  /** Puts the item at `position` and `column` into a state, replacing it or combining with it. */
  const take = (
    mode: "begin" | "combine",
    prefix: string,
    index: string,
    position: string,
    column?: string,
  ) => {
    const pass = new Statements();
    const row = `o * length + ${position}`;
    const source = column === undefined ? row : `(${row}) * inner + ${column}`;
    const items = inputs.map((dtype, i) => pass.load(dtype, `in${i}`, source));
    const state = kernel.start(items, pass.input("int32", `first + (int32_t)(${position})`));
    pass.store(
      mode === "begin" ? state : kernel.combine(stateAt(pass, prefix, index), state, true),
      named(prefix),
      index,
    );
    return pass;
  };
  /** Combines lane `l` with the one `half` further on. */
  const fold = (from: string, half: number | string, to = from, index = "l") => {
    const pass = new Statements();
    pass.store(
      kernel.combine(stateAt(pass, from, "l"), stateAt(pass, from, `l + ${half}`), false),
      named(to),
      index,
    );
    return pass;
  };
  const copy = (from: string, fromIndex: string, to: string, toIndex: string) => {
    const pass = new Statements();
    pass.store(stateAt(pass, from, fromIndex), named(to), toIndex);
    return block("", pass);
  };
  const declare = (prefix: string, count: number) =>
    outputs.map((dtype, i) => `${typeOf(dtype)} ${prefix}${i}[${count * memoryFormat(dtype).parts}];`);
  const eachLane = (count: number, pass: Statements, mark = "") =>
    `ROLLED\n${block(`for (int l = 0; l < ${count}; l++) ${mark}`, pass)}`;

  const step = take("combine", "lanes", "l", "i + l");
  const keptOfRow = `(o - top) * ${KEPT_LANES}`;
  const accumulate = [
    ...declare("lanes", ACCUMULATORS),
    eachLane(ACCUMULATORS, take("begin", "lanes", "l", "l"), HOT_LOOP),
    block(
      `for (int64_t i = ${ACCUMULATORS}; i < whole; i += ${ACCUMULATORS})`,
      eachLane(ACCUMULATORS, step, HOT_LOOP),
    ),
  ];
  for (let half = ACCUMULATORS / 2; half > KEPT_LANES; half /= 2)
    accumulate.push(eachLane(half, fold("lanes", half)));
  accumulate.push(eachLane(KEPT_LANES, fold("lanes", KEPT_LANES, "kept", `${keptOfRow} + l`)));

  const eachRow = (...body: string[]) => block("for (int64_t o = top; o < bottom; o++)", ...body);
  const alongRows = [
    `const int64_t whole = length - length % ${ACCUMULATORS};`,
    // The last folds run over all the kept lanes as one list. Only the first of each row's is then of use.
    ...declare("kept", (BATCH_ROWS + 1) * KEPT_LANES),
    ...named("kept").map((name) => `__builtin_memset(${name}, 0, sizeof ${name});`),
    block(
      `for (int64_t top = 0; top < outer; top += ${BATCH_ROWS})`,
      `const int64_t bottom = top + ${BATCH_ROWS} < outer ? top + ${BATCH_ROWS} : outer;`,
      block(
        "if (whole > 0)",
        eachRow(...accumulate),
        "#pragma GCC unroll 1",
        block(
          `for (int half = ${KEPT_LANES / 2}; half > 0; half /= 2)`,
          hotLoop("l", `(bottom - top) * ${KEPT_LANES}`, fold("kept", "half")),
        ),
      ),
      eachRow(
        ...declare("total", 1),
        block("if (whole > 0)", copy("kept", keptOfRow, "total", "0")),
        block("else", take("begin", "total", "0", "0")),
        block("for (int64_t i = whole > 0 ? whole : 1; i < length; i++)", take("combine", "total", "0", "i")),
        copy("total", "0", "out", "o"),
      ),
    ),
  ];
  const downColumns = block(
    "for (int64_t o = 0; o < outer; o++)",
    hotLoop("j", "inner", take("begin", "out", "o * inner + j", "0", "j")),
    block(
      "for (int64_t i = 1; i < length; i++)",
      hotLoop("j", "inner", take("combine", "out", "o * inner + j", "i", "j")),
    ),
  );
  const source = defineFunction(
    kernel,
    "const int64_t outer = extent->outer, inner = extent->inner;",
    "const int32_t first = extent->first;",
    block("if (inner == 1)", ...alongRows),
    block("else", downColumns),
  );
  return { source: `KEEPS_LOOPS\n${source}`, cost: step.count };
}
