// Linux's control groups, by which a container limits a process. Other systems have none, and so no limits.

/** The text of a file, or none if it cannot be read. Most groups set no limit. */
export function readSetting(path: string): string {
  try {
    return process.getBuiltinModule("node:fs").readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/**
 * The tightest limit on this process's groups and their parents, in version 1 or 2 of the interface.
 *
 * @param limitOf Reads the limit in one group's folder, or gives Infinity.
 * @param root Where the file system begins.
 */
export function tightestLimit(
  controller: "cpu" | "memory",
  limitOf: (folder: string) => number,
  root = "",
): number {
  let tightest = Infinity;
  const memberships = readSetting(`${root}/proc/self/cgroup`).matchAll(/^\d+:([^:\n]*):(\/.*)$/gm);
  for (const [, controllers, group] of memberships) {
    if (controllers !== "" && !controllers.split(",").includes(controller)) continue;
    // Version 1 may list the controllers in another order than their mount does, but each name links to it.
    const mounts = controllers === "" ? [""] : [controllers, controller];
    for (let path = group; ; path = path.slice(0, path.lastIndexOf("/"))) {
      for (const mount of mounts)
        tightest = Math.min(tightest, limitOf(`${root}/sys/fs/cgroup/${mount}${path}`));
      if (path === "") break;
    }
  }
  return tightest;
}
