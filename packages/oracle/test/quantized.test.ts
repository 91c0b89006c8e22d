// Block formats against llama.cpp's own Python package, and their products against those of the decoded weights.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { extensions } from "@ndkit/engine";
import { blockFormats } from "@ndkit/kernels";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { difference, everyBackend, NumPy, RawArray } from "../src/index.ts";

const python = process.env.GGUF_PYTHON;
const formats = Object.keys(blockFormats);
const rng = nd.random.defaultRng(1);

const SETUP = `
import gguf, tempfile

def decode(blocks, name):
    with np.errstate(all="ignore"):
        return gguf.quants.dequantize(blocks, gguf.GGMLQuantizationType[name.upper()])

def encode(weights, name):
    return gguf.quants.quantize(weights, gguf.GGMLQuantizationType[name.upper()])

def file_of(blocks, name):
    with tempfile.NamedTemporaryFile() as file:
        writer = gguf.GGUFWriter(file.name, "test")
        writer.add_tensor("before", np.ones(3, np.float32))
        writer.add_tensor("w", blocks, raw_dtype=gguf.GGMLQuantizationType[name.upper()])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return np.fromfile(file.name, np.uint8)
`;

afterAll(() => {
  extensions.areUsed = true;
  nd.configure({ backend: undefined, isa: undefined, threads: undefined });
});

function onEveryBackend(run) {
  for (const settings of everyBackend()) {
    for (const areUsed of settings.backend === "wasm" ? [true] : [true, false]) {
      extensions.areUsed = areUsed;
      nd.configure(settings);
      run(JSON.stringify({ ...settings, areUsed }));
    }
  }
}

const randomBytes = (shape) => rng.integers({ low: 0, high: 256, shape, dtype: "uint8" });

/** Random blocks whose float16s are finite, and sometimes subnormal. */
function randomMatrix(format, rows, blocks) {
  const { bytes, scale, offset } = blockFormats[format];
  const data = randomBytes([rows, blocks, bytes]);
  for (const { half } of offset ? [scale, offset] : [scale]) {
    const halves = rng.normal({ shape: [rows, blocks, 1], scale: 1e-3 }).astype("float16");
    data.slice("...", nd.span(half, half + 2)).assign(halves.view("uint8"));
  }
  return new nd.QuantizedMatrix(data.reshape([rows, blocks * bytes]), { format });
}

/** Each run of 16 is whole multiples of a power of two, up to 127 of them, and so is rounded to itself. */
function exactRows(rows, depth) {
  const runs = rng.integers({ low: -127, high: 128, shape: [rows, depth / 16, 16], dtype: "int32" });
  runs.slice("...", 5).assign(rng.choice([-127, 127], { shape: [rows, depth / 16] }));
  const units = rng.choice([0, 0.25, 1, 2], { shape: [rows, depth / 16, 1] });
  return runs.multiply(units).reshape([rows, depth]).astype("float32");
}

/** The greatest error, as a share of the sum of the terms' sizes. */
function errorOf(product, x, matrix) {
  const [left, right] = [x.astype("float64"), matrix.dequantize().astype("float64").T];
  const sizes = left.abs().matmul(right.abs()).add(1e-30);
  return product.subtract(left.matmul(right)).abs().divide(sizes).max().item();
}

describe.skipIf(python === undefined && !process.env.CI)("against gguf (needs GGUF_PYTHON)", () => {
  let oracle: NumPy;
  beforeAll(async () => {
    oracle = new NumPy(process.env, python);
    await oracle.setup(SETUP);
  });
  afterAll(() => oracle.close());

  test.each(formats)("any bytes decode to the same weights: %s", async (format) => {
    const data = randomBytes([300, 3 * blockFormats[format].bytes]);
    const expected = await oracle.call("decode", RawArray.of(data), format);
    onEveryBackend((label) => {
      const weights = new nd.QuantizedMatrix(data, { format }).dequantize();
      expect(difference(weights, expected), label).toBeUndefined();
    });
  });

  test.each(formats)("a file that it writes gives the same weights: %s", async (format) => {
    const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, "w.gguf");
    const blocks = RawArray.of(randomMatrix(format, 7, 3).data);
    // Under Wine, Python has other paths than Node.
    writeFileSync(path, (await oracle.call("file_of", blocks, format)).content);
    const expected = await oracle.call("decode", blocks, format);
    for (const mmap of [false, true]) {
      using matrix = (await nd.loadGguf(path, { mmap })).tensors.get("w");
      expect(matrix.format).toBe(format);
      expect(difference(matrix.dequantize(), expected)).toBeUndefined();
      expect(difference((await nd.loadNamed(path, { mmap })).get("w"), expected)).toBeUndefined();
    }
  });

  test.each(["q8_0", "q4_0"])("weights encode to the same bytes: %s", async (format) => {
    const weights = nd.concat([
      rng.normal({ shape: [3000, 96], dtype: "float32" }),
      // Ties, both of sizes and in rounding.
      rng.integers({ low: -16, high: 17, shape: [40, 96], dtype: "int32" }).astype("float32"),
      rng.integers({ low: -254, high: 255, shape: [400, 96], dtype: "int32" }).astype("float32"),
      rng.normal({ shape: [5, 96], scale: 1e-7, dtype: "float32" }),
      nd.zeros([1, 96], { dtype: "float32" }),
    ]);
    const expected = await oracle.call("encode", RawArray.of(weights), format);
    onEveryBackend((label) => {
      for (const given of [weights, weights.T.copy().T.astype("float64")])
        expect(difference(nd.quantize(given, { format }).data, expected), label).toBeUndefined();
    });
  });
});

