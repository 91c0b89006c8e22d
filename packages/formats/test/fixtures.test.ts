// Files as the first release of ndkit wrote them. Users keep such files, so these must open for ever: add, but never replace.
import { readdirSync } from "node:fs";
import { loadHeader, loadNamed, openRecords, readRecords, unpackImageRecord } from "@ndkit/formats";
import { expect, test } from "vitest";
import { entriesOf } from "./support.ts";

const at = (name) => new URL(`fixtures/${name}`, import.meta.url);

const matrix = [
  "float32",
  [
    [1.5, -2],
    [0, Infinity],
  ],
];
const labels = ["string", ["cat", "温度😀"]];
const model = [
  ["w", ...matrix],
  ["step", "int64", -7n],
  ["mask/é", "bool", [true, false]],
];
const half = ["half", "bfloat16", [0.5, 3]];

const list = (first, second) => [
  [first, ...matrix],
  [second, "int8", []],
];

const fixtures = {
  "matrix.npy": [["0", ...matrix]],
  "matrix.npy.gz": [["0", ...matrix]],
  "labels.npy": [["0", ...labels]],
  "matrix.idx": [["0", ...matrix]],
  "stored.npz": [...model, ["labels", ...labels], ["raw", "bytes", [Uint8Array.of(0, 255)]]],
  "deflated.npz": model,
  "model.safetensors": [...model, half],
  "v2.params": [["arg:w", ...matrix]],
  "v3.params": [...model, half],
  "list.npz": list("arr_0", "arr_1"),
  "list.safetensors": list("0", "1"),
  "list.params": list("0", "1"),
  "empty.npz": [],
  "digits-idx3-ubyte.gz": [
    [
      "0",
      "uint8",
      [
        [
          [0, 255],
          [7, 8],
        ],
      ],
    ],
  ],
};

const integers = [8, 16, 32, 64].flatMap((bits) => [`int${bits}`, `uint${bits}`]);
const common = ["bool", ...integers, "float16", "float32", "float64"];
/** Each holds [0, 1, 100] in every numeric dtype of its format, under the dtype's name. */
const dtypeFixtures = {
  "dtypes.npz.gz": [...common, "complex64", "complex128"],
  "dtypes.safetensors.gz": [...common, "bfloat16", "complex64"],
  "dtypes.params.gz": [...common, "bfloat16"],
};

test.each(Object.entries(fixtures))("%s", async (name, entries) => {
  expect(entriesOf(await loadNamed(at(name)))).toEqual(entries);
});

test("the metadata of model.safetensors", async () => {
  expect((await loadHeader(at("model.safetensors"))).metadata).toEqual({ epoch: "7" });
});

test.each(Object.entries(dtypeFixtures))("%s", async (name, dtypes) => {
  const arrays = await loadNamed(at(name));
  expect([...arrays.keys()].sort()).toEqual(dtypes.toSorted());
  for (const [dtype, array] of arrays) {
    const items = array
      .toArray()
      .map((item) => (typeof item === "object" ? [item.real, item.imag] : [Number(item), 0]));
    expect([array.dtype, items]).toEqual([
      dtype,
      [
        [0, 0],
        [1, 0],
        [dtype === "bool" ? 1 : 100, 0],
      ],
    ]);
  }
});

// Its first member is past 128 MiB, so its sizes and checksum come after it.
test("streamed.npz.gz", async () => {
  const { big, after } = Object.fromEntries(await loadNamed(at("streamed.npz.gz")));
  expect([big.dtype, big.shape, big.get(-1), big.data.indexOf(7)]).toEqual([
    "uint8",
    [2 ** 27 + 1],
    7,
    2 ** 27,
  ]);
  expect(after.toArray()).toEqual([1]);
});

test("images.rec and its index", async () => {
  await using file = await openRecords(at("images.rec"), { index: at("images.rec.idx") });
  const [cat, split, empty] = await Promise.all(file.keys.map((key) => file.read(key)));
  expect([file.keys, unpackImageRecord(cat), unpackImageRecord(split), empty.length]).toEqual([
    [5, "split", 2],
    { label: 3, id: 5n, id2: 0n, body: new TextEncoder().encode("cat") },
    {
      label: Float32Array.of(0.5, 2),
      id: 2n ** 64n - 1n,
      id2: 1n,
      body: Uint8Array.of(10, 35, 215, 206, 120),
    },
    0,
  ]);
});

test("texts.rec.gz", async () => {
  const texts = [];
  for await (const record of readRecords(at("texts.rec.gz"))) texts.push(new TextDecoder().decode(record));
  expect(texts).toEqual(["cat", "温度"]);
});

test("every fixture of an array format is listed", () => {
  const stored = readdirSync(at("")).filter((name) => /\.(np[yz]|safetensors|params)|ubyte/.test(name));
  const listed = [...Object.keys({ ...fixtures, ...dtypeFixtures }), "streamed.npz.gz"];
  expect(listed).toEqual(expect.arrayContaining(stored));
});
