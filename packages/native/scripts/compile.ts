// Emits the kernels as C, compiles them for each instruction set, and links the addon.
// Objects are named after a hash of all that goes into them, so only what has changed is compiled again.
// `--arch arm64` builds for that processor, with the compiler that CC names, and fails if it cannot.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { emitC, emitFftC, emitSnippets, kernelFamilies, limits } from "@ndkit/kernels/c";
import { MAX_AXES } from "@ndkit/shape";
import { denseSources, translateProcedures } from "./procedures/index.ts";
import {
  buildFolder,
  cc,
  commonFlags,
  compilerVersion,
  isaFlags,
  sourceFolder,
  systemFlags,
} from "./toolchain.ts";

interface Unit {
  readonly source: string;
  readonly flags: string[];
}

const CONSTANTS = "constants.h";

const { values: options } = parseArgs({ options: { arch: { type: "string" } } });
const arch = options.arch ?? process.arch;
const objectFolder = join(buildFolder, arch);
const binary = join(buildFolder, `../prebuilds/${process.platform}-${arch}/ndkit.node`);

const sources = (extension: string) =>
  readdirSync(sourceFolder)
    .filter((name) => name.endsWith(extension))
    .map((name) => join(sourceFolder, name));

const hash = (...parts: string[]) => createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 16);

/** The text of a file, and of each of our headers that it includes. */
function withHeaders(path: string): string[] {
  const text = readFileSync(path, "utf8");
  const included = [...text.matchAll(/^#include "(.+)"/gm)].map(([, name]) =>
    join(name === CONSTANTS ? buildFolder : sourceFolder, name),
  );
  return [text, ...included.flatMap(withHeaders)];
}

function writeConstants(): void {
  const lines = Object.entries({ ...limits, MAX_AXES }).map(([name, value]) => `  ${name} = ${value},`);
  writeFileSync(join(buildFolder, CONSTANTS), `#pragma once\nenum {\n${lines.join("\n")}\n};\n`);
}

function handWrittenUnits(isas: Record<string, string[]>): Unit[] {
  const { include_dir: nodeHeaders } = createRequire(import.meta.url)("node-api-headers");
  const flags = [
    "-Wall",
    "-Wextra",
    "-Wno-missing-field-initializers",
    "-DNAPI_VERSION=8",
    `-I${nodeHeaders}`,
  ];
  const forEachSort = Object.entries(isas).flatMap(([isa, own]) =>
    [32, 64].map((bits) => [`-DISA=${isa}`, `-DKEY_BITS=${bits}`, ...own]),
  );
  return sources(".c").flatMap((source) => {
    const variants = basename(source) === "sort-steps.c" ? forEachSort : [[]];
    return variants.map((variant) => ({ source, flags: [...flags, ...variant] }));
  });
}

function emittedUnits(isas: Record<string, string[]>): Unit[] {
  return [...emitC(), emitFftC()].flatMap(({ name, text, contracts }) => {
    const source = join(buildFolder, name);
    writeFileSync(source, text);
    const contraction = contracts ? ["-ffp-contract=fast"] : [];
    return Object.entries(isas).map(([isa, flags]) => ({
      source,
      flags: [`-DISA=${isa}`, ...flags, ...contraction],
    }));
  });
}

/** The translation chooses which loops have vectors, and the others would only grow. */
function procedureUnits(isas: Record<string, string[]>): Unit[] {
  const source = join(buildFolder, "dense.c");
  writeFileSync(source, translateProcedures(denseSources()));
  return Object.entries(isas).map(([isa, flags]) => ({
    source,
    flags: [`-DISA=${isa}`, ...flags, "-O2", "-fno-tree-vectorize", "-Wall", "-Wextra"],
  }));
}

/** The tables from which loops are compiled at run time. */
function snippetUnits(): Unit[] {
  if (arch !== "x64") return [];
  const source = join(buildFolder, "snippets.c");
  writeFileSync(source, emitSnippets([...kernelFamilies().values()].flat()));
  return [{ source, flags: [] }];
}

/** A half-written output must never be taken for a finished one. */
async function produce(output: string, args: string[]): Promise<void> {
  process.stderr.write(await cc([...args, "-o", `${output}.partial`]));
  renameSync(`${output}.partial`, output);
}

async function build(version: string, isas: Record<string, string[]>): Promise<void> {
  mkdirSync(objectFolder, { recursive: true });
  writeConstants();
  const units = [
    ...emittedUnits(isas),
    ...procedureUnits(isas),
    ...snippetUnits(),
    ...handWrittenUnits(isas),
  ].map(({ source, flags }) => {
    const args = [...commonFlags, ...flags, "-c", source];
    // Paths are left out, so that moving the checkout keeps its objects.
    const settings = [...commonFlags, ...flags].filter((flag) => !flag.startsWith("-I"));
    const key = hash(version, ...settings, ...withHeaders(source));
    return { args, object: join(objectFolder, `${basename(source, ".c")}-${key}.o`) };
  });

  const missing = units.filter(({ object }) => !existsSync(object));
  const compileMissing = async () => {
    for (let unit = missing.shift(); unit; unit = missing.shift()) await produce(unit.object, unit.args);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, compileMissing));

  const objects = units.map(({ object }) => object);
  const nodeSymbols = process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [];
  mkdirSync(dirname(binary), { recursive: true });
  await produce(binary, ["-shared", ...systemFlags, ...nodeSymbols, ...objects, "-pthread", "-lm", "-ldl"]);
  for (const name of readdirSync(objectFolder)) {
    if (!objects.includes(join(objectFolder, name))) rmSync(join(objectFolder, name));
  }
}

const version = compilerVersion();
const isas = isaFlags[arch];
if (version !== undefined && isas !== undefined && process.platform !== "win32") {
  await build(version, isas);
} else if (options.arch !== undefined) {
  throw new Error(
    `cannot build for ${process.platform}-${arch}: it takes x64 or arm64, and a C compiler in CC`,
  );
} else {
  // A binary from older sources would no longer match the kernels.
  rmSync(binary, { force: true });
  console.log("There is no C compiler for the addon here, so ndkit will use WebAssembly.");
}
