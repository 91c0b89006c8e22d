import { backends } from "@ndkit/harness/portable";
import * as la from "@ndkit/linalg";
import * as nd from "@ndkit/ndarray";
import { afterAll, beforeAll, describe, expect } from "vitest";

/** Expects an error of that name, whose message contains `message`. */
export const fails = (run, name, message) =>
  expect(run).toThrow(expect.objectContaining({ name, message: expect.stringContaining(message) }));

/** Defines the same tests for each backend, with real and with complex entries. */
export function everywhere(defineTests) {
  const settings = backends.flatMap((backend) => [
    [backend, "float64"],
    [backend, "complex128"],
  ]);
  describe.each(settings)("on the %s backend, in %s", (backend, dtype) => {
    beforeAll(() => void nd.configure({ backend }));
    afterAll(() => void nd.configure({ backend: undefined }));
    defineTests(dtype, backend);
  });
}

export const adjoint = (a) => nd.conj(a).mT;

/** The largest magnitude, which squares nothing and relies on nothing under test. NaN if there is one. */
export const largest = (a) => (a.size === 0 ? 0 : nd.max(nd.abs(a)).toNumber());

/** The greatest sum of magnitudes in a column. */
export const oneNorm = (a) => largest(nd.sum(nd.abs(a), { axis: -2 }));

/** The multiple of n × ε that is allowed. LAPACK's own tests allow from 20 to 50, in the same norm. */
const ALLOWED = 10;

/** Expects `error` to be within a small multiple of n × ε of `scale`, where n is the longer side of `a`. */
export function expectSmall(what, error, scale, a) {
  const epsilon = nd.finfo(a.dtype).eps;
  const unit = Math.max(...a.shape.slice(-2), 2) * epsilon;
  const ratio = oneNorm(error) === 0 ? 0 : oneNorm(error) / scale / unit;
  expect(ratio, `${what}, shape [${a.shape}]`).toBeLessThanOrEqual(ALLOWED);
}

export function expectOrthonormal(what, q, a) {
  expectSmall(
    `orthogonality of ${what}`,
    adjoint(q)
      .matmul(q)
      .subtract(nd.eye(q.shape.at(-1))),
    1,
    a,
  );
}

export const expectProduct = (product, a) => expectSmall("the residual", product.subtract(a), oneNorm(a), a);
export const expectZero = (a) => expect(largest(a)).toBe(0);

export { la, nd };
