// Whatever is done to a file, reading it gives arrays or a named error, soon and in little memory.
import { gzipSync } from "node:zlib";
import { loadGguf, loadHeader, loadNamed } from "@ndkit/formats";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  CPU,
  entriesOf,
  f32,
  ggufFile,
  ggufList,
  ggufString,
  hex,
  i32,
  idxFile,
  inChunks,
  mxShape,
  npyFile,
  paramsFile,
  q8Block,
  safetensorsFile,
  sparseRecord,
  V1,
  V3,
  zipFile,
} from "./support.ts";

const npy = npyFile(">i2", [2, 3], "abcdefghijkl", { fortran: true });
const text = npyFile("<U2", [2], i32(97, 0, 0x1f600, 98), { version: 2 });
const members = [
  ["a.npy", npy],
  ["t.npy", text],
];
const tensors = {
  __metadata__: { a: "b" },
  w: { dtype: "F32", shape: [1, 2], data_offsets: [0, 8] },
  q: { dtype: "F8_E4M3", shape: [2], data_offsets: [8, 10] },
};
const records = [
  [i32(1, 1), CPU, i32(0), f32(1)],
  [i32(V1), mxShape(2), CPU, i32(3), "ab"],
  [i32(V3, 0, 0), CPU, i32(4, 7)],
];
const sparse = [sparseRecord(1, [3, 1], [1, 1], [1], [2]), sparseRecord(2, [2, 2], [1], [5], [0, 0, 1], [1])];
const gguf = ggufFile(
  {
    "general.alignment": i32(4, 8),
    t: ggufList(8, ggufString("ab"), ggufString("")),
    n: ggufList(6, f32(1)),
  },
  [
    ["w", 0, [1, 2], f32(1, 2)],
    ["q", 8, [1, 32], q8Block(0)],
  ],
  { alignment: 8 },
);

/** The name, the file, the number of runs, and whether a checksum guards its items. */
const files = [
  ["IDX", idxFile(0x0b, [2, 2], hex("0001fffe012c8000")), 500],
  [".npy", npy, 700],
  [".npy of text", text, 500],
  [
    "structured .npy",
    npyFile("[('a', '<i2', (2,)), ('b', [('c', '|S1')])]", [2], "abcdefghij", { version: 3 }),
    700,
  ],
  ["safetensors", safetensorsFile(tensors, "abcdefghij"), 700],
  ["GGUF", gguf, 2000],
  ["gzipped GGUF", gzipSync(gguf), 250, true],
  [".params", paramsFile(records, ["a", "b", "c"]), 700],
  ["sparse .params", paramsFile(sparse), 700],
  ["gzipped .npy", gzipSync(npy), 250, true],
  ["stored .npz", zipFile(members, { zip64: true }), 250, true],
  ["deflated .npz", zipFile(members, { deflate: true }), 250, true],
];

/** The sparse arrays' allowance, and a little more. */
const MAX_GROWTH = 2 ** 27 + 2 ** 24;

// Most edits keep the length, since any other is caught early. Digits and extreme bytes make lying sizes.
const byte = fc.oneof(
  fc.nat(255),
  fc.constantFrom(0, 1, 0x7f, 0x80, 0xff),
  fc.integer({ min: 0x30, max: 0x39 }),
);
const editOf = (length) =>
  fc.record({
    at: fc.noBias(fc.nat(length - 1)),
    inserted: fc.array(byte, { minLength: 1, maxLength: 4 }),
    shift: fc.constantFrom(0, 0, 0, 0, -1, 1, 8),
  });

async function outcomeOf(reading) {
  try {
    return await reading;
  } catch (error) {
    expect(`${error.name}: ${error.message}`).toMatch(/^(FormatError: .*, byte \d+|LimitError): /s);
    return undefined;
  }
}

test.each(files)("%s", async (name, original, numRuns, hasChecksum) => {
  const itemsOf = (arrays) => entriesOf(arrays).map(([, ...contents]) => contents);
  const originals = itemsOf(await loadNamed(original));
  let refused = 0;
  const edits = fc.array(editOf(original.length), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(edits, fc.boolean(), async (edits, isStream) => {
    const list = [...original];
    for (const { at, inserted, shift } of edits) list.splice(at, inserted.length + shift, ...inserted);
    const bytes = Uint8Array.from(list);
    const before = process.memoryUsage().arrayBuffers;
    const arrays = await outcomeOf(loadNamed(isStream ? inChunks(bytes, 64) : bytes));
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(MAX_GROWTH);
    if (name === "GGUF") {
      const kept = await outcomeOf(loadGguf(bytes));
      if (arrays !== undefined) expect([...kept.tensors.keys()]).toEqual([...arrays.keys()]);
    }
    if (arrays === undefined) {
      refused++;
      if (!hasChecksum) await outcomeOf(loadHeader(bytes));
    } else if (hasChecksum) {
      expect(itemsOf(arrays)).toEqual(originals);
    } else {
      const shapesOf = (entries) => [...entries].map(([name, { dtype, shape }]) => [name, dtype, shape]);
      expect(shapesOf(arrays)).toEqual(shapesOf((await loadHeader(bytes)).arrays));
    }
  });
  await fc.assert(property, { seed: 1, numRuns });
  // Both outcomes must be reached, or the edits are testing too little.
  expect([refused > 0, refused < numRuns]).toEqual([true, true]);
});
