// The values alone are found from the squares of a band's entries, which underflow long before the entries do.
import { expect, test } from "vitest";
import { random } from "./matrices.ts";
import { everywhere, la, largest, nd } from "./support.ts";

const errorOf = (values, expected) =>
  largest(values.subtract(expected).divide(expected.abs().max({ axis: -1, keepdims: true })));

everywhere((dtype) => {
  test("eigvalsh keeps its digits where a square is subnormal", () => {
    const [middle, coupling] = [2.224189362306927e-24, 1.0299781248476001e-22];
    const a = [
      [8.405614110520142e-183, 0, 0],
      [coupling, middle, 0],
      [0, 5.501291494721173e-125, 1.9608820647540257e-289],
    ];
    const root = Math.hypot(middle / 2, coupling);
    const expected = nd.array([middle / 2 - root, 0, middle / 2 + root]);
    expect(errorOf(la.eigvalsh(nd.array(a, { dtype })), expected)).toBeLessThan(1e-15);
  });

  test.runIf(dtype === "float64").each([3, 6])("bands of %i whose entries have any size", (size) => {
    const exponents = random([10_000, size, size], dtype).abs().multiply(-300);
    const a = nd.pow(10, exponents).multiply(nd.eye(size).add(nd.eye(size, { k: -1 })));
    expect(errorOf(la.eigvalsh(a), la.eigh(a).eigenvalues)).toBeLessThan(2e-14);
    expect(errorOf(la.svdvals(a), la.svd(a).S)).toBeLessThan(2e-14);
  });
});
