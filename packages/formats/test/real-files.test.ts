// Files written by other programs. They are not part of the repository, so these tests are skipped
// unless the folder is there.
import { existsSync } from "node:fs";
import { load } from "@ndkit/formats";
import { expect, test } from "vitest";

const folder = new URL("../../../../shared/data/idx/", import.meta.url);

test.skipIf(!existsSync(folder)).each([
  ["t10k-images-idx3-ubyte.gz", "uint8", [10000, 28, 28], [0, 0], 264923200],
  ["t10k-labels-idx1-ubyte.gz", "uint8", [10000], [7, 2, 1, 0, 4, 1, 4, 9, 5, 9], 44434],
  ["fashion-t10k-labels-idx1-ubyte.gz", "uint8", [10000], [9, 2, 1, 1, 6, 1, 4, 6, 5, 7], 45000],
  ["qmnist-train-labels-idx2-int.gz", "int32", [60000, 8], [5, 4, 2154, 59, 35, 229421, 0, 0], 7457577800],
  ["correct.idx", "uint8", [3], [10, 11, 12], 33],
])("%s", async (name, dtype, shape, first, sum) => {
  const array = await load(new URL(name, folder));
  expect([array.dtype, array.shape]).toEqual([dtype, shape]);
  expect([...array.data.subarray(0, first.length)]).toEqual(first);
  expect(array.sum().toNumber()).toBe(sum);
});

test.skipIf(!existsSync(folder))("MNIST's first test image has its pixels in place", async () => {
  const image = (await load(new URL("t10k-images-idx3-ubyte.gz", folder))).at(0);
  expect([image.get(7, 6), image.sum().toNumber()]).toEqual([84, 18454]);
});
