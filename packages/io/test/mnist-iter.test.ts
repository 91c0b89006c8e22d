import { closeSync, existsSync, openSync, truncateSync, writeSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { load, saveToBytes } from "@ndkit/formats";
import { MNISTIter } from "@ndkit/io";
import { arrayEqual, take } from "@ndkit/ndarray";
import { defaultRng } from "@ndkit/random";
import { describe, expect, test } from "vitest";
import {
  canListOpenFiles,
  collect,
  counting,
  epoch,
  failureOf,
  idxFile,
  mnistFiles,
  openFiles,
  saved,
} from "./support.ts";

test("pixels are float32 and divided by 255, and labels are float32", async () => {
  const files = { image: idxFile([1, 16, 16], counting(256)), label: idxFile([1], [9]) };
  const { data, label } = await new MNISTIter(files).next();
  expect([data[0].dtype, data[0].shape]).toEqual(["float32", [1, 1, 16, 16]]);
  expect(data[0].reshape(-1).toArray()).toEqual(counting(256).map((pixel) => Math.fround(pixel / 255)));
  expect([label[0].dtype, label[0].toArray()]).toEqual(["float32", [9]]);
});

test("the descriptors have 128 rows by default, even for an empty file", async () => {
  const descs = async (options) => {
    await using iter = await new MNISTIter({ ...mnistFiles(0), ...options }).open();
    return [...iter.provideDataDesc, ...iter.provideLabelDesc].map(({ name, shape }) => [name, shape]);
  };
  expect(await descs()).toEqual([
    ["data", [128, 1, 1, 2]],
    ["label", [128]],
  ]);
  expect(await descs({ flat: true, silent: true, batchSize: 5, dataName: "x", labelName: "y" })).toEqual([
    ["x", [5, 2]],
    ["y", [5]],
  ]);
});

test("60000 images in batches of 100 make 600 batches", async () => {
  const files = {
    image: idxFile([60000, 1, 1], new Uint8Array(60000)),
    label: idxFile([60000], new Uint8Array(60000)),
  };
  const rows = await collect(new MNISTIter({ ...files, batchSize: 100 }), ({ index }) => index.toArray());
  expect([rows.length, new Set(rows.flat()).size]).toEqual([600, 60000]);
});

test("ten rows in three parts are 0-2, 3-5 and 6-9", async () => {
  const parts = [0, 1, 2].map(
    (partIndex) => new MNISTIter({ ...mnistFiles(10), shuffle: false, numParts: 3, partIndex }),
  );
  expect(await Promise.all(parts.map(epoch))).toEqual(["012", "345", "6789"]);
});

test("shuffling holds the images, so gzipped streams serve every epoch", async () => {
  const { image, label } = mnistFiles(10);
  const stream = (bytes) => new Blob([gzipSync(bytes)]).stream();
  const iter = new MNISTIter({ image: stream(image), label: stream(label), seed: 3 });
  const rng = defaultRng(3);
  for (const _ of counting(3)) expect(await epoch(iter)).toBe(rng.permutation(10).toArray().join(""));
});

test.skipIf(!canListOpenFiles)("images too large to hold are picked from their file", async () => {
  const [count, side] = [2100, 512];
  const image = saved("large", idxFile([count, side, side], []));
  truncateSync(image, 16 + count * side * side);
  const file = openSync(image, "r+");
  const rows = defaultRng(0)
    .permutation(count / 2)
    .toArray()
    .slice(0, 3)
    .map((row) => count / 2 + row);
  for (const row of rows) writeSync(file, Uint8Array.of(row % 251), 0, 1, 16 + (row + 1) * side * side - 1);
  closeSync(file);
  const label = idxFile(
    [count],
    counting(count).map((row) => row % 251),
  );
  const before = process.memoryUsage().arrayBuffers;
  for await (const batch of new MNISTIter({ image, label, batchSize: 3, numParts: 2, partIndex: 1 })) {
    const lastPixels = batch.data[0]
      .slice(":", 0, -1, -1)
      .toArray()
      .map((pixel) => Math.round(pixel * 255));
    expect([lastPixels, batch.label[0].toArray()]).toEqual(Array(2).fill(rows.map((row) => row % 251)));
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 26);
    break;
  }
  expect(openFiles()).toBe(0);
});

const { image, label } = mnistFiles(4);
const damaged = gzipSync(image);
damaged[damaged.length - 6] ^= 1;

describe.each([false, true])("with shuffle %s", (shuffle) => {
  test.each([
    [
      "swapped files",
      label,
      image,
      /"[^"]*images", byte 2: expected images, which are 3-d uint8, found uint8 \[4\]/,
    ],
    [
      "other labels",
      image,
      mnistFiles(5).label,
      /labels", byte 4: expected a label for each of the 4 images, found 5/,
    ],
    [
      "another dtype",
      image,
      idxFile([1], [0, 0, 0, 0], 0x0c),
      /expected labels, which are 1-d uint8, found int32/,
    ],
    [
      "a short file",
      image.subarray(0, -1),
      label,
      /byte 16: truncated: expected 8 bytes for uint8 \[4, 1, 2\], found 7/,
    ],
    ["a short gzipped file", gzipSync(image.subarray(0, -1)), label, /truncated/],
    ["a lying header", gzipSync(idxFile([4, 2 ** 20, 2 ** 10], [1])), label, /truncated/],
    ["trailing bytes", Buffer.concat([image, Buffer.of(0)]), label, /byte 24: .*trailing bytes/],
    ["a wrong checksum", damaged, label, /gzip data is damaged/],
    ["a web page", "<html>", label, /found a web page/],
    ["another format", saveToBytes([1]), label, /expected images in an IDX file, found a npy file/],
  ])("refuses %s", async (_, images, labels, message) => {
    const iter = new MNISTIter({
      image: saved("images", await images),
      label: saved("labels", labels),
      shuffle,
    });
    const failure = await failureOf(iter.hasNext());
    expect(failure).toMatch(/^FormatError: MNISTIter: /);
    expect(failure).toMatch(message);
    if (canListOpenFiles) expect(openFiles()).toBe(0);
  });
});

// These files are not part of the repository.
const real = new URL("../../../../shared/data/idx/", import.meta.url);

test.skipIf(!existsSync(real)).each([false, true])("MNIST's test set, with shuffle %s", async (shuffle) => {
  const files = {
    image: new URL("t10k-images-idx3-ubyte.gz", real),
    label: new URL("t10k-labels-idx1-ubyte.gz", real),
  };
  const [images, labels] = [await load(files.image), await load(files.label)];
  const totals = [0, 0, 0];
  for await (const { data, label, index } of new MNISTIter({ ...files, shuffle, batchSize: 1000 })) {
    const pixels = data[0].multiply(255).add(0.5).astype("uint8").reshape([-1, 28, 28]);
    expect(
      arrayEqual(pixels, take(images, index, { axis: 0 })) && arrayEqual(label[0], take(labels, index)),
    ).toBe(true);
    if (!shuffle && totals[0] === 0) {
      expect([pixels.get(0, 7, 6), pixels.at(0).sum().toNumber()]).toEqual([84, 18454]);
      expect(label[0].slice(":10").toArray()).toEqual([7, 2, 1, 0, 4, 1, 4, 9, 5, 9]);
    }
    for (const [i, amount] of [index.size, +pixels.sum(), +label[0].sum()].entries()) totals[i] += amount;
  }
  expect(totals).toEqual([10000, 264923200, 44434]);
});
