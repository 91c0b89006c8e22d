import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cpuQuota } from "../src/cores.ts";
import { runScenario } from "./support.ts";

function fakeRoot(membership, groupFiles) {
  const root = mkdtempSync(join(tmpdir(), "ndkit-cgroup-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  if (membership !== undefined) write("proc/self/cgroup", membership);
  for (const [path, text] of Object.entries(groupFiles)) write(`sys/fs/cgroup/${path}`, text);
  return root;
}

const version1 = (folder, quota) => ({
  [`${folder}/cpu.cfs_quota_us`]: `${quota}`,
  [`${folder}/cpu.cfs_period_us`]: "100000\n",
});

test.each([
  ["no control groups", undefined, {}, Infinity],
  ["v2 without a limit", "0::/\n", { "cpu.max": "max 100000\n" }, Infinity],
  ["v2 in a container", "0::/\n", { "cpu.max": "250000 100000\n" }, 2.5],
  [
    "v2 with a tighter parent",
    "0::/a/b\n",
    { "a/cpu.max": "50000 50000\n", "a/b/cpu.max": "400000 100000\n" },
    1,
  ],
  [
    "v2 with a tighter child",
    "0::/a/b\n",
    { "a/cpu.max": "800000 100000\n", "a/b/cpu.max": "50000 100000\n" },
    0.5,
  ],
  ["v2 with a limited sibling", "0::/a\n", { "b/cpu.max": "100000 100000\n" }, Infinity],
  ["v2 with a colon in the name", "0::/pod:1\n", { "pod:1/cpu.max": "300000 100000\n" }, 3],
  ["v2 with a damaged file", "0::/\n", { "cpu.max": "100000\n" }, Infinity],
  ["v1 without a limit", "3:cpu:/\n", version1("cpu", -1), Infinity],
  ["v1 beside v2", "4:memory:/m\n3:cpu,cpuacct:/a\n0::/\n", version1("cpu,cpuacct/a", 150000), 1.5],
  [
    "v1 with the container's group as its root",
    "3:cpu,cpuacct:/docker/1f\n",
    version1("cpu,cpuacct", 200000),
    2,
  ],
  ["v1 mounted under another name", "3:cpuacct,cpu:/\n", version1("cpu", 200000), 2],
  ["v1 with only other controllers", "2:cpuset:/a\n", version1("cpu/a", 100000), Infinity],
])("the CPU quota under %s", (_, membership, files, cores) => {
  expect(cpuQuota(fakeRoot(membership, files))).toBe(cores);
});

function allowedCores() {
  const [, ranges] = /^Cpus_allowed_list:\s*(.*)$/m.exec(readFileSync("/proc/self/status", "utf8"));
  return ranges.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

const hasTaskset = spawnSync("taskset", ["--version"]).status === 0;

test.skipIf(!hasTaskset).for([1, 2])(
  "an affinity mask of %i gives that many cores",
  async (count, { skip }) => {
    const cores = allowedCores();
    skip(Math.min(cores.length, cpuQuota()) < count, "too few cores here");
    const launcher = ["taskset", "--cpu-list", cores.slice(0, count).join(",")];
    expect(await runScenario("usable-cores", { launcher })).toBe(count);
  },
);
