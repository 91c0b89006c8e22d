// Layers, gradients and optimisers, unchanged.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as nd from "ndkit";
import { expect, onTestFinished, test } from "vitest";
import { below, normal, onEachDriver } from "./compare.ts";

const CLOSE = 1e-5;

/** A function's result, and the gradients of a weighted sum of it. */
const withGradients =
  (f) =>
  (...inputs) => [
    f(...inputs),
    ...nd.grad((own) =>
      f(...own)
        .sin()
        .sum(),
    )(inputs),
  ];

onEachDriver((own) => {
  test.each([
    [
      "attention",
      (q, k, v) => nd.attention(q, k, v, { causal: true }),
      [
        [2, 4, 10, 4],
        [2, 2, 10, 4],
        [2, 2, 10, 4],
      ],
    ],
    ["layerNorm", (x, weight, bias) => nd.layerNorm(x, { weight, bias }), [[6, 20], [20], [20]]],
    ["rmsNorm", (x, weight) => nd.rmsNorm(x, { weight }), [[6, 20], [20]]],
    ["maxPool2d", (x) => nd.maxPool2d(x, 3, { stride: 2, padding: 1 }), [[2, 3, 7, 7]]],
    ["avgPool2d", (x) => nd.avgPool2d(x, 2), [[2, 3, 6, 6]]],
    [
      "embedding",
      (table) =>
        nd.embedding(
          [
            [1, 3],
            [3, 0],
          ],
          table,
        ),
      [[5, 4]],
    ],
    ["gelu of linear", (x, w, bias) => nd.gelu(nd.linear(x, w, { bias })), [[5, 6], [7, 6], [7]]],
    ["groupNorm", (x, weight) => nd.groupNorm(x, 2, { weight }), [[2, 4, 5], [4]]],
    [
      "conv1d",
      (x, w) => nd.conv1d(x, w, { stride: 2 }),
      [
        [1, 2, 9],
        [1, 2, 3],
      ],
    ],
    [
      "convTranspose2d",
      (x, w) => nd.convTranspose2d(x, w, { stride: 2 }),
      [
        [1, 2, 3, 3],
        [2, 1, 2, 2],
      ],
    ],
    ["adaptive pooling", (x) => nd.adaptiveMaxPool2d(x, 2).add(nd.adaptiveAvgPool2d(x, 2)), [[1, 2, 5, 5]]],
    [
      "rope",
      (x) => nd.rope(x, { offset: 3 }).add(nd.rope(x, { interleaved: true, positions: [4, 1, 9] })),
      [[2, 3, 8]],
    ],
    [
      "each loss",
      (x, y) =>
        nd.stack([
          nd.mseLoss(x, y),
          nd.huberLoss(x, y),
          nd.binaryCrossEntropyWithLogits(x, nd.sigmoid(y)),
          nd.binaryCrossEntropy(nd.sigmoid(x), nd.sigmoid(y)),
        ]),
      [
        [4, 3],
        [4, 3],
      ],
    ],
    ["checkpoint", (x) => nd.checkpoint((own) => own.tanh().multiply(own))(x), [[5]]],
    ["dropout", (x) => nd.dropout(x, 0.3, { rng: nd.random.defaultRng(1) }), [[5, 33]]],
    ["sort", (x) => nd.sort(x).multiply(nd.cumulativeSum(x, { axis: -1 })), [[3, 9]]],
  ])("%s and its gradients", (_, f, shapes) =>
    own.same(
      withGradients(f),
      shapes.map((shape) => normal(...shape)),
      CLOSE,
    ),
  );

  test.each([32_768, 32_769, 32_771, 49_150])(
    "dropout of %i items draws what the cpu does, and leaves the stream there",
    (size) =>
      own.same(
        (x) => {
          const rng = nd.random.defaultRng(size);
          const dropped = [0, 1, 2].map(() => nd.dropout(x, 0.5, { rng }));
          return [...dropped, rng.integers({ high: 2 ** 32, shape: [3], dtype: "uint32" }).to(x.device)];
        },
        [normal(size)],
      ),
  );

  test("rope takes positions and scaling that lie on the device, however far along", () =>
    own.same(
      (x, positions, scaling) => [
        nd.rope(x, { positions }),
        nd.rope(x, { offset: 100_000, scaling }),
        nd.grad((own) => nd.rope(own, { positions, scaling, interleaved: true }).multiply(x).sum())(x),
      ],
      [normal(2, 5, 8), below(2 ** 24, 2, 5), normal(4).abs().add(1)],
      2e-6,
    ));

  test("forward and second derivatives, fuse and evaluateAsync", async () => {
    const f = (x) => x.square().multiply(x).sum();
    await own.same(
      (x) => [nd.jvp(f, x, x).tangent, nd.hessian(f)(x), nd.jacobian(nd.tanh)(x), nd.fuse(f)(x)],
      [normal(3)],
      CLOSE,
    );
    const result = await nd.evaluateAsync(() => f(nd.ones(2, { dtype: "float32" }).to(own.gpu)));
    expect((await result.toHost()).item()).toBe(2);
  });

  test("a gradient does not cross devices, and that of an unused parameter lies beside it", () => {
    expect(() => nd.grad((x) => x.to(own.gpu).sum())(normal(2))).toThrow(nd.GradientError);
    const [, unused] = nd.grad(([x]) => x.sum())([normal(2).to(own.gpu), normal(2).to(own.gpu)]);
    expect(unused.device).toBe(own.gpu);
  });

  test("a checkpoint that does not repeat itself fails at the next toHost", async () => {
    const factors = [normal(3).to(own.gpu), normal(3).to(own.gpu)];
    const block = nd.checkpoint((x) => x.multiply(factors.pop()));
    const gradient = nd.grad((x) => block(x).sum())(normal(3).to(own.gpu));
    await expect(gradient.toHost()).rejects.toThrow(nd.GradientError);
  });

  test("layers keep their buffers on the device, and clipping works", () =>
    own.same(
      (x) => {
        const rng = nd.random.defaultRng(3);
        const layers = new nd.layers.Sequential(
          new nd.layers.Linear(4, 3, { rng }),
          new nd.layers.BatchNorm1d(3),
        );
        const model = nd.tree.map(layers, (array) => array.to(x.device));
        const gradient = nd.grad((m) => m.forward(x, { training: true }).sin().sum())(model);
        const { grad, norm } = nd.optim.clipByNorm(gradient, 0.5);
        nd.optim.sgd(model, { learningRate: 0.1, momentum: 0.9 }).step(nd.optim.clipByValue(grad, 0.2));
        return [norm, ...nd.tree.flatten(model).values(), model.forward(x, { training: false })];
      },
      [normal(6, 4)],
      1e-4,
    ));

  const train = (params, optimiser, x, labels) => {
    const { value, grad } = nd.valueAndGrad(([w, bias, last]) =>
      nd.crossEntropy(nd.linear(nd.relu(nd.linear(x, w, { bias })), last), labels),
    )(params);
    optimiser.step(grad);
    return value;
  };
  const newParams = () => [normal(12, 10), normal(12), normal(3, 12)];

  test.each(["sgd", "adamW"])("%s trains as on the cpu", (name) =>
    own.same(
      (x, labels, ...params) => {
        const optimiser = nd.optim[name](params, { learningRate: 0.01 });
        return [...[0, 1, 2].map(() => train(params, optimiser, x, labels)), ...params];
      },
      [normal(16, 10), below(3, 16), ...newParams()],
      CLOSE,
    ),
  );

  test("a run is saved as it is at the call, and resumes on either device", async () => {
    const directory = await mkdtemp(join(tmpdir(), "ndkit-"));
    onTestFinished(() => rm(directory, { recursive: true }));
    const path = join(directory, "run.safetensors");
    const batch = [normal(16, 10), below(3, 16)];
    const newRun = (device) => {
      const params = newParams().map((x) => x.to(device));
      return {
        params,
        tied: params[0],
        optimiser: nd.optim.adamW(params, { learningRate: 0.1 }),
        steps: nd.array(0),
      };
    };
    const step = ({ params, optimiser, steps }) => {
      steps.assign(steps.add(1));
      train(params, optimiser, ...batch.map((x) => x.to(params[0].device)));
      return params[0].toHost();
    };
    const run = newRun(own.gpu);
    await step(run);
    const [, expected] = await Promise.all([nd.saveCheckpoint(path, run), step(run)]);
    for (const device of [own.gpu, "cpu"]) {
      const resumed = await nd.loadCheckpoint(path, newRun(device));
      expect([resumed.steps.item(), resumed.params[0].device]).toEqual([1, device]);
      nd.testing.assertClose(await step(resumed), expected, { rtol: 0, atol: device === "cpu" ? 1e-4 : 0 });
    }
  });

  test.each([
    ["a layer norm", (x) => nd.layerNorm(x)],
    ["a sum over axes apart, one of which has one item", (x) => x.reshape([6, 20, 1]).sum({ axis: [0, 2] })],
    ["a map that reads a number computed from a number", (x) => x.divide(x.at(0, 0).abs().add(1).sqrt())],
  ])("%s is one dispatch", async (_, f) => {
    const x = normal(6, 20);
    const before = own.gpu.usage().dispatches;
    nd.testing.assertClose(await f(x.to(own.gpu)).toHost(), f(x), { rtol: 0, atol: CLOSE });
    expect(own.gpu.usage().dispatches - before).toBe(1);
  });

  test("an iterator cuts its batches where its arrays lie", () =>
    own.same(
      (data) =>
        Array.from(
          new nd.NDArrayIter({ data, batchSize: 4, shuffle: true, seed: 1 }),
          (batch) => batch.data[0],
        ),
      [normal(10, 3)],
    ));

  test("a product keeps its shader when its depth comes to be split", async () => {
    const shadersAfter = async (rows, depth) => {
      await normal(rows, depth).to(own.gpu).matmul(normal(depth, rows).to(own.gpu)).toHost();
      return own.gpu.usage().shaders;
    };
    // The first has the pass that adds the parts.
    expect(await shadersAfter(12, 2048)).toBe(await shadersAfter(12, 64));
  });

  test("neither a later step nor a new batch size compiles a shader", async () => {
    const { gpu } = own;
    const params = newParams().map((x) => x.to(gpu));
    const optimiser = nd.optim.adamW(params);
    const counts = [];
    for (const size of [20, 20, 20, 24, 28]) {
      await train(params, optimiser, normal(size, 10).to(gpu), below(3, size).to(gpu)).toHost();
      counts.push(gpu.usage().shaders);
    }
    expect(counts).toEqual(counts.map(() => counts[0]));
  });
});
