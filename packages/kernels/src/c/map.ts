// The map template as a plain C loop, left for the compiler to vectorise.
import { traceItem } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { MapKernel } from "../language/templates.ts";
import type { Value } from "../language/value.ts";
import { Statements } from "./expression.ts";
import { block, defineFunction, type EmittedLoop, HOT_LOOP } from "./loops.ts";

/** A call of libm takes as long as this many vectorised statements. */
const CALL_COST = 1000;
/** One rare item sends a block of this many down the slow path. */
const BLOCK_ITEMS = 256;

// The steps of a transcendental function mostly wait for one another, and there are too many for the processor to reach
// the next vector's meanwhile. So one pass takes several runs of items, with their statements interleaved.
const RUNS = ["a", "b", "c", "d"];
const RUN_ITEMS = 16;
const MIN_INTERLEAVED_COST = 30;

export function emitMap(kernel: MapKernel): EmittedLoop {
  const trace = (pass: Statements, i = "i") =>
    traceItem(kernel, {
      item: (input) => pass.load(kernel.inputs[input], `in${input}`, i),
      tableLength: (input) => pass.input("int32", `length${input}`),
      index: () => pass.input("int32", `first + (int32_t)(${i})`),
    });
  const finish = (pass: Statements, { result, fails }: ReturnType<typeof trace>, i = "i") => {
    if (kernel.canFail) pass.raise("failed", fails);
    pass.store([result], ["out0"], i);
    return pass;
  };
  const define = (loop: string) => {
    const tables = [...kernel.inputs.keys()].slice(kernel.inputs.length - (kernel.tables ?? 0));
    return defineFunction(
      kernel,
      ...tables.map((input) => `const int32_t length${input} = extent->table_lengths[${input}];`),
      ...(kernel.isIndexed ? ["const int32_t first = extent->first;"] : []),
      ...(kernel.canFail ? ["int failed = 0;", loop, "if (failed) FAIL(extent);"] : [loop]),
    );
  };

  const usual = new Statements();
  const { result, isRare } = usualPath(() => trace(usual));
  finish(usual, result);
  const cost = usual.cost + usual.calls * CALL_COST;

  const interleaves =
    kernel.cost >= MIN_INTERLEAVED_COST && usual.calls === 0 && /^float/.test(kernel.inputs[0]);
  const usualLoops = (start: string, end: string) => {
    const hot = (head: string, body: unknown) => `INDEPENDENT\n${block(`${head} ${HOT_LOOP}`, body)}`;
    const plain = (from: string) => hot(`for (int64_t i = ${from}; i < ${end}; i++)`, usual);
    if (!interleaves) return plain(start);
    const passes = RUNS.map((prefix, run) => {
      const [pass, i] = [new Statements(prefix), `done + ${run * RUN_ITEMS} + i`];
      return finish(pass, usualPath(() => trace(pass, i)).result, i);
    });
    const items = RUNS.length * RUN_ITEMS;
    const whole = block(
      `for (; done + ${items} <= ${end}; done += ${items})`,
      hot(`for (int64_t i = 0; i < ${RUN_ITEMS}; i++)`, Statements.interleave(passes)),
    );
    return [`int64_t done = ${start};`, whole, plain("done")].join("\n");
  };
  if (isRare === undefined) return { source: define(usualLoops("0", "length")), cost };

  // A block is checked before any of it is written, because the output may lie on top of an input.
  const [check, whole] = [new Statements(), new Statements()];
  check.raise("is_rare", usualPath(() => trace(check)).isRare as Value);
  finish(whole, trace(whole));
  const eachItem = "for (int64_t i = start; i < end; i++)";
  const eachBlock = block(
    `for (int64_t start = 0; start < length; start += ${BLOCK_ITEMS})`,
    `const int64_t end = length - start < ${BLOCK_ITEMS} ? length : start + ${BLOCK_ITEMS};`,
    "int is_rare = 0;",
    block(`${eachItem} ${HOT_LOOP}`, check),
    block("if (is_rare)", block(eachItem, "SCALAR", whole)),
    block("else", usualLoops("start", "end")),
  );
  return { source: define(eachBlock), cost };
}
