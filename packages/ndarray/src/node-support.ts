import type * as Native from "@ndkit/native";

/**
 * All that only Node can run lives in `@ndkit/native`. Bundlers do not follow this, so browsers never get it.
 *
 * @throws if this is not Node, or that optional package is not installed.
 */
export function requireNative(): typeof Native {
  const modules = globalThis.process?.getBuiltinModule?.("node:module");
  if (modules === undefined) throw new Error("this runtime cannot load native addons");
  return modules.createRequire(import.meta.url)("@ndkit/native");
}
