// How the C compiler is called.
import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const sourceFolder = fileURLToPath(new URL("../c", import.meta.url));
export const buildFolder = fileURLToPath(new URL("../build", import.meta.url));

const [compiler, ...compilerFlags] = (process.env.CC?.trim() || "cc").split(/\s+/);

/** For each processor family, the flags of each instruction set. `c/cpu.c` checks for the same features. */
export const isaFlags: Partial<Record<string, Record<string, string[]>>> = {
  x64: {
    avx512: [
      "-mavx512f",
      "-mavx512vl",
      "-mavx512bw",
      "-mavx512dq",
      "-mfma",
      "-mf16c",
      "-mprefer-vector-width=512",
    ],
    avx2: ["-mavx2", "-mfma", "-mf16c"],
    sse2: [],
  },
  arm64: { neon: [] },
};

/** For the compiler and the linker. Without it, a binary would need the macOS that built it. */
export const systemFlags = process.platform === "darwin" ? ["-mmacosx-version-min=12.0"] : [];

// Nothing here may change a result: no fast-math, and no fusing except where a kernel asks for it.
export const commonFlags = [
  "-std=gnu11",
  "-O3",
  "-fPIC",
  "-fvisibility=hidden",
  "-fwrapv",
  "-fno-math-errno",
  "-fno-trapping-math",
  "-ffp-contract=off",
  ...systemFlags,
  `-I${sourceFolder}`,
  `-I${buildFolder}`,
];

/** What identifies the compiler, or undefined if there is none that works. */
export function compilerVersion(): string | undefined {
  const { status, stdout } = spawnSync(compiler, [...compilerFlags, "--version"], { encoding: "utf8" });
  return status === 0 ? `${compilerFlags.join(" ")}\n${stdout}` : undefined;
}

/** Runs the compiler, and returns what it had to say. */
export async function cc(args: string[]): Promise<string> {
  const { stderr } = await promisify(execFile)(compiler, [...compilerFlags, ...args], { maxBuffer: 2 ** 26 });
  return stderr;
}
