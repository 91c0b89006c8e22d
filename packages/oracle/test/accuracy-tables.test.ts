// NumPy's tables of arguments and correctly rounded results, each with the error that NumPy allows itself.
// They are not part of the repository, so these tests are skipped unless the folder is there.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import * as nd from "ndkit";
import { describe, expect, test } from "vitest";
import { everyBackend } from "../src/index.ts";

const functions = { ...nd };
const folder = new URL("../../../../shared/data/umath/", import.meta.url);
const files = existsSync(folder) ? readdirSync(folder) : [];

function readTable(file) {
  const lines = readFileSync(new URL(file, folder), "utf8").split("\n");
  return lines
    .filter((line) => line.startsWith("np."))
    .map((line) => {
      const [dtype, input, output, ulps] = line.slice("np.".length).split(",");
      return { dtype, input: BigInt(input), output: BigInt(output), ulps: BigInt(ulps) };
    });
}

/** The rows whose results are further from the table's than it allows. */
function failures(run, rows, dtype) {
  const unsigned = dtype.replace("float", "uint");
  const floats = (column) =>
    nd.view(
      nd.array(
        rows.map((row) => row[column]),
        { dtype: unsigned },
      ),
      dtype,
    );
  const [results, expected] = [run(floats("input")), floats("output")];
  const bits = nd.view(results, unsigned);
  return rows.filter(({ output, ulps }, i) => {
    if (Number.isNaN(expected.get(i))) return !Number.isNaN(results.get(i));
    const distance = BigInt(bits.get(i)) - output;
    return distance > ulps || distance < -ulps;
  });
}

describe.skipIf(files.length === 0)("NumPy's accuracy tables", () => {
  test.each(["float32", "float64"])("%s stays within their limits on every backend", (dtype) => {
    for (const file of files) {
      const run = functions[file.replace(".csv", "").replace("arc", "a")];
      const rows = readTable(file).filter((row) => row.dtype === dtype);
      expect(rows.length, file).toBeGreaterThan(100);
      for (const settings of everyBackend()) {
        const { isa } = nd.configure(settings);
        expect(failures(run, rows, dtype), `${file} on ${isa}`).toEqual([]);
      }
    }
  });
});
