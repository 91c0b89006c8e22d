// Writes the recipes of every kernel as C tables, in the format of the addon's x64.h. It runs when the addon is built.
import { dtypeInfo } from "@ndkit/primitives";
import type { Kernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { type Graph, graphOf } from "./graph.ts";
import { FIELDS } from "./opcodes.ts";
import {
  type Instruction,
  ISAS,
  type Isa,
  NoRecipe,
  type Recipe,
  RecipeBuilder,
  type Register,
  WIDTHS,
} from "./recipe.ts";
import { Selector } from "./selector.ts";
import { broadcast, FORMATS, formatOf, load, store } from "./transfers.ts";

/** A kernel longer than this spends too little of its time on loads and stores to gain by joining a loop. */
const MAX_INSTRUCTIONS = 200;

type Cook = (code: RecipeBuilder) => readonly Register[];

/** A recipe for each width of lane that can have one. */
function recipesOf(isa: Isa, inputCount: number, cook: Cook): (Recipe | undefined)[] {
  const recipes = WIDTHS.map((width) => {
    const code = new RecipeBuilder(isa, width, inputCount);
    try {
      return code.finish(cook(code));
    } catch (error) {
      if (error instanceof NoRecipe) return undefined;
      throw error;
    }
  });
  return recipes.some((recipe) => recipe && recipe.instructions.length > MAX_INSTRUCTIONS) ? [] : recipes;
}

function kernelRecipes(isa: Isa, graph: Graph | undefined): (Recipe | undefined)[] {
  if (graph === undefined) return [];
  return recipesOf(isa, graph.inputs.length, (code) => {
    if (graph.inputs.some(({ bits }) => bits > 8 * code.width)) throw new NoRecipe();
    const selector = new Selector(
      code,
      graph.inputs.map((input, i) => [input, i]),
    );
    return graph.results.map((result) => selector.registerOf(result));
  });
}

/** The names of the kernels that have a recipe on an instruction set. */
export function namesWithRecipes(kernels: readonly Kernel[], isaName: string): string[] {
  const isa = ISAS.find(({ name }) => name === isaName);
  return kernels
    .filter((kernel) => isa && kernelRecipes(isa, graphOf(kernel)).some(Boolean))
    .map(({ name }) => name);
}

const braces = (items: readonly unknown[]) => `{${items.join(", ") || 0}}`;

/** The tables of one instruction set. Equal recipes and equal constants are written once. */
class Tables {
  readonly instructions: string[] = [];
  /** The first stands for no recipe. */
  readonly recipes = ["{0}"];
  readonly constants = new Map<string, number>();
  readonly #recipeNumbers = new Map<string, number>();

  numbersOf(recipes: readonly (Recipe | undefined)[]): string {
    return braces(recipes.map((recipe) => (recipe === undefined ? 0 : this.#numberOf(recipe))));
  }

  #numberOf({ inputCount, instructions, results }: Recipe): number {
    const lines = instructions.map((instruction) => this.#spell(instruction));
    const cost = instructions.reduce((sum, { opcode, constant }) => sum + (constant ? 0 : opcode.cost), 0);
    const fields = [lines.length, cost, inputCount, results.length, braces(results)];
    const key = `${fields} ${lines}`;
    if (!this.#recipeNumbers.has(key)) {
      this.#recipeNumbers.set(key, this.recipes.push(braces([this.instructions.length, ...fields])) - 1);
      this.instructions.push(...lines);
    }
    return this.#recipeNumbers.get(key) as number;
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
      tables.numbersOf(kernelRecipes(isa, graphs[i])),
      braces([...inputs, ...outputs].map((dtype) => FORMATS.indexOf(formatOf(dtype)))),
    ]),
  );
  const formats = FORMATS.map((format) =>
    braces(
      [load, broadcast, store].map((transfer) => {
        const inputCount = transfer === store ? memoryFormat(format).parts : 0;
        return tables.numbersOf(recipesOf(isa, inputCount, (code) => transfer(code, format)));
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
    `const RecipeSet recipe_set_${isa.name} = {`,
    `  ${isa.vectorBytes}, ${tables.constants.size}, ${braces(copied)},`,
    table("KernelRecipes", maps),
    table("FormatRecipes", formats),
    table("Recipe", tables.recipes),
    table("Instruction", tables.instructions),
    table("Constant", tables.constants.keys()),
    "};",
  ].join("\n");
}

/** @param kernels In the order of the addon's table of kernels. */
export function emitRecipes(kernels: readonly Kernel[]): string {
  const graphs = kernels.map(graphOf);
  return `#include "x64.h"\n\n${ISAS.map((isa) => emitSet(isa, kernels, graphs)).join("\n\n")}\n`;
}
