import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dtypeInfo } from "@ndkit/primitives";
import { onTestFinished } from "vitest";
import { emitC } from "../src/c/index.ts";

// Emitted C has a meaning only with the addon's header and flags. That package lies above this one, and cannot be a
// dependency of it, so its files are found by their place in the workspace.
const fromNative = (path) => import(new URL(`../../native/${path}`, import.meta.url).href);
const { cc, commonFlags, compilerVersion, isaFlags } = await fromNative("scripts/toolchain.ts");
const { loadAddon } = await fromNative("src/addon.ts");
const { lacksAddon } = await fromNative("test/support.ts");

export const lacksToolchain = lacksAddon || (compilerVersion() === undefined && process.env.CI !== "true");

/** The instruction sets that this processor has. */
export const isas = lacksToolchain ? ["any instruction set"] : loadAddon().isas();

/** Compiles map kernels for one instruction set, and gives the output of each run of each, and whether it failed. */
export async function runInC(isa, trials) {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-kernels-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const sources = emitC(new Map([["random", trials.map(({ kernel }) => kernel)]])).map(({ name, text }) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
  const program = join(folder, "driver");
  const flags = [...commonFlags, ...isaFlags[process.arch][isa], `-DISA=${isa}`, "-w"];
  await cc([...flags, ...sources, join(import.meta.dirname, "driver.c"), "-o", program, "-lm"]);

  const parts = trials.flatMap(({ runs }, number) =>
    runs.flatMap(({ length, first, arrays }) => [
      Int32Array.of(number, length, first),
      ...arrays.flatMap((array) => [Int32Array.of(array.length), array]),
    ]),
  );
  const input = Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer)));
  const reply = new Uint8Array(execFileSync(program, { input, maxBuffer: 2 ** 26 }));
  let at = 0;
  const take = (Typed, length) => {
    const { buffer } = reply.slice(at, at + length * Typed.BYTES_PER_ELEMENT);
    at += buffer.byteLength;
    return new Typed(buffer);
  };
  return trials.map(({ kernel, runs }) =>
    runs.map(({ length }) => ({
      output: take(dtypeInfo[kernel.outputs[0]].storage, length),
      failed: take(Int32Array, 1)[0] !== 0,
    })),
  );
}
