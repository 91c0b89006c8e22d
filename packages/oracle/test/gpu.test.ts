// The cases again, on software adapters. A function gives NumPy's answers there, unless it is listed here.
import { drivers, lavapipe } from "@ndkit/harness/webgpu";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { awkward, checkOnGpu, hasNumPy, NumPy, ordinary, realDTypes, sample } from "../src/index.ts";

const files = Object.entries(import.meta.glob("./cases/*.ts", { eager: true }));
const words = (...lines) => lines.flatMap((line) => line.split(" "));
const within = (space, ...lines) => words(...lines).map((name) => `${space}.${name}`);

/** Their cases have no array to put on a device. */
const WITHOUT_ARRAYS = words(
  "broadcastShapes zeros empty ones full eye arange isdtype indices fft.fftfreq fft.rfftfreq signal.getWindow",
);

/** They throw an error that points to `toHost`. */
const ON_HOST = [
  ...words(
    "nonzero flatnonzero argwhere uniqueValues uniqueCounts uniqueInverse uniqueAll union1d setxor1d setdiff1d intersect1d",
    "allclose arrayEqual linspace logspace geomspace polyfit rankdata digitize interp lgamma signal.stft signal.istft",
  ),
  ...within("fft", "fft ifft rfft irfft hfft ihfft fftn ifftn rfftn irfftn"),
  ...within(
    "linalg",
    "cholesky qr lu det slogdet inv solve solveTriangular lstsq svd svdvals matrixRank pinv",
  ),
  ...within("linalg", "eigh eigvalsh eig eigvals cond"),
  ...within("sparse", "fromDense fromCoordinates vstack"),
  ...within("CsrMatrix", "matmul sum index toCoordinates"),
  "draws among categories",
  "the rules for bins",
  "the digamma row",
  "the trigamma row",
];

/** They throw that for some arguments: a mask, a count that is an array, or no axis where the result would be a boolean. */
const PARTLY_ON_HOST = words(
  "all any index put addAt insert delete repeat oneHot searchsorted isin linalg.matrixPower random.defaultRng",
  "histogram histogram2d bincount reduceByGroup signal.convolve signal.correlate signal.lfilter",
);

/** Exact in float64 and int64, which shaders make of pairs of words. */
const wideCases = {
  ...Object.fromEntries(
    words("add subtract multiply divide remainder less maximum").map((name) => [
      name,
      (dtype) => ({
        tolerance: { anyZero: name === "maximum" },
        calls: () => [[0, 1].map(() => sample(dtype, [4000]))],
      }),
    ]),
  ),
  ...Object.fromEntries(
    words("sqrt floor round").map((name) => [name, (dtype) => ({ calls: () => [[sample(dtype, [4000])]] })]),
  ),
};

const isCI = Boolean(process.env.CI);

for (const driver of drivers) {
  // SwiftShader is the slower.
  const runs = Number(process.env.NDKIT_TEST_RUNS ?? (driver === lavapipe ? 2 : 1));

  describe.skipIf(driver.isMissing || (!isCI && !hasNumPy()))(`against NumPy, on ${driver.title}`, () => {
    let numpy: NumPy;
    let gpu: nd.WebGpu;
    beforeAll(async () => {
      numpy = new NumPy();
      for (const [, { python = "" }] of files) await numpy.setup(python);
      gpu = await nd.webgpu({ adapter: await driver.requestAdapter() });
    });
    afterAll(() => {
      numpy.close();
      gpu?.destroy();
    });
    const run = (name, cases) =>
      checkOnGpu(numpy, gpu, name, [cases].flat(), runs, process.env.NDKIT_TEST_SEED ?? "");

    for (const [file, { cases }] of files) {
      test.each(Object.keys(cases))(`${file.slice("./cases/".length, -".ts".length)}: %s`, async (name) => {
        const { agreed, refusals, problems } = await run(name, cases[name]);
        expect(problems).toEqual([]);
        if (WITHOUT_ARRAYS.includes(name)) expect(agreed + refusals.length).toBe(0);
        else if (ON_HOST.includes(name)) expect(refusals).not.toEqual([]);
        else if (PARTLY_ON_HOST.includes(name)) expect(agreed + refusals.length).toBeGreaterThan(0);
        else {
          expect(refusals.filter((error) => !/ in (float64|complex)/.test(error.message))).toEqual([]);
          expect(agreed).toBeGreaterThan(0);
        }
      });
    }

    test.each(Object.keys(wideCases))("%s of 64-bit numbers", async (name) => {
      const dtypes = ["float64", "int64", "uint64"];
      const outcome = await run(name, dtypes.map(wideCases[name]));
      expect(outcome).toEqual({ agreed: dtypes.length, refusals: [], problems: [] });
    });

    test.each(["float64", "int64", "uint64"])("casts to and from %s", async (wide) => {
      const cast = (from, to, values) => ({ calls: () => [[sample(from, [500], "dense", values), to]] });
      const others = realDTypes.filter((dtype) => dtype !== wide && dtype !== "bfloat16");
      // NumPy leaves open what a float that is out of range becomes.
      const valuesFor = (from, to) =>
        /float/.test(from) && /int/.test(to) ? (...at) => Math.abs(ordinary(...at)) * 30 : awkward;
      const cases = others.flatMap((other) =>
        [
          [wide, other],
          [other, wide],
        ].map(([from, to]) => cast(from, to, valuesFor(from, to))),
      );
      const outcome = await run(
        "astype",
        cases.map((own) => ({ ...own, numpy: "lambda x, to: x.astype(to)" })),
      );
      expect(outcome).toEqual({ agreed: cases.length, refusals: [], problems: [] });
    });

    test("the checker notices a wrong value", async () => {
      const calls = () => [[sample("float32", [3], "dense", ordinary)]];
      expect((await run("copy", { calls, ndkit: (x) => x.add(1e-3) })).problems).toEqual([
        expect.stringContaining("where NumPy has"),
      ]);
    });
  });
}
