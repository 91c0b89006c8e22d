import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hardMemoryLimit } from "../src/system/memory.ts";

const [SOFT, HARD] = [2 ** 28, 2 ** 33];

test.each([
  ["no control groups", "", {}, Infinity],
  ["v2 without a limit", "0::/", { "memory.max": "max", "memory.high": "max" }, Infinity],
  ["v2 with only a soft limit", "0::/", { "memory.max": "max", "memory.high": SOFT }, Infinity],
  ["v2 with both", "0::/a", { "a/memory.max": HARD, "a/memory.high": SOFT, "a/memory.low": SOFT }, HARD],
  ["v2 with a tighter parent", "0::/a/b", { "a/memory.max": SOFT, "a/b/memory.max": HARD }, SOFT],
  ["v2 with a limit only above", "0::/a/b", { "memory.max": HARD, "a/b/memory.max": "max" }, HARD],
  ["v2 with a limit on another group", "0::/a", { "b/memory.max": SOFT }, Infinity],
  [
    "v1 with both",
    "4:memory:/a\n0::/",
    { "memory/a/memory.limit_in_bytes": HARD, "memory/a/memory.soft_limit_in_bytes": SOFT },
    HARD,
  ],
  ["v1 in a container", "4:memory:/docker/1f", { "memory/memory.limit_in_bytes": HARD }, HARD],
  ["v1 with only other controllers", "3:cpu:/a", { "memory/a/memory.limit_in_bytes": SOFT }, Infinity],
])("the hard memory limit under %s", (_, membership, settings, bytes) => {
  const root = mkdtempSync(join(tmpdir(), "ndkit-cgroup-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = Object.entries(settings).map(([path, value]) => [`sys/fs/cgroup/${path}`, value]);
  for (const [path, value] of [["proc/self/cgroup", membership], ...files]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${value}\n`);
  }
  expect(hardMemoryLimit(root)).toBe(bytes);
});
