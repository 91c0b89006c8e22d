// Resident memory and its limits belong to a whole process, so these run the built engine in one of their own.
import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { backends } from "@ndkit/harness/portable";
import { describe, expect, test } from "vitest";

const MIB = 2 ** 20;
const lacksPrlimit = spawnSync("prlimit", ["--version"]).status !== 0;

describe.each(backends)("on the %s backend", (backend) => {
  /** Gives what the body of a function of `engine` returns. */
  async function run(body) {
    const script = `const engine = await import("@ndkit/engine"); console.log(JSON.stringify((() => { ${body} })()))`;
    const options = { cwd: import.meta.dirname, env: { ...process.env, NDKIT_BACKEND: backend } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["--input-type=module", "-e", script],
      options,
    );
    return JSON.parse(stdout);
  }

  test("a gigabyte of zeros touches no page until it is used", async () => {
    const [grown, last] = await run(`
      engine.zerosView("float64", [1e4]);
      const before = process.resourceUsage().maxRSS;
      // The second may be given the block of the first.
      engine.zerosView("float64", [2 ** 27]).storage.dispose();
      const zeros = engine.zerosView("float64", [2 ** 27]);
      const last = engine.copyView(engine.along(zeros, 0, -1)).storage.read("float64")[0];
      return [1024 * (process.resourceUsage().maxRSS - before), last];`);
    expect(grown).toBeLessThan(64 * MIB);
    expect(last).toBe(0);
  });

  test("free blocks of a size that is no longer used are dropped, and those of one that returns are kept", async () => {
    const reused = await run(`
      const use = (bytes) => {
        const storage = engine.Storage.allocate(bytes);
        const { buffer } = storage;
        storage.dispose();
        return buffer;
      };
      let last = use(${MIB});
      return Array.from({ length: 5 }, () => {
        // Twenty rounds.
        for (let i = 0; i < 20; i++) use(${12 * MIB});
        const before = last;
        last = use(${MIB});
        return last === before;
      });`);
    expect(reused).toEqual([false, false, true, true, true]);
  });

  test.skipIf(lacksPrlimit)(
    "no room for a sort's working space is a LimitError, and the engine goes on",
    async () => {
      const { name, message, isNative, after } = await run(`
      const length = 2 ** 26;
      const items = engine.zerosView("float32", [length]);
      items.storage.write("float32").set([3, 1, 2]);
      const order = { op: "sort", givesIndices: true, descending: false, nanFirst: false, kept: length };
      // From here on there is room for the result, and for half as much again.
      const status = process.getBuiltinModule("node:fs").readFileSync("/proc/self/status", "utf8");
      const limit = 1024 * /VmData:\\s*(\\d+)/.exec(status)[1] + 6 * length;
      process.getBuiltinModule("node:child_process").execFileSync("prlimit", ["--pid=" + process.pid, "--data=" + limit]);
      try {
        engine.sortReals(items, order);
        return {};
      } catch ({ name, message }) {
        const after = [...engine.positionsUpTo(3).storage.read("int32")];
        return { name, message, isNative: engine.backend().name === "native", after };
      }`);
      expect([name, after]).toEqual(["LimitError", [0, 1, 2]]);
      expect(message).toContain(isNative ? "working space" : "cannot allocate");
    },
  );
});
