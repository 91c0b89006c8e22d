// Finds this platform's binary. Each is a package of its own, whose export is the binary's path.
import modules from "node:module";

/** An executable names its dynamic loader just after its headers. `process.report` would take milliseconds. */
function isOnMusl(): boolean {
  const { closeSync, openSync, readSync } = process.getBuiltinModule("node:fs");
  const head = Buffer.alloc(4096);
  try {
    const file = openSync(process.execPath, "r");
    readSync(file, head);
    closeSync(file);
  } catch {
    // A sandbox may forbid reading it, and glibc is the likelier.
  }
  return head.includes("/ld-musl-");
}

/** Such as `linux-x64-gnu`, `linux-arm64-musl` or `win32-x64`. */
export function hostTarget(): string {
  const { platform, arch } = process;
  return platform === "linux" ? `linux-${arch}-${isOnMusl() ? "musl" : "gnu"}` : `${platform}-${arch}`;
}

/**
 * File tracers follow these calls, since the names are spelt out. Bundlers leave them alone, as webpack would not if
 * `createRequire` were imported by name, and so the package is looked up from wherever the bundle runs.
 */
function pathFor(target: string): string | undefined {
  try {
    // esbuild leaves `import.meta` empty in a CommonJS bundle.
    const require = modules.createRequire(import.meta.filename ?? __filename);
    if (target === "darwin-arm64") return require("@ndkit/native-darwin-arm64");
    if (target === "darwin-x64") return require("@ndkit/native-darwin-x64");
    if (target === "linux-arm64-gnu") return require("@ndkit/native-linux-arm64-gnu");
    if (target === "linux-arm64-musl") return require("@ndkit/native-linux-arm64-musl");
    if (target === "linux-x64-gnu") return require("@ndkit/native-linux-x64-gnu");
    if (target === "linux-x64-musl") return require("@ndkit/native-linux-x64-musl");
    if (target === "win32-x64") return require("@ndkit/native-win32-x64");
  } catch (cause) {
    throw new Error(`the package @ndkit/native-${target} is not installed, or cannot be read`, { cause });
  }
  return undefined;
}

/** @throws if there is none, saying why. */
export function findBinary(): string {
  const target = hostTarget();
  const path = pathFor(target);
  if (path === undefined) throw new Error(`ndkit has no binary for ${target}`);
  if (process.getBuiltinModule("node:fs").existsSync(path)) return path;
  throw new Error(`@ndkit/native-${target} has no binary at ${path}: it was not built, or not copied`);
}
