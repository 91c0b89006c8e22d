// How the C compiler is called.
import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const sourceFolder = fileURLToPath(new URL("../c", import.meta.url));
export const buildFolder = fileURLToPath(new URL("../build", import.meta.url));

/** GCC misaligns vectors on Windows' stack. zig turns 512-bit registers off unless it is told otherwise. */
const FOR_WINDOWS = "zig cc -target x86_64-windows-gnu -g0 -mevex512";

function compilerFor(platform: string): string[] {
  return (process.env.CC?.trim() || (platform === "win32" ? FOR_WINDOWS : "cc")).split(/\s+/);
}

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
const systemFlags = process.platform === "darwin" ? ["-mmacosx-version-min=12.0"] : [];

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

/** `sysroot` holds an older glibc, which is then all that the binary needs. The objects stay the same. */
export function linkFlags(platform: string, sysroot?: string): string[] {
  if (platform === "win32") return ["-shared", "-s", "-pthread"];
  const nodeSymbols = platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [];
  const libraries = sysroot
    ? [`--sysroot=${sysroot}`, `-B${sysroot}/usr/lib64`, `-L${sysroot}/lib64`, `-L${sysroot}/usr/lib64`]
    : [];
  return ["-shared", ...systemFlags, ...nodeSymbols, ...libraries, "-pthread", "-lm", "-ldl"];
}

/** What identifies the compiler, or undefined if there is none that works. */
export function compilerVersion(platform: string = process.platform): string | undefined {
  const [compiler, ...compilerFlags] = compilerFor(platform);
  const { status, stdout } = spawnSync(compiler, [...compilerFlags, "--version"], { encoding: "utf8" });
  return status === 0 ? `${compilerFlags.join(" ")}\n${stdout}` : undefined;
}

/** Runs the compiler, and returns what it had to say. */
export async function cc(args: string[], platform: string = process.platform): Promise<string> {
  const [compiler, ...compilerFlags] = compilerFor(platform);
  const { stderr } = await promisify(execFile)(compiler, [...compilerFlags, ...args], { maxBuffer: 2 ** 26 });
  return stderr;
}
