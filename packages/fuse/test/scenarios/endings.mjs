// Ends a thread or the process in the middle of asynchronous jobs, in the way that the argument names.
import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { evaluateAsync } from "@ndkit/fuse";
import * as nd from "@ndkit/ndarray";

function startProducts(count) {
  const x = nd.eye(600, { dtype: "float32" });
  return evaluateAsync(() =>
    Array.from({ length: count })
      .reduce((y) => y.matmul(x), x)
      .sum(),
  );
}

const endings = {
  exit: () => process.exit(7),
  throw() {
    throw new Error("uncaught on purpose");
  },
  terminate: () => parentPort.postMessage("working"),
};

if (!isMainThread || process.argv[2] in endings) {
  // All of it would take minutes.
  startProducts(20_000);
  setTimeout(endings[workerData ?? process.argv[2]], 30);
} else if (process.argv[2] === "workers") {
  const codes = [];
  for (const ending of ["terminate", "exit", "throw", "terminate"]) {
    const worker = new Worker(new URL(import.meta.url), { workerData: ending });
    worker.on("error", () => {});
    once(worker, "message").then(
      () => worker.terminate(),
      () => {},
    );
    codes.push(await new Promise((resolve) => worker.on("exit", resolve)));
  }
  console.log(JSON.stringify({ codes, total: (await startProducts(2)).item() }));
} else {
  // Nothing but the work keeps the process alive, and nothing does after it.
  startProducts(5).then((total) => console.log(JSON.stringify(total.item())));
}
