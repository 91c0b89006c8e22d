// Writes the FFT's kernels as C, against the addon's fft.h.
import { fftKernels } from "./catalogue.ts";
import {
  Body,
  COUNTS,
  type Expression,
  type FftKernel,
  Int,
  int,
  type Operator,
  SPARE_OFFSET,
  type Statement,
} from "./language.ts";
import { MAX_RADIX } from "./passes.ts";

const double = (value: number) => (Object.is(value, -0) ? "-0.0" : value.toExponential());

const spellings: Record<Operator, (operands: string[], literals: readonly number[]) => string> = {
  variable: (_, [number]) => `v${number}`,
  integer: (_, [value]) => String(value),
  vectorBytes: () => "VECTOR_BYTES",
  plus: ([a, b]) => `(${a} + ${b})`,
  minus: ([a, b]) => `(${a} - ${b})`,
  times: ([a, b]) => `(${a} * ${b})`,
  least: ([a, b]) => `(${a} < ${b} ? ${a} : ${b})`,
  half: ([a]) => `(${a} >> 1)`,
  constant: (_, [real, imag]) => `repeat(${double(real)}, ${double(imag)})`,
  load: ([address]) => `(*(const Vector *)${address})`,
  loadPart: ([address]) => `load_part(${address})`,
  loadItem: ([address]) => `load_item(${address})`,
  add: ([a, b]) => `(${a} + ${b})`,
  subtract: ([a, b]) => `(${a} - ${b})`,
  multiply: ([a, b]) => `(${a} * ${b})`,
  mulAdd: ([a, b, c]) => `(${a} * ${b} + ${c})`,
  flip: ([a, b]) => `flip(${a}, ${b})`,
  swap: ([a]) => `swap(${a})`,
  reals: ([a, b]) => `reals(${a}, ${b})`,
};

function spell({ operator, operands, literals }: Expression): string {
  return spellings[operator](operands.map(spell), literals);
}

function linesOf(statement: Statement): string[] {
  if (statement.kind === "store")
    return [`*(Vector *)${spell(statement.address)} = ${spell(statement.value)};`];
  const name = spell(statement.variable);
  if (statement.kind === "loop") {
    const { from, limit, step, body } = statement;
    const head = `for (int64_t ${name} = ${spell(from)}; ${name} < ${spell(limit)}; ${name} += ${spell(step)}) {`;
    return [head, ...body.flatMap(linesOf).map((line) => `  ${line}`), "}"];
  }
  const type = statement.variable instanceof Int ? "int64_t " : "Vector ";
  return [`${statement.kind === "declare" ? type : ""}${name} = ${spell(statement.value)};`];
}

const declare = (parameters: Int[]) => parameters.map((one) => `int64_t ${spell(one)}`).join(", ");

function defineKernel(kernel: FftKernel): string {
  const body = new Body();
  const parameters = body.parameters(5 + COUNTS);
  const [tile, other, table, work, rowBytes, ...counts] = parameters;
  kernel.write(body, { tile, other, table, work, rowBytes, counts });
  const [rows, tableItems] = parameters;
  const bounds = kernel
    .bounds(counts, rows, tableItems)
    .map(([a, b]) => `${spell(int(a))} <= ${spell(int(b))}`);
  return [
    `static void run_${kernel.name}(${declare(parameters)}) {`,
    ...body.statements.flatMap(linesOf).map((line) => `  ${line}`),
    "}\n",
    `static int fits_${kernel.name}(${declare([rows, tableItems, ...counts])}) {`,
    `  return ${bounds.join(" && ")};`,
    "}\n",
  ].join("\n");
}

/** One file, to be compiled for each instruction set. */
export function emitFftC(): { name: string; text: string; contracts: boolean } {
  const kernels = fftKernels();
  const text = [
    '#include "fft.h"\n',
    `_Static_assert(${SPARE_OFFSET} + ${MAX_RADIX} * VECTOR_BYTES <= FFT_WORK_BYTES, "a butterfly must fit");\n`,
    ...kernels.map(defineKernel),
    "static const FftKernel kernels[] = {",
    ...kernels.map(({ name, moves }) => `  {run_${name}, fits_${name}, ${moves ? 1 : 0}},`),
    "};",
    `const FftKernelSet FOR_ISA(fft_kernels) = {kernels, ${kernels.length}};\n`,
  ];
  return { name: "fft-kernels.c", text: text.join("\n"), contracts: true };
}
