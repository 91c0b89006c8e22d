// The map template as a plain C loop, left for the compiler to vectorise.
import { usualPath } from "../language/rare.ts";
import type { MapKernel } from "../language/templates.ts";
import type { Value } from "../language/value.ts";
import { Statements } from "./expression.ts";
import { block, defineFunction, type EmittedLoop, HOT_LOOP, hotLoop } from "./loops.ts";

/** A call of libm takes as long as this many vectorised statements. */
const CALL_COST = 1000;
/** One rare item sends a block of this many down the slow path. */
const BLOCK_ITEMS = 256;

export function emitMap(kernel: MapKernel): EmittedLoop {
  const begin = () => {
    const pass = new Statements();
    const items = kernel.inputs.map((dtype, i) => pass.load(dtype, `in${i}`, "i"));
    return { pass, body: () => kernel.body(items) };
  };
  const usual = begin();
  const { result, isRare } = usualPath(usual.body);
  usual.pass.store([result], ["out0"], "i");
  const cost = usual.pass.count + usual.pass.calls * CALL_COST;
  if (isRare === undefined)
    return { source: defineFunction(kernel, hotLoop("i", "length", usual.pass)), cost };

  // A block is checked before any of it is written, because the output may lie on top of an input.
  const check = begin();
  check.pass.raise("is_rare", usualPath(check.body).isRare as Value);
  const whole = begin();
  whole.pass.store([whole.body()], ["out0"], "i");
  const eachItem = "for (int64_t i = start; i < end; i++)";
  const eachBlock = block(
    `for (int64_t start = 0; start < length; start += ${BLOCK_ITEMS})`,
    `const int64_t end = length - start < ${BLOCK_ITEMS} ? length : start + ${BLOCK_ITEMS};`,
    "int is_rare = 0;",
    block(`${eachItem} ${HOT_LOOP}`, check.pass),
    block("if (is_rare)", block(eachItem, "SCALAR", whole.pass)),
    block("else", "INDEPENDENT", block(`${eachItem} ${HOT_LOOP}`, usual.pass)),
  );
  return { source: defineFunction(kernel, eachBlock), cost };
}
