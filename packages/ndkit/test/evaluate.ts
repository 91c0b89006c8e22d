import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs a module that has `nd` in a process of its own, and gives what it prints. */
export async function evaluate(source, env, { node = process.execPath, flags = [] } = {}) {
  const args = [...flags, "--input-type=module", "-e", `import * as nd from "ndkit";\n${source}`];
  const options = { cwd: import.meta.dirname, env: { ...process.env, ...env }, timeout: 100_000 };
  return (await promisify(execFile)(node, args, options)).stdout.trim();
}
