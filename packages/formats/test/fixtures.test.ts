// Files as ndkit has written them. Users keep such files, so these must open for ever: add, but never replace.
import { readdirSync } from "node:fs";
import { loadHeader, loadNamed } from "@ndkit/formats";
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
};

test.each(Object.entries(fixtures))("%s", async (name, entries) => {
  expect(entriesOf(await loadNamed(at(name)))).toEqual(entries);
});

test("the metadata of model.safetensors", async () => {
  expect((await loadHeader(at("model.safetensors"))).metadata).toEqual({ epoch: "7" });
});

test("every fixture of an array format is listed", () => {
  const stored = readdirSync(at("")).filter((name) => /\.(np[yz]|safetensors|params)/.test(name));
  expect(Object.keys(fixtures)).toEqual(expect.arrayContaining(stored));
});
