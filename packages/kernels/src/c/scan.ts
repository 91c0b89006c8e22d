// The scan template as plain C loops. Only neighbouring columns can share a vector.
import type { ScanKernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { Statements } from "./expression.ts";
import { block, defineFunction, type EmittedLoop, hotLoop, typeOf } from "./loops.ts";

/** A scan along a row waits for each total before it can begin the next. */
const COST = 40;

export function emitScan(kernel: ScanKernel): EmittedLoop {
  const { inputs, outputs } = kernel;
  const carrier = outputs[outputs.length - 1];
  const totals = `out${outputs.length - 1}`;

  /** Puts the item at `position` and `column` into a total, replacing it or combining with it. */
  const take = (
    mode: "begin" | "combine",
    array: string,
    index: string,
    position: string,
    column?: string,
  ) => {
    const pass = new Statements();
    const row = `o * length + ${position}`;
    const place = column === undefined ? row : `(${row}) * inner + ${column}`;
    const item = kernel.start(pass.load(inputs[0], "in0", place));
    const total = mode === "begin" ? item : kernel.combine(pass.load(carrier, array, index), item);
    pass.store([total], [array], index);
    if (kernel.finish) pass.store([kernel.finish(total)], ["out0"], place);
    return pass;
  };
  const copy = (from: string, fromIndex: string, to: string, toIndex: string) => {
    const pass = new Statements();
    pass.store([pass.load(carrier, from, fromIndex)], [to], toIndex);
    return pass;
  };

  const alongRow = [
    `${typeOf(carrier)} total[${memoryFormat(carrier).parts}];`,
    block("if (begins)", take("begin", "total", "0", "0")),
    block("else", copy(totals, "o", "total", "0")),
    block("for (int64_t i = begins; i < length; i++)", take("combine", "total", "0", "i")),
    copy("total", "0", totals, "o"),
  ];
  const downColumns = [
    block("if (begins)", hotLoop("j", "inner", take("begin", totals, "o * inner + j", "0", "j"))),
    block(
      "for (int64_t i = begins; i < length; i++)",
      hotLoop("j", "inner", take("combine", totals, "o * inner + j", "i", "j")),
    ),
  ];
  const eachOuter = (body: unknown[]) => block("for (int64_t o = 0; o < outer; o++)", ...body);
  const source = defineFunction(
    kernel,
    "const int64_t outer = extent->outer, inner = extent->inner, begins = extent->first == 0;",
    block("if (inner == 1)", eachOuter(alongRow)),
    block("else", eachOuter(downColumns)),
  );
  return { source, cost: COST };
}
