// Resident memory and its limits belong to a whole process, so these run the built engine in one of their own.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { backends } from "@ndkit/harness/portable";
import { describe, expect, test } from "vitest";

const MIB = 2 ** 20;

describe.each(backends)("on the %s backend", (backend) => {
  /** Gives what the body of a function of `engine` returns. `setup` is a command for the shell that starts Node. */
  async function run(body, setup = "true") {
    const script = `const engine = await import("@ndkit/engine"); console.log(JSON.stringify((() => { ${body} })()))`;
    const args = ["-c", `${setup} && exec "$@"`, "sh", process.execPath, "--input-type=module", "-e", script];
    const options = { cwd: import.meta.dirname, env: { ...process.env, NDKIT_BACKEND: backend } };
    return JSON.parse((await promisify(execFile)("sh", args, options)).stdout);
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

  // Only Linux counts mapped memory against this limit. The operands fit in it, but not the working space as well.
  describe.skipIf(process.platform !== "linux")("with 1 GiB of data segment", () => {
    test.each([
      [
        "a sort",
        `const length = 2 ** 26;
        const order = { op: "sort", givesIndices: true, descending: false, nanFirst: false, kept: length };
        const items = engine.zerosView("float32", [length]);
        items.storage.write("float32").set([3, 1, 2]);
        const work = () => engine.sortReals(items, order);`,
      ],
      [
        "a temporary",
        `const items = engine.broadcastView("test", engine.immediate("float64", 1), [2 ** 28]);
        const op = engine.composite("test", ([x]) => engine.copyView(engine.along(engine.copyView(x), 0, 0)));
        const work = () => engine.apply(op, [items]);`,
      ],
    ])("no room for %s is a LimitError, and the engine goes on", async (_, setUp) => {
      const body = `${setUp}
        try {
          work();
        } catch ({ name }) {
          return [name, [...engine.positionsUpTo(3).storage.read("int32")]];
        }`;
      expect(await run(body, "ulimit -d 1048576")).toEqual(["LimitError", [0, 1, 2]]);
    });
  });
});
