// Writes the snippets of every kernel as C tables, in the format of the addon's x64.h. It runs when the addon is built.
import { dtypeInfo } from "@ndkit/primitives";
import type { Kernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { type Graph, graphOf } from "./graph.ts";
import { FIELDS } from "./opcodes.ts";
import { Selector } from "./selector.ts";
import {
  type Instruction,
  ISAS,
  type Isa,
  NoSnippet,
  type Register,
  type Snippet,
  SnippetBuilder,
  WIDTHS,
} from "./snippet.ts";
import { broadcast, FORMATS, formatOf, load, store } from "./transfers.ts";

/** A kernel longer than this spends too little of its time on loads and stores to gain by joining a loop. */
const MAX_INSTRUCTIONS = 200;

type Cook = (code: SnippetBuilder) => readonly Register[];

/** A snippet for each width of lane that can have one. */
function snippetsOf(isa: Isa, inputCount: number, cook: Cook): (Snippet | undefined)[] {
  const snippets = WIDTHS.map((width) => {
    const code = new SnippetBuilder(isa, width, inputCount);
    try {
      return code.finish(cook(code));
    } catch (error) {
      if (error instanceof NoSnippet) return undefined;
      throw error;
    }
  });
  return snippets.some((snippet) => snippet && snippet.instructions.length > MAX_INSTRUCTIONS)
    ? []
    : snippets;
}

function kernelSnippets(isa: Isa, graph: Graph | undefined): (Snippet | undefined)[] {
  if (graph === undefined) return [];
  return snippetsOf(isa, graph.inputs.length, (code) => {
    if (graph.inputs.some(({ bits }) => bits > 8 * code.width)) throw new NoSnippet();
    const selector = new Selector(
      code,
      graph.inputs.map((input, i) => [input, i]),
    );
    return graph.results.map((result) => selector.registerOf(result));
  });
}

/** The names of the kernels that have a snippet on an instruction set. */
export function namesWithSnippets(kernels: readonly Kernel[], isaName: string): string[] {
  const isa = ISAS.find(({ name }) => name === isaName);
  return kernels
    .filter((kernel) => isa && kernelSnippets(isa, graphOf(kernel)).some(Boolean))
    .map(({ name }) => name);
}

const braces = (items: readonly unknown[]) => `{${items.join(", ") || 0}}`;

/** The tables of one instruction set. Equal snippets and equal constants are written once. */
class Tables {
  readonly instructions: string[] = [];
  /** The first stands for no snippet. */
  readonly snippets = ["{0}"];
  readonly constants = new Map<string, number>();
  readonly #snippetNumbers = new Map<string, number>();

  numbersOf(snippets: readonly (Snippet | undefined)[]): string {
    return braces(snippets.map((snippet) => (snippet === undefined ? 0 : this.#numberOf(snippet))));
  }

  #numberOf({ inputCount, instructions, results }: Snippet): number {
    const lines = instructions.map((instruction) => this.#spell(instruction));
    const cost = instructions.reduce((sum, { opcode, constant }) => sum + (constant ? 0 : opcode.cost), 0);
    const fields = [lines.length, cost, inputCount, results.length, braces(results)];
    const key = `${fields} ${lines}`;
    if (!this.#snippetNumbers.has(key)) {
      this.#snippetNumbers.set(key, this.snippets.push(braces([this.instructions.length, ...fields])) - 1);
      this.instructions.push(...lines);
    }
    return this.#snippetNumbers.get(key) as number;
  }

  #constantNumber(bytes: readonly number[]): number {
    const text = braces(bytes);
    if (!this.constants.has(text)) this.constants.set(text, this.constants.size);
    return this.constants.get(text) as number;
  }

  #spell(instruction: Instruction): string {
    const { opcode, isEvex, length, immediate, displacement, constant } = instruction;
    const { code, map, prefix, w, extension = 0 } = opcode;
    const hasImmediate = immediate !== undefined;
    return braces([
      braces([
        code,
        immediate ?? 0,
        map,
        prefix,
        w[isEvex ? "evex" : "vex"],
        length,
        +isEvex,
        +hasImmediate,
        extension,
      ]),
      opcode.result.toUpperCase(),
      opcode.resultField.toUpperCase(),
      constant
        ? "CONSTANT"
        : displacement !== undefined
          ? "ITEMS"
          : opcode.needsRegister
            ? "REGISTER"
            : "ANYWHERE",
      constant ? this.#constantNumber(constant) : (displacement ?? 0),
      braces(FIELDS.map((field) => instruction[field] ?? -1)),
    ]);
  }
}

function emitSet(isa: Isa, kernels: readonly Kernel[], graphs: readonly (Graph | undefined)[]): string {
  const tables = new Tables();
  const maps = kernels.map(({ inputs, outputs }, i) =>
    braces([
      tables.numbersOf(kernelSnippets(isa, graphs[i])),
      braces([...inputs, ...outputs].map((dtype) => FORMATS.indexOf(formatOf(dtype)))),
    ]),
  );
  const formats = FORMATS.map((format) =>
    braces(
      [load, broadcast, store].map((transfer) => {
        const inputCount = transfer === store ? memoryFormat(format).parts : 0;
        return tables.numbersOf(snippetsOf(isa, inputCount, (code) => transfer(code, format)));
      }),
    ),
  );
  // A copy knows only the size of its items, and must keep every bit.
  const copied = [1, 2, 4, 8, 16].map((size) =>
    FORMATS.findIndex((format) => format !== "bool" && dtypeInfo[format].itemSize === size),
  );
  const table = (type: string, rows: Iterable<string>) =>
    `  (const ${type}[]){\n${[...rows].join(",\n")}\n  },`;
  return [
    `const SnippetSet snippet_set_${isa.name} = {`,
    `  ${isa.vectorBytes}, ${tables.constants.size}, ${braces(copied)},`,
    table("KernelSnippets", maps),
    table("FormatSnippets", formats),
    table("Snippet", tables.snippets),
    table("Instruction", tables.instructions),
    table("Constant", tables.constants.keys()),
    "};",
  ].join("\n");
}

/** @param kernels In the order of the addon's table of kernels. */
export function emitSnippets(kernels: readonly Kernel[]): string {
  const graphs = kernels.map(graphOf);
  return `#include "x64.h"\n\n${ISAS.map((isa) => emitSet(isa, kernels, graphs)).join("\n\n")}\n`;
}
