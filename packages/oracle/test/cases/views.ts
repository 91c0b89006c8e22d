import * as nd from "ndkit";
import { layouts, pick, sample, spelt, spread, uniform } from "../../src/index.ts";
import { anySlice } from "../slices.ts";

// The checker's own views are made with it.
export const notInNumPy = ["span"];

const each = (argumentsFor) => () => [...spread(nd.dtypes)].map((x) => [x, ...argumentsFor(x.shape)]);

export const cases = {
  reshape: {
    calls: () => [
      ...each((shape) => [pick([[-1], shape.toReversed(), [1, ...shape, 1], [shape.at(-1) ?? 1, -1]])])(),
      ...layouts.flatMap((layout) =>
        [[4, 6], [2, 12], [2, 2, 3, 2], [24], [5, -1], [-1, -1]].map((shape) => [
          sample("int16", [4, 3, 2], layout),
          shape,
        ]),
      ),
    ],
  },
  permuteDims: { calls: each((shape) => [[...shape.keys()].map((axis) => axis - 1)]) },
  matrixTranspose: { calls: each(() => []) },
  broadcastTo: {
    calls: each((shape) => [pick([[2, ...shape], shape.map((length) => (length === 1 ? 3 : length)), [5]])]),
  },
  slice: {
    numpy: "lambda x, *items: x[items]",
    ndkit: (x, ...items) => x.slice(...items),
    calls: () =>
      Array.from({ length: 300 }, () => {
        const others = [anySlice(), anySlice(), pick([-5, -1, 0, 2, 4]), nd.newaxis, spelt("...", "...")];
        const items = [anySlice(), ...others.filter(() => uniform() < 0.4)].sort(() => uniform() - 0.5);
        return [sample("int32", [4, 5, 3], pick(layouts)), ...items];
      }),
  },
};
