import { hasNumPy, RawArray } from "@ndkit/oracle";
import * as nd from "ndkit";
import { afterAll, describe, expect, test } from "vitest";
import { problemWith } from "../src/check.ts";
import { startJax, startNumPy, startTorch } from "../src/contenders/python.ts";
import { programsAt } from "../src/programs/index.ts";

/** Most of the arrays are still large enough to be deferred. */
const rows = programsAt(0.13);

const [numpy, torch, jax] = await Promise.all([
  hasNumPy() || process.env.CI ? startNumPy(1) : undefined,
  startTorch(1),
  startJax(1),
]);

afterAll(() => {
  nd.configure({ backend: undefined });
  for (const peer of [numpy, torch, jax]) peer?.close();
});

describe.skipIf(!numpy).each(rows)("$name", (row) => {
  const expected = async (inputs) => (await numpy.enter(row, inputs)).result;

  test.each(["auto", "wasm"])("gives NumPy's result, call after call (%s)", async (backend) => {
    nd.configure({ backend });
    const inputs = row.inputs();
    const wanted = await expected(inputs);
    for (let call = 0; call < 2; call++) {
      expect(problemWith({}, row.ndkit(...inputs), wanted, row.tolerance)).toBeUndefined();
    }
  });

  for (const [name, peer] of Object.entries({ PyTorch: torch, JAX: jax })) {
    test.skipIf(!peer)(`is the same program in ${name}`, async () => {
      const inputs = row.inputs();
      const { result } = await peer.enter(row, inputs);
      expect(problemWith(peer, result, await expected(inputs), row.tolerance)).toBeUndefined();
    });
  }
});

test("a peer may round otherwise, but not give other items, another dtype or fewer results", () => {
  const x = nd.array([1, 2, 3], { dtype: "float32" });
  const problem = (...parts) => problemWith({ isPeer: true }, parts, [x, x].map(RawArray.of), { ulps: 8 });
  expect(problem(x, x.multiply(1.0001))).toBeUndefined();
  for (const last of [
    [x.multiply(1.01)],
    [x.divide(0).multiply(0)],
    [x.astype("float64")],
    [x.slice(":2")],
    [],
  ]) {
    expect(problem(x, ...last)).toMatch("not NumPy's");
  }
});
