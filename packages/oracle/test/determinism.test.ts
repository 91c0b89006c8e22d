// Results depend on the items alone: not on their layout, nor on the number of threads.
import * as fc from "fast-check";
import * as nd from "ndkit";
import { expect, test } from "vitest";
import {
  difference,
  everyBackend,
  layouts,
  ordinary,
  RawArray,
  realDTypes,
  sample,
  seed,
} from "../src/index.ts";

const length = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 200, max: 5000 }));
const arrays = fc
  .record({
    dtype: fc.oneof(fc.constant("float32"), fc.constantFrom(...realDTypes)),
    shape: fc
      .array(length, { minLength: 2, maxLength: 3 })
      .filter((shape) => shape.reduce((a, b) => a * b) < 2e5),
    layout: fc.constantFrom(...layouts),
    axis: fc.constantFrom(undefined, 0, 1, -1),
  })
  .map(({ dtype, shape, layout, axis }) => {
    seed(`${dtype}${shape}`);
    return { x: sample(dtype, shape, layout, ordinary).forNdkit(), axis };
  });

/** These have no step that an instruction set may fuse, so even backends agree to the bit. */
const exactEverywhere = {
  add: (x) => x.add(x.slice("::-1")),
  sum: (x, axis) => x.sum({ axis }),
  mean: (x, axis) => x.mean({ axis }),
  argmax: (x, axis) => x.argmax({ axis }),
};

const exactOnEachBackend = {
  tanh: (x) => x.tanh(),
  softmax: (x, axis) => nd.softmax(x, { axis }),
  matmul: (x) => x.slice("...", ":70", ":").matmul(x.mT.slice("...", ":90")),
};

function holdsFor(run, groupsOfSettings) {
  const property = fc.property(arrays, ({ x, axis }) => {
    for (const group of groupsOfSettings) {
      nd.configure({ ...group[0], threads: 1 });
      const expected = RawArray.of(run(x.copy(), axis));
      for (const settings of group) {
        nd.configure(settings);
        expect(difference(run(x, axis), expected)).toBeUndefined();
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
}

test.each(Object.entries(exactEverywhere))("%s depends on neither layout, threads nor backend", (_, run) => {
  holdsFor(run, [everyBackend()]);
});

test.each(Object.entries(exactOnEachBackend))("%s depends on neither layout nor threads", (_, run) => {
  holdsFor(
    run,
    everyBackend().map((settings) => [settings, { ...settings, threads: 8 }]),
  );
});
