// What the map, reduce and scan templates share in C.
import type { NumericDType } from "@ndkit/primitives";
import type { TileKernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { memoryType, type Statements } from "./expression.ts";

export interface EmittedLoop {
  readonly source: string;
  /** The work for each item, in additions, from which the runner judges whether threads would pay. */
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

export function defineFunction({ name, template, inputs, outputs }: TileKernel, ...body: string[]): string {
  return block(
    `void FOR_ISA(${name})${template === "map" ? " BRANCH_FREE" : ""}(char *const *arguments, const Extent *extent)`,
    ...inputs.map((dtype, i) => `const ${typeOf(dtype)} *in${i} = (const void *)arguments[${i}];`),
    ...outputs.map((dtype, i) => `${typeOf(dtype)} *out${i} = (void *)arguments[${inputs.length + i}];`),
    "const int64_t length = extent->length;",
    ...body,
  );
}
