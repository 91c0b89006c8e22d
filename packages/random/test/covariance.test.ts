import { configure } from "@ndkit/ndarray";
import { defaultRng } from "@ndkit/random";
import { expect, onTestFinished, test } from "vitest";

// A nearly singular matrix magnifies rounding, and the last bit of a pivot decides how it is factored.
test.each([3, 8, 21, 70])(
  "a covariance of order %i gives the same draws on both backends, whatever its rank",
  (n) => {
    onTestFinished(() => configure({ backend: undefined }));
    for (const rank of [n - 2, n - 1, n]) {
      const root = defaultRng(rank).normal({ shape: [n, rank] });
      const options = { mean: Array(n).fill(0), cov: root.matmul(root.T).toArray() };
      const [plain, compiled] = ["wasm", "auto"].map((backend) => {
        configure({ backend });
        return defaultRng(1).multivariateNormal(options).toArray();
      });
      expect(compiled).toEqual(plain.map((item) => expect.closeTo(item, 12)));
    }
  },
);
