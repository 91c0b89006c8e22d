import { createNetwork, trainStep } from "@ndkit/examples/network";
import * as nd from "ndkit";
import { expect, test } from "vitest";

test.each([
  ["hidden", "weights"],
  ["hidden", "bias"],
  ["output", "weights"],
  ["output", "bias"],
])("the gradient of the %s %s is the slope of the loss", (layer, name) => {
  const network = createNetwork({ inputs: 3, hidden: 4, classes: 3 }, 1);
  const images = nd.random.defaultRng(2).normal({ shape: [5, 3], dtype: "float32" });
  const labels = nd.array([0, 1, 2, 1, 0], { dtype: "int32" });
  // At a learning rate of 0 a step changes no weight, and the first leaves its gradient in the velocity.
  const loss = () => trainStep(network, images, labels, 0);
  const { value, velocity } = network[layer][name];
  loss();
  const gradient = velocity.toTypedArray();
  expect(velocity.abs().max().toNumber()).toBeGreaterThan(0.02);

  const nudge = 1e-3;
  for (const [i, original] of value.toTypedArray().entries()) {
    value.data[i] = original + nudge;
    const above = loss();
    value.data[i] = original - nudge;
    const below = loss();
    value.data[i] = original;
    expect(gradient[i]).toBeCloseTo((above - below) / (2 * nudge), 2);
  }
});
