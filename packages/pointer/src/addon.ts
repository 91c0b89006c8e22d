// ndkit's own addon, which makes safe what koffi cannot. Pointers work without it, with the limits that the manual lists.
import { FRAME, loadPointerAddon, type PointerAddon, RANGE } from "@ndkit/native/ffi";

export type Addon = PointerAddon & { FRAME: typeof FRAME; RANGE: typeof RANGE };

function load(): Addon | undefined {
  try {
    const loaded = loadPointerAddon();
    return loaded && Object.assign(loaded, { FRAME, RANGE });
  } catch {
    // The binaries are optional, and only some platforms have one.
    return undefined;
  }
}

let found: { addon: Addon | undefined } | undefined;

export function addon(): Addon | undefined {
  found ??= { addon: load() };
  return found.addon;
}
