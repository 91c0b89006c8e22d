// What the process's surroundings allow: the heap, a container, and threads that are busy.
import { describe, expect, test } from "vitest";
import { lacksAddon, runNode, runScenario } from "./processes.ts";

const isLinux = process.platform === "linux";

describe.for(["native", "wasm"])("on the %s backend", (backend) => {
  const env = { NDKIT_BACKEND: backend };
  const skip = backend === "native" && lacksAddon;

  /** The name of the error that `call` throws, or "done", and whether ndkit still works afterwards. */
  const attempt = (call, flags, prelude = "") => {
    const script = `${prelude};
      const nd = await import("@ndkit/ndarray");
      let outcome = "done";
      try { ${call} } catch (error) { outcome = error.name; }
      console.log(JSON.stringify([outcome, nd.ones(1000).toArray().length === 1000]));`;
    return runNode([...flags, "--input-type=module", "-e", script], { env });
  };

  test.skipIf(skip).each([
    ["nd.zeros(4e7).toArray()", "LimitError"],
    ["nd.zeros([5e6, 1]).toArray()", "LimitError"],
    ['nd.ones(1e7, { dtype: "int64" }).toArray()', "LimitError"],
    ['nd.ones(6e6, { dtype: "complex64" }).toArray()', "LimitError"],
    ["nd.unstack(nd.zeros([2e6, 2]))", "LimitError"],
    ["nd.split(nd.zeros(2e6), 2e6)", "LimitError"],
    ["const kept = []; for (;;) kept.push(nd.zeros(1e6).toArray())", "LimitError"],
    ["for (let i = 0; i < 40; i++) nd.zeros(1e6).toArray()", "done"],
    ["nd.unstack(nd.zeros([2e5, 2]))", "done"],
  ])("with a heap of 256 MB, %s: %s", async (call, outcome) => {
    expect(await attempt(call, ["--max-old-space-size=256"])).toEqual([outcome, true]);
  });

  test.skipIf(skip || !isLinux).each([
    [2 ** 33, "done"],
    [2 ** 28, "LimitError"],
  ])("320 MB under a soft limit of 256 MiB and a hard one of %i: %s", async (hard, outcome) => {
    const files = {
      "/proc/self/cgroup": "0::/",
      "/sys/fs/cgroup//memory.high": 2 ** 28,
      "/sys/fs/cgroup//memory.max": hard,
    };
    // It takes privileges to make a control group, so this is what the process would see in one.
    const inContainer = `const fs = process.getBuiltinModule("node:fs");
      const [files, read] = [${JSON.stringify(files)}, fs.readFileSync];
      fs.readFileSync = (path, ...rest) => (path in files ? files[path] + "\\n" : read(path, ...rest));
      process.constrainedMemory = process.availableMemory = () => 2 ** 28`;
    expect(await attempt("nd.zeros(4e7)", [], inContainer)).toEqual([outcome, true]);
  });

  test.skipIf(skip || !isLinux).each(["as it began", "retitled"])(
    "a worker's first large op does not wait for its blocked child, in a process %s",
    async (title) => {
      expect(await runScenario("blocked-child", { env, args: [title] })).toBe("released");
    },
  );
});
