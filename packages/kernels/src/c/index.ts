// The C emitter, which runs when the addon is built. What it writes is compiled once for each
// instruction set, against the addon's kernel.h.
import { dtypeInfo, isInexact, realDType } from "@ndkit/primitives";
import { mapFamilies } from "../catalogue/maps.ts";
import { productFamilies } from "../catalogue/products.ts";
import { reductionFamilies } from "../catalogue/reductions.ts";
import type { GemmKernel, Kernel, ThinKernel, TileKernel } from "../language/templates.ts";
import type { EmittedLoop } from "./loops.ts";
import { emitMap } from "./map.ts";
import { emitPatches } from "./patches.ts";
import { emitProduct, emitTiny } from "./product.ts";
import { emitQuantized } from "./quantized.ts";
import { emitReduce } from "./reduce.ts";
import { emitScan } from "./scan.ts";
import { emitThin } from "./thin.ts";

export { emitFftC } from "../fft/c.ts";
export { limits } from "../limits.ts";
export { emitSnippets, namesWithSnippets } from "../x64/index.ts";
export { HOT_LOOP } from "./loops.ts";

export interface SourceFile {
  readonly name: string;
  readonly text: string;
  /** Whether the compiler may fuse `a * b + c`. Vector types have no other way to ask for it. */
  readonly contracts: boolean;
}

const VECTOR_TEMPLATES: (Kernel["template"] | undefined)[] = ["product", "thin", "quantized"];

function emitLoop(kernel: TileKernel): EmittedLoop {
  if (kernel.template === "map") return emitMap(kernel);
  return kernel.template === "reduce" ? emitReduce(kernel) : emitScan(kernel);
}

/** A product's source, and the members of kernel.h's `Kernel` that it has besides `product`. */
function emitForms(kernel: GemmKernel | ThinKernel): { source: string; forms: string[] } {
  if (kernel.template === "thin") return { source: emitThin(kernel), forms: [] };
  if (kernel.inputs[0] !== kernel.type) return { source: emitProduct(kernel), forms: [] };
  const source = emitProduct(kernel) + emitTiny(kernel);
  if (!isInexact(kernel.type)) return { source, forms: ["by_tiny"] };
  return { source: source + emitPatches(kernel), forms: ["by_tiny", "patches", "patch_dots"] };
}

function emitKernel(kernel: Kernel): { source: string; declaration: string; entry: string } {
  const { name, template, inputs, outputs } = kernel;
  const dtypes = [...inputs, ...outputs];
  const sizes = dtypes.map((dtype) => dtypeInfo[dtype].itemSize).join(", ");
  const alignments = dtypes.map((dtype) => dtypeInfo[realDType(dtype)].itemSize).join(", ");
  const fields = `"${name}", ${template.toUpperCase()}, ${inputs.length}, ${outputs.length}, {${sizes}}, {${alignments}}`;
  if (kernel.template === "quantized") {
    return {
      source: emitQuantized(kernel),
      declaration: `extern const Blocks FOR_ISA(${name});`,
      entry: `{${fields}, .blocks = &FOR_ISA(${name})},`,
    };
  }
  if (kernel.template === "product" || kernel.template === "thin") {
    const { source, forms } = emitForms(kernel);
    const functions = [name, ...forms.map((form) => `${name}_${form}`)].map((own) => `FOR_ISA(${own})`);
    const members = ["product", ...forms].map((member, i) => `.${member} = ${functions[i]}`);
    return {
      source,
      declaration: `ProductFunction ${functions.join(", ")};`,
      entry: `{${fields}, ${members.join(", ")}, .needs_bfloat16 = ${+(inputs[1] === "bfloat16")}},`,
    };
  }
  const { source, cost } = emitLoop(kernel);
  const tables = kernel.template === "map" ? (kernel.tables ?? 0) : 0;
  return {
    source,
    declaration: `LoopFunction FOR_ISA(${name});`,
    entry: `{${fields}, .tables = ${tables}, .cost = ${cost}, .loop = FOR_ISA(${name})},`,
  };
}

/** All of ndkit's kernels. The addon numbers them in this order. */
export function kernelFamilies(): Map<string, Kernel[]> {
  return new Map([...mapFamilies(), ...productFamilies(), ...reductionFamilies()]);
}

/** A file for each family of kernels, and one with the table of them all. By default they are all of ndkit's. */
export function emitC(families = kernelFamilies()): SourceFile[] {
  const file = (name: string, parts: string[], template?: Kernel["template"]) => ({
    name: `${name}.c`,
    text: `#include "${VECTOR_TEMPLATES.includes(template) ? "vectors" : "kernel"}.h"\n\n${parts.join("\n")}\n`,
    contracts: template === "product" || template === "thin",
  });
  const files: SourceFile[] = [];
  const declarations: string[] = [];
  const entries: string[] = [];
  for (const [family, kernels] of families) {
    const emitted = kernels.map(emitKernel);
    const sources = emitted.map(({ source }) => `${source}\n`);
    files.push(file(family, sources, kernels[0].template));
    declarations.push(...emitted.map(({ declaration }) => declaration));
    entries.push(...emitted.map(({ entry }) => `  ${entry}`));
  }
  const table = [
    "static const Kernel kernels[] = {",
    ...entries,
    "};",
    `const KernelSet FOR_ISA(kernel_set) = {kernels, ${entries.length}, TILE_ROWS, TILE_VECTORS, TILE_VECTORS * VECTOR_BYTES};`,
  ];
  return [...files, file("kernel-set", [...declarations, ...table])];
}
