// Files past 4 GiB, and more text than the heap holds. The files are mostly holes, which take no room on disk.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { loadHeader, loadNamed, saveNamed } from "@ndkit/formats";
import { broadcastTo } from "@ndkit/ndarray";
import { expect, test } from "vitest";
import {
  CPU,
  concat,
  entriesOf,
  folder,
  hex,
  i32,
  i64,
  mxShape,
  npyFile,
  safetensorsFile,
  saved,
  V2,
} from "./support.ts";

const GIB = 2 ** 30;
const last = [["last", "uint8", [7]]];

function withHole(before, holeBytes, after) {
  const path = saved(before);
  const file = openSync(path, "r+");
  writeSync(file, after, 0, after.length, before.length + holeBytes);
  closeSync(file);
  return path;
}

test("finds a tensor past 4 GiB without reading those before it", async () => {
  const header = {
    hole: { dtype: "U8", shape: [5, GIB], data_offsets: [0, 5 * GIB] },
    last: { dtype: "U8", shape: [1], data_offsets: [5 * GIB, 5 * GIB + 1] },
  };
  const safetensors = withHole(safetensorsFile(header), 5 * GIB, hex("07"));
  expect(entriesOf(await loadNamed(safetensors, { names: ["last"] }))).toEqual(last);

  const head = (...shape) => [i32(V2, 0), mxShape(...shape), CPU, i32(3)];
  const names = [i64(2, 4), "hole", i64(4), "last"];
  const params = withHole(concat(i64(0x112, 0, 2), head(5, GIB)), 5 * GIB, concat(head(1), hex("07"), names));
  expect(entriesOf(await loadNamed(params, { names: ["last"] }))).toEqual(last);
});

// Every byte has to pass through the checksum, which takes as long as all the other tests here.
test.runIf(process.env.CI)("a .npz of 3 GiB and 2 GiB is valid ZIP64", async () => {
  const path = join(folder, "large.npz");
  const file = openSync(path, "w");
  const zeros = Buffer.alloc(2 ** 22);
  let position = 0;
  const leavingHoles = new WritableStream({
    write(chunk) {
      if (!zeros.subarray(0, chunk.length).equals(chunk)) writeSync(file, chunk, 0, chunk.length, position);
      position += chunk.length;
    },
    close: () => closeSync(file),
  });
  const gibibytes = (count) => broadcastTo(new Uint8Array(2 ** 15), [count * 2 ** 15, 2 ** 15]);
  await saveNamed(
    leavingHoles,
    { a: gibibytes(3), b: gibibytes(2), last: Uint8Array.of(7) },
    { copy: false },
  );

  expect(position).toBeGreaterThan(5 * GIB);
  expect([...(await loadHeader(path)).arrays.values()].map(({ shape }) => shape[0])).toEqual([
    3 * 2 ** 15,
    2 ** 16,
    1,
  ]);
  expect(entriesOf(await loadNamed(path, { names: ["last"] }))).toEqual(last);
});

test("more text than the heap can hold is an error, not a crash", () => {
  const path = saved(npyFile("|S1000", [100_000], Buffer.alloc(10 ** 8, "x")));
  const script = `
    const { load } = await import("@ndkit/formats");
    console.log(await load(process.argv[1]).catch(String));`;
  const flags = ["--max-old-space-size=64", "--max-semi-space-size=8", "--input-type=module"];
  const { stdout } = spawnSync(process.execPath, [...flags, "-e", script, path], {
    cwd: import.meta.dirname,
  });
  expect(String(stdout)).toMatch(/^LimitError: .*heap cannot hold/);
});
