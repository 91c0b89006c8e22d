// The reduce template as plain C loops.
import { ACCUMULATORS, type ReduceKernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { Statements } from "./expression.ts";
import { block, defineFunction, type EmittedLoop, HOT_LOOP, hotLoop, typeOf } from "./loops.ts";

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
      mode === "begin" ? state : kernel.combine(stateAt(pass, prefix, index), state),
      named(prefix),
      index,
    );
    return pass;
  };

  const folds: string[] = [];
  for (let half = ACCUMULATORS / 2; half >= 1; half /= 2) {
    const pass = new Statements();
    pass.store(
      kernel.combine(stateAt(pass, "lanes", "l"), stateAt(pass, "lanes", `l + ${half}`)),
      named("lanes"),
      "l",
    );
    folds.push(`ROLLED\n${block(`for (int l = 0; l < ${half}; l++)`, pass)}`);
  }
  const copy = (from: string, to: string, index: string) => {
    const pass = new Statements();
    pass.store(stateAt(pass, from, "0"), named(to), index);
    return block("", pass);
  };
  const declare = (prefix: string, count: number) =>
    outputs.map((dtype, i) => `${typeOf(dtype)} ${prefix}${i}[${count * memoryFormat(dtype).parts}];`);
  const eachLane = (pass: Statements) =>
    `ROLLED\n${block(`for (int l = 0; l < ${ACCUMULATORS}; l++) ${HOT_LOOP}`, pass)}`;

  const step = take("combine", "lanes", "l", "i + l");
  const alongRow = [
    ...declare("total", 1),
    "int64_t i = 1;",
    block(
      `if (length >= ${ACCUMULATORS})`,
      ...declare("lanes", ACCUMULATORS),
      eachLane(take("begin", "lanes", "l", "l")),
      block(`for (i = ${ACCUMULATORS}; i + ${ACCUMULATORS} <= length; i += ${ACCUMULATORS})`, eachLane(step)),
      ...folds,
      copy("lanes", "total", "0"),
    ),
    block("else", take("begin", "total", "0", "0")),
    block("for (; i < length; i++)", take("combine", "total", "0", "i")),
    copy("total", "out", "o"),
  ];
  const downColumns = [
    hotLoop("j", "inner", take("begin", "out", "o * inner + j", "0", "j")),
    block(
      "for (int64_t i = 1; i < length; i++)",
      hotLoop("j", "inner", take("combine", "out", "o * inner + j", "i", "j")),
    ),
  ];
  const eachOuter = (body: string[]) => block("for (int64_t o = 0; o < outer; o++)", ...body);
  const source = defineFunction(
    kernel,
    "const int64_t outer = extent->outer, inner = extent->inner;",
    "const int32_t first = extent->first;",
    block("if (inner == 1)", eachOuter(alongRow)),
    block("else", eachOuter(downColumns)),
  );
  return { source, cost: step.count };
}
