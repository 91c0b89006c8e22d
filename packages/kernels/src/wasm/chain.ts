// Any number of maps as one loop in WebAssembly. Each is traced on the results of those before it, so that it computes
// just what it would alone.
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { traceItem } from "../language/loop.ts";
import { usualPath } from "../language/rare.ts";
import type { MapKernel } from "../language/templates.ts";
import { partsOf, type Term } from "../language/term.ts";
import type { Value } from "../language/value.ts";
import { access, type Code, type FunctionBuilder, int, plus } from "./encoding.ts";
import * as op from "./instructions.ts";
import { type Addresses, type Nest, NestBuilder } from "./nest.ts";
import { profileOf } from "./profile.ts";

/** A map that fails fills the 16 bytes at this address with int32 ones. */
export const WASM_FAILURE_ADDRESS = 0;

/** Its values are numbered: the inputs, and then the result of each link. An input is a table if a link takes it as one. */
export interface Chain {
  readonly template: "chain";
  readonly inputs: readonly NumericDType[];
  readonly outputs: readonly NumericDType[];
  readonly links: readonly { readonly kernel: MapKernel; readonly values: readonly number[] }[];
  /** The value that each output gets. */
  readonly stored: readonly number[];
}

const isByte = (dtype: NumericDType) => dtypeInfo[dtype].itemSize === 1;

/** The items that a chain takes at once. */
export function passOf({ inputs, links }: Chain): number {
  return inputs.every(isByte) && links.every(({ kernel }) => profileOf(kernel).worksOnBytes) ? 16 : 4;
}

export function buildChain(chain: Chain, nest: Nest): FunctionBuilder {
  const { inputs, outputs, links, stored } = chain;
  const code = new NestBuilder([...inputs, ...outputs], nest, passOf(chain) === 16);
  // Spare lanes hold anything, and must not fail.
  const isInside = links.some(({ kernel }) => kernel.canFail)
    ? code.countFrom(int(0)).less(code.splat(code.count))
    : undefined;
  if (isInside) code.compute(isInside);

  const emitLink = (
    { kernel, values }: Chain["links"][number],
    termOf: (value: number) => Term,
    index: Code,
  ) => {
    const items = values.slice(0, values.length - (kernel.tables ?? 0)).map(termOf);
    const trace = () =>
      traceItem(kernel, {
        item: (input) => items[input],
        tableLength: (input) => code.splat(code.stride(values[input], 0)),
        index: () => code.countFrom(plus(code.first, index)),
      });
    code.tables = kernel.tables ? values.map((value) => code.address(value)) : [];
    // A rare branch must not be the first to compute an item.
    for (const part of items.flatMap(partsOf)) code.compute(part);
    const { result: usual, isRare } = usualPath(trace);
    let [result, fails] = [usual.result, usual.fails as Term];
    if (isRare !== undefined) {
      const outcome = code.carry([result, fails]);
      code.ifAny(isRare, () => {
        const full = trace();
        outcome.write([full.result, full.fails]);
      });
      [result, fails] = outcome.read();
    }
    for (const part of partsOf(result)) code.compute(part);
    if (kernel.canFail) {
      const report = access(op.store, 0, int(WASM_FAILURE_ADDRESS), code.constant("i32", 1));
      code.ifAny((fails as Value).and(isInside as Value), () => code.emit(report));
    }
    return result;
  };

  const emitPass = (row: Addresses, uniforms: readonly (Term | undefined)[], index: Code) => {
    const terms = [...uniforms];
    // Each input is read as late as it can be, and each output written as early, to spare registers.
    const termOf = (value: number) => {
      terms[value] ??= code.load(value, code.along(value, row, index));
      return terms[value];
    };
    const store = (value: number) => {
      for (const [output, wanted] of stored.entries()) {
        if (wanted !== value) continue;
        const operand = inputs.length + output;
        const address = code.along(operand, row, index);
        // A copy keeps even a bool's byte as it is.
        if (value < inputs.length)
          code.writeBytes(operand, address, code.readBytes(value, code.along(value, row, index)));
        else code.store(operand, address, terms[value] as Term);
      }
    };
    for (const input of inputs.keys()) store(input);
    for (const link of links) store(terms.push(emitLink(link, termOf, index)) - 1);
  };

  code.eachRow(nest.depth - 1, (row) => {
    const uniforms = inputs.map((_, input) =>
      nest.spacings[input] === "uniform" ? code.load(input, row[input]) : undefined,
    );
    code.overlappingLoop(code.count, code.width, (index) => emitPass(row, uniforms, index));
  });
  return code;
}
