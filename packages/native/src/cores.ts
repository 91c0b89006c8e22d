import { MAX_THREADS } from "./addon.ts";

const { readFileSync } = process.getBuiltinModule("node:fs");
const { availableParallelism } = process.getBuiltinModule("node:os");
const { posix } = process.getBuiltinModule("node:path");

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    // Most groups set no limit, and other systems have no groups.
    return "";
  }
}

/** The quota of one control group, in cores. Version 2 has one file for it, and version 1 has two. */
function quotaOf(folder: string): number {
  const text =
    read(`${folder}/cpu.max`) ||
    `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`;
  const [quota, period] = text.split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/** The tightest CPU quota on this process's control groups and their parents, in cores. */
export function cpuQuota(root = ""): number {
  let tightest = Infinity;
  for (const [, controllers, group] of read(`${root}/proc/self/cgroup`).matchAll(
    /^\d+:([^:\n]*):(\/.*)$/gm,
  )) {
    if (controllers !== "" && !controllers.split(",").includes("cpu")) continue;
    // Version 1 may list the controllers in another order than their mount does, but `cpu` links to it.
    const mounts = controllers === "" ? [""] : [controllers, "cpu"];
    for (let path = group; ; path = posix.dirname(path)) {
      for (const mount of mounts)
        tightest = Math.min(tightest, quotaOf(`${root}/sys/fs/cgroup/${mount}${path}`));
      if (path === "/") break;
    }
  }
  return tightest;
}

/**
 * The cores that this process can keep busy. Node 20 counts the affinity mask but not a container's
 * quota, and threads beyond the quota get the whole process throttled.
 */
export function usableCores(): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota())));
}

export function defaultThreads(): number {
  return Math.min(usableCores(), MAX_THREADS);
}
