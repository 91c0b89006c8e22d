// Peak memory on 100 MB of bytes, where any copy in a wider dtype would show.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";

const scenario = fileURLToPath(new URL("scenarios/many-bytes.mjs", import.meta.url));

describe.each(["auto", "wasm"])("on the backend %s", (backend) => {
  test.each([
    ["median", 1, 350],
    ["bincount", [1, 1e8 - 1], 200],
    ["weighted bincount", [0, 1e8 - 1], 200],
    ["histogram", [1, 1e8 - 1], 200],
    ["histogram between edges", [1, 1e8 - 1], 200],
  ])("%s gives %j within %i MB, its input included", async (name, expected, limit) => {
    const { stdout } = await promisify(execFile)(process.execPath, [scenario, backend, name]);
    const { result, grownMB } = JSON.parse(stdout);
    expect(result).toEqual(expected);
    expect(grownMB).toBeLessThan(limit);
  });
});
