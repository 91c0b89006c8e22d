// Text written by other programs. It is not part of the repository, so these tests are skipped unless it is there.
import { existsSync } from "node:fs";
import { readCsv, readLibsvm } from "@ndkit/formats";
import { describe, expect, test } from "vitest";

const folder = new URL("../../../../shared/data/", import.meta.url);
const sumOf = (array) => Number(array.sum().item().toPrecision(9));

describe.skipIf(!existsSync(folder))("tables from elsewhere", () => {
  test.each([
    ["wine.csv", [178, 14], [14.23, 1.71, 2.43, 15.6], 0, 160142.3, "0"],
    ["iris.csv.gz", [150, 5], [5.1, 3.5, 1.4, 0.2], 0, 2228.2, "0"],
    ["mnist_5k.csv.gz", [5000, 785], [0, 0, 0, 0], 0, 131289602, "0"],
    ["iris_training.csv", [120, 5], [6.4, 2.8, 5.6, 2.2], 2, 1781.5, "120"],
  ])("csv/%s", async (name, shape, start, end, sum, firstName) => {
    const { data, columns } = await readCsv(new URL(`csv/${name}`, folder));
    expect([data.shape, data.slice(0, ":4").toArray(), data.get(0, -1), columns[0]]).toEqual([
      shape,
      start,
      end,
      firstName,
    ]);
    expect(data.sum().item()).toBeCloseTo(sum, 1);
  });

  test.each([
    ["heart_scale", [270, 13], false, [0.708333, 1], -30, -666.40086],
    ["iris.scale.txt", [150, 4], false, [-0.555556, 0.25], 150, -62.0343815],
    ["agaricus.txt.test", [1611, 126], false, [1, 0], 776, 35442],
    ["toy_categorical.test", [180, 2], true, [0, 1], -1813.6409, 539],
  ])("libsvm/%s", async (name, ...expected) => {
    const { data, label, zeroBased } = await readLibsvm(new URL(`libsvm/${name}`, folder));
    expect([data.shape, zeroBased, data.slice(0, ":2").toArray(), sumOf(label), sumOf(data)]).toEqual(
      expected,
    );
  });

  test("a table with comments between its rows", async () => {
    const table = await readCsv(new URL("umath/exp.csv", folder));
    expect([table.columns, table.dtypes[3]]).toEqual([
      ["dtype", "input", "output", "ulperrortol"],
      "float64",
    ]);
  });
});
