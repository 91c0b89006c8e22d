// A training loop that disposes of nothing, for Node and for Chromium. It counts WebGPU's buffers, not ndkit's books.
import * as nd from "ndkit";

const STEPS = 1000;
const BATCH_SIZE = 8;
const WIDTH = 4;

/** Keeps `held` at the number and the bytes of the buffers that the adapter's device has made and not destroyed. */
function countBuffers(adapter, held) {
  const requestDevice = adapter.requestDevice.bind(adapter);
  adapter.requestDevice = async (descriptor) => {
    const device = await requestDevice(descriptor);
    const createBuffer = device.createBuffer.bind(device);
    device.createBuffer = (options) => {
      const buffer = createBuffer(options);
      const destroy = buffer.destroy.bind(buffer);
      const count = (change) => {
        held.buffers += change;
        held.bytes += change * options.size;
      };
      count(1);
      buffer.destroy = () => {
        count(-1);
        destroy();
      };
      return buffer;
    };
    return device;
  };
  return adapter;
}

/**
 * Gives what was held after each step, and what is held now, which stays up to date. The result keeps the run alive,
 * so that what it has leaked is not collected with it.
 *
 * @param stepsPerRead How often the loop waits for its loss.
 */
export async function trainCountingBuffers(adapter, stepsPerRead) {
  const held = { buffers: 0, bytes: 0 };
  const gpu = await nd.webgpu({ adapter: countBuffers(adapter, held) });
  const rng = nd.random.defaultRng(1);
  // One layer, since each dispatch with a barrier takes SwiftShader milliseconds.
  const model = nd.tree.map(new nd.layers.Linear(WIDTH, 1, { rng }), (array) => array.to(gpu));
  const optimiser = nd.optim.adamW(model, { learningRate: 0.01 });
  const lossAndGrad = nd.valueAndGrad((own, x, targets) => nd.mseLoss(own.forward(x), targets));
  const history = [];
  let loss = NaN;
  for (let step = 1; step <= STEPS; step++) {
    const x = rng.normal({ shape: [BATCH_SIZE, WIDTH], dtype: "float32" });
    const { value, grad } = lossAndGrad(model, x.to(gpu), x.slice(":", ":1").to(gpu));
    optimiser.step(grad);
    if (step % stepsPerRead === 0) loss = (await value.toHost()).item();
    history.push({ ...held });
  }
  if (!(loss < 1e-3)) throw new Error(`the model has not learnt: its loss is ${loss}`);
  return { gpu, history, held, alive: [model, optimiser, lossAndGrad] };
}

export const peakOf = (history, measure) => Math.max(...history.map((own) => own[measure]));
