// Settings and peak memory belong to a whole process, so their tests run in processes of their own.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { loadAddon } from "@ndkit/native";

function addonLoads() {
  try {
    return loadAddon() !== undefined;
  } catch {
    return false;
  }
}

/** Without a compiler, the native tests are skipped. Under CI they run, and fail. */
export const lacksAddon = process.env.CI !== "true" && !addonLoads();

const withoutSettings = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("NDKIT_")),
);

/** Runs Node, or the one that TEST_NODE names, and returns the JSON that it prints. */
export async function runNode(args, { env = {}, cwd = import.meta.dirname } = {}) {
  const options = { cwd, env: { ...withoutSettings, ...env }, timeout: 110_000 };
  const { stdout } = await promisify(execFile)(process.env.TEST_NODE ?? process.execPath, args, options);
  return JSON.parse(stdout);
}

export function runScenario(name, { flags = [], args = [], env = {} } = {}) {
  const script = fileURLToPath(new URL(`scenarios/${name}.mjs`, import.meta.url));
  return runNode([...flags, script, ...args.map(String)], { env });
}
