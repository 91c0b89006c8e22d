import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export { lacksAddon } from "@ndkit/harness";

/**
 * Runs a script of `scenarios/` in its own process, and returns the JSON that it prints. It rejects if the
 * process crashes or does not end. TEST_NODE names another Node to run it on.
 */
export async function runScenario(name, { launcher = [], flags = [] } = {}) {
  const script = fileURLToPath(new URL(`scenarios/${name}.mjs`, import.meta.url));
  const [command, ...args] = [...launcher, process.env.TEST_NODE ?? process.execPath, ...flags, script];
  const { stdout } = await promisify(execFile)(command, args, { timeout: 100_000 });
  return JSON.parse(stdout);
}