describe.each(formats)("linear with %s", (format) => {
  const { items, bytes } = blockFormats[format];

  test("is the product with the decoded weights, around every stripe, tile and task", () => {
    const lengths = items === 32 ? [1, 2, 3, 7, 8, 9, 18] : [1, 3];
    const shapes = [
      [1, 1],
      [1, 37],
      [2, 3],
      [7, 17],
      [15, 2],
      [27, 131],
    ];
    const cases = lengths.flatMap((blocks) =>
      shapes.map(([rows, columns]) => [
        exactRows(rows, blocks * items),
        randomMatrix(format, columns, blocks),
      ]),
    );
    cases.push([exactRows(1, 1024), randomMatrix(format, 1501, 1024 / items)]);
    cases.push([exactRows(70, 8192), randomMatrix(format, 19, 8192 / items)]);
    onEveryBackend((label) => {
      for (const [x, matrix] of cases)
        expect(errorOf(nd.linear(x, matrix), x, matrix), `${label} ${x.shape} ${matrix}`).toBeLessThan(2e-6);
    });
  });

  test("rounds x by no more than half a step, and gives each row the bits that it would get alone", () => {
    const matrix = randomMatrix(format, 45, items === 32 ? 11 : 2);
    const x = rng.normal({ shape: [13, matrix.shape[1]], dtype: "float32" });
    const steps = x.abs().reshape([13, -1, 16]).max({ axis: 2 }).divide(127);
    const bound = nd.repeat(steps, 16, { axis: 1 }).matmul(matrix.dequantize().abs().T).multiply(0.5);
    onEveryBackend((label) => {
      const product = nd.linear(x, matrix);
      const errors = product.subtract(x.matmul(matrix.dequantize().T)).abs();
      expect(errors.divide(bound).max().item(), label).toBeLessThan(0.5);
      for (const row of [0, 9, 12])
        expect(nd.linear(x.at(row), matrix).toArray(), label).toEqual(product.at(row).toArray());
    });
  });

  test("reads blocks wherever they lie, and nothing from the rows beside them", () => {
    const matrix = randomMatrix(format, 9, 3);
    const x = exactRows(3, 3 * items);
    const surrounded = nd
      .full([9, 3 * bytes + 301], 255, { dtype: "uint8" })
      .slice(":", nd.span(1, 1 + 3 * bytes));
    surrounded.assign(matrix.data);
    const layouts = [
      surrounded,
      matrix.data.T.copy().T,
      nd.flip(nd.flip(matrix.data, { axis: 0 }).copy(), { axis: 0 }),
    ];
    onEveryBackend((label) => {
      for (const rows of [x, x.at(0), x.T.copy().T, x.astype("float64")]) {
        const expected = nd.linear(rows, matrix).toArray();
        for (const data of layouts)
          expect(nd.linear(rows, new nd.QuantizedMatrix(data, { format })).toArray(), label).toEqual(
            expected,
          );
      }
    });
  });

  test("gives NaN for just the rows of x that are not finite, and takes huge and tiny ones", () => {
    const matrix = randomMatrix(format, 5, 2);
    const exact = exactRows(1, 2 * items);
    const x = exact.multiply([[1], [1], [1], [2 ** 100], [2 ** -100]]).astype("float32");
    x.set([0, 3], Number.NaN);
    x.set([1, 40], Number.NEGATIVE_INFINITY);
    onEveryBackend((label) => {
      const product = nd.linear(x, matrix);
      expect(nd.isnan(product).sum({ axis: 1 }).toArray().map(Number), label).toEqual([5, 5, 0, 0, 0]);
      expect(errorOf(product.slice("2:"), x.slice("2:"), matrix), label).toBeLessThan(2e-6);
    });
  });
});
