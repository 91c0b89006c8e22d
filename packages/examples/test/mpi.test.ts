import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { isCI } from "@ndkit/harness";
import { expect, test } from "vitest";

const MPIEXEC = "mpiexec.hydra";
const script = fileURLToPath(new URL("../src/mnist-mpi.ts", import.meta.url));
const lacksMpich = !isCI && spawnSync(MPIEXEC, ["--version"]).status !== 0;

test.skipIf(lacksMpich)("two ranks end with identical weights, and reach 98.5% (needs MPICH)", () => {
  // Both stay on this machine, and talk through shared memory.
  const local = ["-launcher", "fork", "-localhost", "127.0.0.1", "-hosts", "127.0.0.1"];
  const { status, stdout, stderr, error } = spawnSync(
    MPIEXEC,
    [...local, "-n", "2", process.execPath, script],
    {
      encoding: "utf8",
      env: { ...process.env, UCX_TLS: "sm,self" },
      timeout: 280_000,
    },
  );
  expect(status, `${error ?? stderr}`).toBe(0);

  const lines = stdout.matchAll(
    /rank (\d) of 2: 30000 images, weights (\w{16}), held-out accuracy ([\d.]+)%/g,
  );
  const ranks = Array.from(lines, ([, rank, weights, accuracy]) => ({ rank, weights, accuracy }));
  expect(ranks.map(({ rank }) => rank).sort()).toEqual(["0", "1"]);
  expect(ranks[0].weights).toBe(ranks[1].weights);
  expect(Number(ranks[0].accuracy)).toBeGreaterThanOrEqual(98.5);
});
