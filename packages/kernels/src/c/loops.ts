// The map template as a plain C loop, left for the compiler to vectorise, and what other loops share with it.
import type { NumericDType } from "@ndkit/primitives";
import type { MapKernel, TileKernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { memoryType, Statements } from "./expression.ts";

export interface EmittedLoop {
  readonly source: string;
  /** Statements for each item, from which the runner judges whether threads would pay. */
  readonly cost: number;
}

/** Marks the loops that must be vectorised for the kernel to be fast. */
export const HOT_LOOP = "/* hot */";

export function block(head: string, ...body: unknown[]): string {
  return `${head} {\n${body.join("\n").replace(/^/gm, "  ")}\n}`;
}

/** A loop whose passes are independent: an output is either apart from an input or exactly on top of it. */
export function hotLoop(index: string, count: string | number, body: Statements): string {
  return `INDEPENDENT\n${block(`for (int64_t ${index} = 0; ${index} < ${count}; ${index}++) ${HOT_LOOP}`, body)}`;
}

export const typeOf = (dtype: NumericDType) => memoryType(memoryFormat(dtype).type);

export function defineFunction({ name, inputs, outputs }: TileKernel, ...body: string[]): string {
  return block(
    `void FOR_ISA(${name})(char *const *arguments, const Extent *extent)`,
    ...inputs.map((dtype, i) => `const ${typeOf(dtype)} *in${i} = (const void *)arguments[${i}];`),
    ...outputs.map((dtype, i) => `${typeOf(dtype)} *out${i} = (void *)arguments[${inputs.length + i}];`),
    "const int64_t length = extent->length;",
    ...body,
  );
}

export function emitMap(kernel: MapKernel): EmittedLoop {
  const pass = new Statements();
  const items = kernel.inputs.map((dtype, i) => pass.load(dtype, `in${i}`, "i"));
  pass.store([kernel.body(items)], ["out0"], "i");
  return { source: defineFunction(kernel, hotLoop("i", "length", pass)), cost: pass.count };
}
