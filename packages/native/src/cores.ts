import { readSetting, tightestLimit } from "@ndkit/primitives/internal";

const { availableParallelism } = process.getBuiltinModule("node:os");

/** The quota of one control group, in cores. Version 2 has one file for it, and version 1 has two. */
function quotaOf(folder: string): number {
  const text =
    readSetting(`${folder}/cpu.max`) ||
    `${readSetting(`${folder}/cpu.cfs_quota_us`)} ${readSetting(`${folder}/cpu.cfs_period_us`)}`;
  const [quota, period] = text.split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/** The tightest CPU quota on this process's control groups and their parents, in cores. */
export function cpuQuota(root?: string): number {
  return tightestLimit("cpu", quotaOf, root);
}

/**
 * The cores that this process can keep busy. Node 20 counts the affinity mask but not a container's
 * quota, and threads beyond the quota get the whole process throttled.
 */
export function usableCores(): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota())));
}
