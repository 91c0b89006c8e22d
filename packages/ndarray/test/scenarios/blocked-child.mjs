// A worker does its first large ops while its own child is stuck in a system call, from which only the worker frees it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { ones } from "@ndkit/ndarray";

/** If the worker does wait, the child gives up after this many seconds. */
const PATIENCE = "60";

const start = (data) => new Worker(import.meta.filename, { workerData: data });

if (isMainThread) {
  if (process.argv[2] === "retitled") process.title = "server";
  start({ role: "worker" });
} else if (workerData.role === "worker") {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
  const pipe = join(folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  const outcome = once(start({ role: "child", pipe }), "message");
  // This opens once the child's command has opened the other end, and so once the child is blocked.
  const end = await open(pipe, "w");
  for (let i = 0; i < 30; i++) ones(1_000_000).add(i);
  await end.close();
  writeFileSync(1, JSON.stringify((await outcome)[0]));
  rmSync(folder, { recursive: true });
} else {
  try {
    execFileSync("timeout", [PATIENCE, "cat", workerData.pipe]);
    parentPort.postMessage("released");
  } catch {
    parentPort.postMessage("gave up");
  }
}
