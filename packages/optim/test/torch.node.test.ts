import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import * as nd from "@ndkit/ndarray";
import * as optim from "@ndkit/optim";
import { beforeAll, describe, expect, test } from "vitest";

const python = process.env.TORCH_PYTHON;

const METHODS = { sgd: "SGD", adam: "Adam", adamW: "AdamW" };
const NAMES = { learningRate: "lr", weightDecay: "weight_decay" };
const schedules = {
  cosine: (rate) => optim.cosineDecay(rate, 8, { end: 0.01 }),
  step: (rate) => optim.exponentialDecay(rate, 0.5, { every: 3 }),
  warmup: (rate) => optim.warmup(optim.linearDecay(rate, 5), 3),
};
const clips = {
  norm: (grad) => optim.clipByNorm(grad, 1.5).grad,
  value: (grad) => optim.clipByValue(grad, 0.5),
};

const learningRate = 0.1;
const runs = [
  ["sgd", {}],
  ["sgd", { learningRate, momentum: 0.9, dampening: 0.2, weightDecay: 0.1 }],
  ["sgd", { learningRate, momentum: 0.8, nesterov: true }, "step", "norm"],
  ["adam", {}],
  ["adam", { learningRate, betas: [0.8, 0.9], eps: 1e-3, weightDecay: 0.1 }, "cosine", "value"],
  ["adamW", {}],
  ["adamW", { learningRate, weightDecay: 0.3 }, "warmup", "norm"],
]
  .flatMap(([method, options, scheduled = null, clipped = null]) =>
    ["float64", "float32", "complex128"].map((dtype) => ({ method, options, scheduled, clipped, dtype })),
  )
  .filter(({ clipped, dtype }) => !(clipped === "value" && dtype === "complex128"));

const itemsAt = (step) =>
  [4, 2].map((length) => Array.from({ length }, (_, i) => Math.sin(step * step + 3 * i + length)));
const [start, ...gradients] = Array.from({ length: 9 }, (_, step) => itemsAt(step));

describe.skipIf(python === undefined && !process.env.CI)("against PyTorch (needs TORCH_PYTHON)", () => {
  let expected: number[][][];
  beforeAll(() => {
    const requests = runs.map(({ method, options, ...rest }) => ({
      ...rest,
      method: METHODS[method],
      options: Object.fromEntries(
        Object.entries(options).map(([name, value]) => [NAMES[name] ?? name, value]),
      ),
      start,
      gradients,
    }));
    const script = fileURLToPath(new URL("train.py", import.meta.url));
    expected = JSON.parse(
      execFileSync(python, [script], { input: JSON.stringify(requests), encoding: "utf8" }),
    );
  });

  test.each(runs.map((run, i) => [JSON.stringify(run), run, i]))(
    "%s",
    (_, { method, options, scheduled, clipped, dtype }, i) => {
      const parts = dtype === "float32" ? dtype : "float64";
      const arrays = (lists) => lists.map((items) => nd.array(items, { dtype: parts }).view(dtype));
      const params = arrays(start);
      const optimiser = { ...optim }[method](params, {
        ...options,
        ...(scheduled && { learningRate: schedules[scheduled](learningRate) }),
      });
      for (const [step, items] of gradients.entries()) {
        optimiser.step(clips[clipped]?.(arrays(items)) ?? arrays(items));
        const near = expected[i][step].map((item) => expect.closeTo(item, dtype === "float32" ? 6 : 13));
        expect(nd.concat(params).view(parts).toArray()).toEqual(near);
      }
    },
  );
});
