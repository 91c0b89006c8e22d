// Emits the kernels as C, compiles them for each instruction set, and links the addon.
// Objects are named after a hash of all that goes into them, so only what has changed is compiled again.
// `--target NAME` builds for that folder of /binaries, with the compiler that CC names, and fails if it cannot.
// `--sysroot FOLDER` links against the glibc there.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { emitC, emitFftC, emitSnippets, kernelFamilies, limits } from "@ndkit/kernels/c";
import { MAX_AXES } from "@ndkit/shape";
import { hostTarget } from "../src/binary.ts";
import { emitImports } from "./node-api-imports.ts";
import { denseSources, translateProcedures } from "./procedures/index.ts";
import {
  buildFolder,
  cc,
  commonFlags,
  compilerVersion,
  isaFlags,
  linkFlags,
  sourceFolder,
} from "./toolchain.ts";

interface Unit {
  readonly source: string;
  readonly flags: string[];
}

const CONSTANTS = "constants.h";

const { values: options } = parseArgs({
  options: { target: { type: "string" }, sysroot: { type: "string" } },
});
const target = options.target ?? hostTarget();
const [platform, arch] = target.split("-");
const objectFolder = join(buildFolder, target === hostTarget() ? arch : target);
const binary = join(buildFolder, `../../../binaries/${target}/ndkit.node`);
const nodeApi = createRequire(import.meta.url)("node-api-headers");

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
  const flags = [
    "-Wall",
    "-Wextra",
    "-Wno-missing-field-initializers",
    "-DNAPI_VERSION=8",
    ...(platform === "win32" ? ["-DNAPI_EXTERN=__declspec(dllimport)"] : []),
    `-I${nodeApi.include_dir}`,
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

function importUnits(): Unit[] {
  if (platform !== "win32") return [];
  const source = join(buildFolder, "node-api-imports.c");
  writeFileSync(source, emitImports(Object.values<string[]>(nodeApi.symbols.v8).flat()));
  return [{ source, flags: [] }];
}

/** A half-written output must never be taken for a finished one. */
async function produce(output: string, args: string[]): Promise<void> {
  // zig goes by the extension, and leaves an import library beside what it links.
  const partial = join(objectFolder, `partial-${basename(output)}`);
  process.stderr.write(await cc([...args, "-o", partial], platform));
  renameSync(partial, output);
}

async function build(version: string, isas: Record<string, string[]>): Promise<void> {
  mkdirSync(objectFolder, { recursive: true });
  writeConstants();
  const units = [
    ...emittedUnits(isas),
    ...procedureUnits(isas),
    ...snippetUnits(),
    ...importUnits(),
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
  // Windows allows a command only 32,767 characters.
  const list = join(objectFolder, "objects.txt");
  writeFileSync(list, objects.map((object) => JSON.stringify(object)).join("\n"));
  await produce(binary, [`@${list}`, ...linkFlags(platform, options.sysroot)]);
  for (const name of readdirSync(objectFolder)) {
    if (!objects.includes(join(objectFolder, name))) rmSync(join(objectFolder, name));
  }
}

const version = compilerVersion(platform);
const isas = existsSync(dirname(binary)) ? isaFlags[arch] : undefined;
if (version !== undefined && isas !== undefined) {
  await build(version, isas);
} else if (options.target !== undefined) {
  throw new Error(`cannot build for ${target}: it takes a package in /binaries, and a C compiler in CC`);
} else {
  // A binary from older sources would no longer match the kernels.
  rmSync(binary, { force: true });
  console.log("There is no C compiler for the addon here, so ndkit will use WebAssembly.");
}
