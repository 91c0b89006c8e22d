// What a bundle for a browser gets in place of index.ts.
import type * as Native from "./index.ts";

export const loadAddon: typeof Native.loadAddon = () => {
  throw new Error("this runtime cannot load native addons");
};

export const usableCores: typeof Native.usableCores = () => 1;
