// Trains a small network, and prints the backend, each epoch's mean loss and the accuracy on unseen points.
import * as nd from "ndkit";

const { Linear, Sequential } = nd.layers;
const rng = nd.random.defaultRng(1);

/** The label of a point says whether its coordinates have the same sign, which no linear model can tell. */
function drawPoints(count) {
  const data = rng.normal({ shape: [count, 2], dtype: "float32" });
  return { data, label: data.prod({ axis: 1 }).greater(0).astype("int32") };
}

const model = new Sequential(new Linear(2, 32, { rng }), nd.relu, new Linear(32, 2, { rng }));
const optimiser = nd.optim.adamW(model, { learningRate: 0.01 });
const lossAndGrad = nd.valueAndGrad((m, x, y) => nd.crossEntropy(m.forward(x), y));
const batches = new nd.NDArrayIter({ ...drawPoints(512), batchSize: 64, shuffle: true, seed: 1 });

const losses = Array.from({ length: 30 }, () => {
  const ofBatches = [];
  for (const { data, label } of batches) {
    const { value, grad } = lossAndGrad(model, data[0], label[0]);
    optimiser.step(grad);
    ofBatches.push(value.item());
  }
  return nd.mean(ofBatches).item();
});

const unseen = drawPoints(1000);
const accuracy = model.forward(unseen.data).argmax({ axis: 1 }).equal(unseen.label).mean().item();
console.log(JSON.stringify({ backend: nd.backend().name, losses, accuracy }));
