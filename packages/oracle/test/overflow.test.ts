// What a call that overflows int32 leaves behind. Which calls do so is NumPy's to say, in cases/.
import * as nd from "ndkit";
import { beforeAll, describe, expect, test } from "vitest";
import { everyBackend } from "../src/index.ts";
import { boundaryLengths, MAX } from "./int32-calls.ts";

const twos = (shape, dtype = "int32") => nd.full(shape, 2, { dtype });
const column = (x) => x.reshape([-1, 1]);

/** Each writes a result to `out` for each item of `x`, and overflows at an item that is MAX. */
const writers = {
  add: (x, out) => nd.add(x, 1n, { out }),
  subtract: (x, out) => nd.subtract(-2n, x, { out }),
  multiply: (x, out) => nd.multiply(x, x, { out }),
  square: (x, out) => nd.square(x, { out }),
  pow: (x, out) => nd.pow(x, twos(x.shape), { out }),
  "pow by a scalar": (x, out) => nd.pow(x, 3n, { out }),
  matmul: (x, out) => nd.matmul(column(x), twos([1]), { out }),
  vecdot: (x, out) => nd.vecdot(column(x), twos([1]), { out }),
  addAt: (x, out) => nd.addAt(out, nd.arange(x.size, { dtype: "int32" }), x),
  "a fused add": (x, out) => nd.fuse(() => nd.add(nd.positive(x), 1n, { out }))(),
};

const bytesOf = (x) => Buffer.from(x.toTypedArray().buffer);

describe.each(everyBackend().map((settings) => [settings.isa ?? "wasm", settings]))(
  "on %s",
  (_, settings) => {
    beforeAll(() => void nd.configure(settings));

    test.each(Object.entries(writers))("%s leaves out as it was, wherever the overflow lies", (_, write) => {
      for (const length of boundaryLengths) {
        for (const place of [0, length - 1]) {
          const x = twos([length]);
          x.set([place], MAX);
          for (const out of [twos([length]), twos([2 * length]).slice("::-2"), x]) {
            const before = bytesOf(out);
            expect(() => write(x, out), `${place} of ${length}`).toThrow(nd.PrecisionError);
            expect(bytesOf(out).equals(before), `${place} of ${length}`).toBe(true);
          }
          // The failure must not outlast its call.
          x.set([place], 2);
          const out = twos([length]);
          write(x, out);
          expect(nd.any(out.equal(2))).toBe(false);
        }
      }
    });

    test("a wider out does not make a sum of two int32 wrap", () => {
      const out = twos([1], "int64");
      expect(() => nd.add(nd.full([1], MAX, { dtype: "int32" }), twos([1]), { out })).toThrow(
        nd.PrecisionError,
      );
      expect(out.toArray()).toEqual([2n]);
    });
  },
);
