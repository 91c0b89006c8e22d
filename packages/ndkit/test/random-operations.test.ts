import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test.each(["auto", "wasm"])(
  "random operations, views, collections and workers corrupt nothing (%s)",
  async (backend) => {
    const args = ["--expose-gc", join(import.meta.dirname, "random-operations.mjs"), "1", "1500"];
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      env: { ...process.env, NDKIT_BACKEND: backend },
    });
    expect(JSON.parse(stdout)).toEqual({ checked: 3000 });
  },
);
