// NumPy reads the CSV that we write, and we read what it writes, to the last bit.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { difference, hasNumPy, NumPy } from "../src/index.ts";

const python = `
def write(path, fmt, delimiter):
    rng = np.random.default_rng(4)
    x = rng.normal(size=(1500, 4)) * 10.0 ** rng.integers(-320, 300, (1500, 4))
    x[:, 0] = rng.normal(size=1500)
    x[1] = [np.nan, np.inf, -np.inf, -0.0]
    np.savetxt(path, x, fmt=fmt, delimiter=delimiter, header=delimiter.join("abcd"))
    return np.loadtxt(path, delimiter=delimiter)
`;

describe.skipIf(!process.env.CI && !hasNumPy())("CSV and NumPy (needs Python with NumPy 2)", () => {
  let numpy: NumPy;
  let folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "ndkit-"));
    numpy = new NumPy();
    await numpy.setup(python);
  });
  afterAll(() => {
    numpy.close();
    rmSync(folder, { recursive: true });
  });

  test.each([
    [
      [0, 1],
      [7, 4],
    ],
    [
      [-5, -4, -3, -2, -1],
      [7, 4, 9, 1, 1],
    ],
  ])("NumPy reads a first row of %j as integers", async (...rows) => {
    const [path, x] = [join(folder, "x.csv"), nd.array(rows, { dtype: "int32" })];
    await nd.writeCsv(path, x);
    const load = "lambda path: np.loadtxt(path, delimiter=',', dtype=np.int32)";
    expect(difference(x, await numpy.call(load, path))).toBeUndefined();
  });

  test.each([
    ["%.18e", " "],
    ["%.17g", ","],
    ["%.3f", ";"],
    ["%+.30e", "\t"],
  ])("%j between %j", async (format, delimiter) => {
    const path = join(folder, "x.csv");
    const expected = await numpy.call("write", path, format, delimiter);
    const { columns, data } = await nd.readCsv(path);
    expect(columns).toEqual([..."abcd"]);
    expect(difference(data, expected)).toBeUndefined();
    await nd.writeCsv(path, data);
    expect(
      difference(data, await numpy.call("lambda path: np.loadtxt(path, delimiter=',')", path)),
    ).toBeUndefined();
  });
});
