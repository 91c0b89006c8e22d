// ndkit's own addon, which makes safe what koffi cannot. Pointers work without it, with the limits that the manual lists.
import type * as Native from "@ndkit/native/ffi";

export type Addon = Native.PointerAddon & Pick<typeof Native, "FRAME" | "RANGE">;

function load(): Addon | undefined {
  try {
    const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
    const { loadPointerAddon, FRAME, RANGE }: typeof Native = require("@ndkit/native/ffi");
    const loaded = loadPointerAddon();
    return loaded && Object.assign(loaded, { FRAME, RANGE });
  } catch {
    // The package is optional, and has binaries for only some platforms.
    return undefined;
  }
}

let found: { addon: Addon | undefined } | undefined;

export function addon(): Addon | undefined {
  found ??= { addon: load() };
  return found.addon;
}
