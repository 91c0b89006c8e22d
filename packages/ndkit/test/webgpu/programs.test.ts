// Random programs of views, writes, reductions and disposals, which the queue fuses in ways that no one has planned.
import * as nd from "ndkit";
import { afterEach, test } from "vitest";
import { onEachDriver } from "./compare.ts";

const RUNS = Number(process.env.NDKIT_TEST_RUNS ?? 6);
const FIRST_SEED = Number(process.env.NDKIT_TEST_SEED ?? 0);
const STEPS = 16;

/** Each takes two square arrays and gives another. Items stay small whole numbers, so that every result is exact. */
const steps = [
  (a, b) => a.add(b),
  (a, b) => nd.clip(a.multiply(b), -9, 9),
  (a, b) => nd.where(a.greater(b), a, b.negative()),
  (a) => a.T,
  (a) => a.slice("::-1"),
  (a) => nd.roll(a, 2, { axis: 1 }),
  (a, b) => nd.concat([a.slice(":3"), b.slice("3:")]),
  (a, b) => a.subtract(b.max({ axis: 1, keepdims: true })),
  (a, b) => nd.clip(a.add(b.sum({ axis: 0 })), -9, 9),
  (a, b) => a.subtract(b.min()),
  (a, b) => nd.clip(a.matmul(b), -9, 9),
  (a, b) => nd.take(a, b.argmax({ axis: 1 }), { axis: 0 }),
  (a) => nd.sort(a),
  (a) => a.astype("int8").astype("float32"),
  (a, b) => nd.maximum(a, b, { out: a }),
  (a, b) => nd.zerosLike(a).add(b.at(1)),
  (a, b) => {
    a.slice("1:").assign(b.slice(":-1"));
    return a;
  },
  (a, b) => {
    a.put([b.less(0)], 2);
    return a;
  },
  (a, b) => {
    const middle = a.add(1);
    const result = middle.subtract(b);
    middle.dispose();
    return result;
  },
  (a) => {
    nd.evaluate(a);
    return a;
  },
];

afterEach(() => nd.configure({ defer: undefined }));

onEachDriver(({ same }) => {
  test.each(Array.from({ length: RUNS }, (_, i) => FIRST_SEED + i))("program %i", (seed) => {
    const rng = nd.random.defaultRng(seed);
    const length = [5, 8, 70][seed % 3];
    nd.configure({ defer: seed % 5 !== 4 });
    const choices = rng.random({ shape: [STEPS, 3] }).toArray();
    const inputs = [0, 1].map(() =>
      rng.integers({ low: -4, high: 5, shape: [length, length] }).astype("float32"),
    );
    return same((...arrays) => {
      const pick = (list, choice) => list[Math.floor(choice * list.length)];
      for (const [step, a, b] of choices)
        arrays.push(pick(steps, step)(pick(arrays.slice(-3), a), pick(arrays, b)));
      return arrays.filter((_, i) => i % 3 === 2).reverse();
    }, inputs);
  });
});
