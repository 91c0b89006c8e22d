// Files written by other programs. They are not part of the repository, so these tests are skipped
// unless the folder is there. packages/oracle compares the .npy and .npz ones with NumPy, item by item.
import { existsSync } from "node:fs";
import { load, loadHeader, loadNamed } from "@ndkit/formats";
import { asarray } from "@ndkit/ndarray";
import { describe, expect, test } from "vitest";

const folder = new URL("../../../../shared/data/", import.meta.url);
const at = (path) => new URL(path, folder);

const sumOf = (arrays) =>
  Number([...arrays].reduce((sum, a) => sum + a.astype("float64").sum().item(), 0).toPrecision(9));

function expectStart(array, dtype, shape, items) {
  expect([array.dtype, array.shape]).toEqual([dtype, shape]);
  expect(array.reshape(-1).slice(`:${items.length}`).toArray()).toEqual(asarray(items, { dtype }).toArray());
}

describe.skipIf(!existsSync(folder))("files from elsewhere", () => {
  test.each([
    ["t10k-images-idx3-ubyte.gz", "uint8", [10000, 28, 28], [0, 0], 264923200],
    ["t10k-labels-idx1-ubyte.gz", "uint8", [10000], [7, 2, 1, 0, 4, 1, 4, 9, 5, 9], 44434],
    ["fashion-t10k-labels-idx1-ubyte.gz", "uint8", [10000], [9, 2, 1, 1, 6, 1, 4, 6, 5, 7], 45000],
    ["qmnist-train-labels-idx2-int.gz", "int32", [60000, 8], [5, 4, 2154, 59, 35, 229421, 0, 0], 7457577800],
    ["correct.idx", "uint8", [3], [10, 11, 12], 33],
  ])("idx/%s", async (name, dtype, shape, first, sum) => {
    const array = await load(at(`idx/${name}`));
    expectStart(array, dtype, shape, first);
    expect(array.sum().toNumber()).toBe(sum);
    if (shape.length === 3) expect([array.get(0, 7, 6), array.at(0).sum().toNumber()]).toEqual([84, 18454]);
  });

  test.each([
    ["legacy_ndarray.v0", 6, 768, 48768, ["0", [128], [0, 1, 2]], ["5", [128], [0, 1, 2]]],
    [
      "pnet-0016.params",
      13,
      6632,
      -116.184258,
      ["arg:prelu2_gamma", [16], [-0.44999674, 0.17873135]],
      ["arg:conv2_weight", [16, 10, 3, 3], [-0.51884675, -0.15334529]],
    ],
    [
      "linear-0000.params",
      2,
      3,
      2.99999735,
      ["arg:fc1_weight", [1, 2], [1, 1.9999949]],
      ["arg:fc1_bias", [1], [2.479882e-6]],
    ],
    [
      "sockeye-2.3.params",
      33,
      7711,
      1146.82724,
      ["output_layer.weight", [15, 16], [0.13836832, 0.52649486]],
      ["output_layer.bias", [15], [-0.07786077, -0.22575818]],
    ],
    [
      "det1-0001.params",
      13,
      6632,
      -43.125317,
      ["arg:prelu2_gamma", [16], [0.06700239, 0.20469856]],
      ["arg:conv2_weight", [16, 10, 3, 3], [-0.11650129, 0.3188821]],
    ],
    [
      "rnet-0016.params",
      16,
      100178,
      -315.944446,
      ["arg:prelu2_gamma", [48], [0.033761803, 0.13922383]],
      ["arg:conv2_weight", [48, 28, 3, 3], [0.2789571, 0.14096193]],
    ],
  ])("mxnet-params/%s", async (file, count, size, sum, first, last) => {
    const arrays = await loadNamed(at(`mxnet-params/${file}`), { dtype: "float32" });
    const [names, values] = [[...arrays.keys()], [...arrays.values()]];
    expect([names.length, names[0], names.at(-1)]).toEqual([count, first[0], last[0]]);
    expect([values.reduce((total, a) => total + a.size, 0), sumOf(values)]).toEqual([size, sum]);
    for (const [name, shape, items] of [first, last]) expectStart(arrays.get(name), "float32", shape, items);
  });

  test.each([
    ["data", 1, {}, [["test", "int32", [2, 2], [0, 0, 0], 0]]],
    [
      "list",
      2,
      {},
      [
        ["attention", "int8", [2, 3], [0, 1, 2], 15],
        ["embedding", "int8", [2, 2], [0, 1, 2], 6],
      ],
    ],
    [
      "model-00002-of-00006",
      1,
      { format: "pt" },
      [["float32_357", "float32", [3, 5, 7], [1.163435, -0.66250926, 0.42375126], -11.7463905]],
    ],
    [
      "model.with_metadata",
      36,
      { test: "metadata", version: "2.2" },
      [
        ["int64_3", "int64", [3], [64, 64, 30], 158],
        ["float64_3", "float64", [3], [0.09568845342543757, -0.09626170885828042], -0.774970331],
        ["float32_3", "float32", [3], [0.013303725, 0.58198667, 0.47475633], 1.07004672],
        ["int32_3", "int32", [3], [42, 13, 59], 114],
        ["bfloat16_3", "bfloat16", [3], [-0.82421875, -0.37304688, 0.84375], -0.353515625],
        ["float16_3", "float16", [3], [0.1238, 1.644, 0.4548], 2.22216797],
        ["int16_3", "int16", [3], [36, 9, 6], 51],
        ["float8_e4m3fn_3", "float32", [3], [-0.4375, -0.28125, -1], -1.71875],
        ["float8_e5m2_3", "float32", [3], [-0.75, -0.1875, -0.75], -1.6875],
        ["int8_3", "int8", [3], [35, 38, 26], 99],
        ["uint8_3", "uint8", [3], [19, 54, 38], 111],
        ["bool_3", "bool", [3], [false, false, false], 0],
      ],
    ],
  ])("safetensors/%s", async (file, count, metadata, tensors) => {
    const source = at(`safetensors/${file}.safetensors`);
    const arrays = await loadNamed(source);
    expect([arrays.size, (await loadHeader(source)).metadata]).toEqual([count, metadata]);
    for (const [name, dtype, shape, items, sum] of tensors) {
      expectStart(arrays.get(name), dtype, shape, items);
      expect(sumOf([arrays.get(name)])).toBe(sum);
    }
  });
});
