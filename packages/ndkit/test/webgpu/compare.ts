// Runs the same function on the cpu and on each software adapter.
import { drivers } from "@ndkit/harness/webgpu";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect } from "vitest";

const rng = nd.random.defaultRng(7);

export const normal = (...shape) => rng.normal({ shape }).astype("float32");
export const below = (high, ...shape) => rng.integers({ high, shape, dtype: "int32" });
/** Small whole numbers, whose sums and products are exact in any order. */
export const whole = (...shape) =>
  below(9, ...shape)
    .subtract(4)
    .astype("float32");

/** Describes tests for each driver. `own.gpu` is there once they run, and `own.same` compares with the cpu. */
export function onEachDriver(
  define,
  open = async (driver) => nd.webgpu({ adapter: await driver.requestAdapter() }),
) {
  for (const driver of drivers) {
    describe.skipIf(driver.isMissing)(driver.title, () => {
      const own = {
        driver,
        /** `tolerance` is relative to the largest item of each result. */
        async same(f, inputs, tolerance = 0) {
          const expected = [f(...inputs.map((x) => x.copy()))].flat();
          const results = [f(...inputs.map((x) => x.to(own.gpu)))].flat();
          expect(results).toHaveLength(expected.length);
          for (const [i, result] of results.entries()) {
            expect(result.device).toBe(own.gpu);
            const found = await result.toHost();
            expect([found.dtype, found.shape]).toEqual([expected[i].dtype, expected[i].shape]);
            const largest =
              tolerance && nd.where(nd.isfinite(expected[i]), expected[i].abs(), 0).max().item();
            nd.testing.assertClose(found, expected[i], {
              rtol: 0,
              atol: tolerance * largest,
              equalNan: true,
            });
          }
        },
      };
      beforeAll(async () => {
        own.gpu = await open(driver);
      });
      afterAll(() => own.gpu?.destroy());
      define(own);
    });
  }
}

/** Opens a GPU whose GPUDevice `change` has seen first, and whose adapter has `claims` for its info. */
export async function openWith(driver, change, claims = undefined) {
  const adapter = await driver.requestAdapter();
  const { features, limits, info } = adapter;
  const requestDevice = async (descriptor) => {
    const device = await adapter.requestDevice(descriptor);
    change(device);
    return device;
  };
  return nd.webgpu({ adapter: { features, limits, info: claims ?? info, requestDevice } });
}
