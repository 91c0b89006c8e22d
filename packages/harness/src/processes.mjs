// For scenarios about how a thread or a process ends. Plain JavaScript, since they also run on older Nodes.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";

/** It lasts as long as the process. */
export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "ndkit-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  return folder;
}

const calling = (module, name, args) =>
  `import(${JSON.stringify(module)}).then((module) => module.${name}(...${JSON.stringify(args)}))`;

/** Runs one of a module's exported functions in a worker, which has the modules that this process preloaded. */
export function inWorker(module, name, ...args) {
  const preload =
    process.execArgv[0] === "--import" ? `import(${JSON.stringify(process.execArgv[1])})` : "null";
  const source = `Promise.resolve(${preload}).then(() => ${calling(module, name, args)})`;
  return new Worker(source, { eval: true, execArgv: [] });
}

/** Runs it in a process of its own, on this Node, and gives how that ended. One that hangs ends in SIGKILL. */
export function inProcess(module, name, ...args) {
  const command = ["--no-warnings", "-e", calling(module, name, args)];
  const options = { encoding: "utf8", timeout: 30_000, killSignal: "SIGKILL" };
  const { status, signal, stdout } = spawnSync(process.execPath, command, options);
  return { ending: signal ?? status, stdout };
}
