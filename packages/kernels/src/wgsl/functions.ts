// Each kernel as functions of single items, in the library. The shader that calls them has the loops.
import type { NumericDType } from "@ndkit/primitives";
import { withoutDoubles } from "../language/doubles.ts";
import { traceItem } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { MapKernel, ReduceKernel, ScanKernel } from "../language/templates.ts";
import { partsOf, type Term } from "../language/term.ts";
import { isExpressible, Statements, typeOf } from "./expression.ts";
import { declare } from "./library.ts";

const parametersOf = (dtypes: readonly NumericDType[]) => dtypes.map((dtype, i) => `x${i}: ${typeOf(dtype)}`);

/** The names of the functions that a shader must define for a kernel's table, by its number among the inputs. */
export function tableFunctions(input: number): { at: string; length: string } {
  return { at: `table${input}`, length: `tableLength${input}` };
}

/** The statements that end a map's function. */
function giveResult(kernel: MapKernel, pass: Statements, { result, fails }: ReturnType<typeof traceItem>) {
  const check = kernel.canFail ? [`hasFailed = ${pass.spell(fails)};`] : [];
  const end = `return ${pass.spell(result)};`;
  return [...pass.take(), ...check, end];
}

function traceIn(pass: Statements, kernel: MapKernel): ReturnType<typeof traceItem> {
  return withoutDoubles(() =>
    traceItem(kernel, {
      item: (input) => pass.item(kernel.inputs[input], `x${input}`),
      tableLength: (input) => pass.input("int32", `${tableFunctions(input).length}()`),
      index: () => pass.input("int32", "index"),
    }),
  );
}

function emitMap(kernel: MapKernel): string {
  const { name, inputs, outputs, tables = 0, isIndexed } = kernel;
  const [usual, whole] = [new Statements(), new Statements()];
  const { result, isRare } = usualPath(() => traceIn(usual, kernel));
  const lines: string[] = [];
  if (isRare !== undefined) {
    const condition = usual.spell(isRare);
    lines.push(
      ...usual.take(),
      `if (${condition}) {`,
      ...giveResult(kernel, whole, traceIn(whole, kernel)),
      "}",
    );
  }
  lines.push(...giveResult(kernel, usual, result));
  const parameters = [
    ...parametersOf(inputs.slice(0, inputs.length - tables)),
    ...(isIndexed ? ["index: u32"] : []),
  ];
  return `fn ${name}(${parameters.join(", ")}) -> ${typeOf(outputs[0])} {\n${lines.join("\n")}\n}`;
}

const expressible = new Map<string, boolean>();

/** Whether a map has a function. float64 has arithmetic here, but few of the functions that are built on that. */
export function hasMapFunction(kernel: MapKernel): boolean {
  if (!expressible.has(kernel.name)) {
    const { result, fails } = traceIn(new Statements(), kernel);
    expressible.set(kernel.name, isExpressible([...partsOf(result), fails]));
  }
  return expressible.get(kernel.name) as boolean;
}

/**
 * The name of a map's function, which takes its items, and then the index if it has one. One that can fail says whether it
 * has in the variable `hasFailed`.
 */
export function mapFunction(kernel: MapKernel): string {
  return declare(kernel.name, () => emitMap(kernel));
}

/** Declares a function whose body is one of a template's. */
function define(
  name: string,
  parameters: readonly string[],
  type: string,
  body: (pass: Statements) => Term | Term[],
): string {
  return declare(name, () => {
    const pass = new Statements();
    const terms = [withoutDoubles(() => body(pass))].flat().map((term) => pass.spell(term));
    const lines = [...pass.take(), `return ${type}(${terms.join(", ")});`];
    return `fn ${name}(${parameters.join(", ")}) -> ${type} {\n${lines.join("\n")}\n}`;
  });
}

/**
 * The `state` of a reduction is a struct, with the fields `s0`, `s1` and so on. `start` takes the items and their position.
 * `append` combines two states of which the first has the earlier items, and `merge` any two.
 */
export function reduceFunctions(kernel: ReduceKernel) {
  const { name, inputs, outputs } = kernel;
  const fields = outputs.map((dtype, i) => `s${i}: ${typeOf(dtype)}`);
  const state = declare(`State_${name}`, () => `struct State_${name} { ${fields.join(", ")} }`);
  const combining = (verb: string, inOrder: boolean) =>
    define(`${verb}_${name}`, [`a: ${state}`, `b: ${state}`], state, (pass) => {
      const [a, b] = ["a", "b"].map((side) => outputs.map((dtype, i) => pass.item(dtype, `${side}.s${i}`)));
      return kernel.combine(a, b, inOrder);
    });
  const start = define(`start_${name}`, [...parametersOf(inputs), "position: u32"], state, (pass) =>
    kernel.start(
      inputs.map((dtype, i) => pass.item(dtype, `x${i}`)),
      pass.input("int32", "position"),
    ),
  );
  return { state, start, append: combining("append", true), merge: combining("merge", false) };
}

/** `start` makes a total of an item, `append` combines two, and `finish`, if there is one, makes a result of a total. */
export function scanFunctions(kernel: ScanKernel) {
  const { name, inputs, outputs, finish } = kernel;
  const carrier = outputs[outputs.length - 1];
  const from = (
    verb: string,
    dtypes: NumericDType[],
    result: NumericDType,
    body: (...terms: Term[]) => Term,
  ) =>
    define(`${verb}_scan_${name}`, parametersOf(dtypes), typeOf(result), (pass) =>
      body(...dtypes.map((dtype, i) => pass.item(dtype, `x${i}`))),
    );
  return {
    start: from("start", [inputs[0]], carrier, kernel.start),
    append: from("append", [carrier, carrier], carrier, kernel.combine),
    finish: finish && from("finish", [carrier], outputs[0], finish),
  };
}
