import { layouts, pick, sample, spread } from "../src/index.ts";

/** Shapes on either side of the accumulators, runs and tiles into which a reduction is cut. */
const boundaryShapes = [[32], [64], [4096], [4097], [70, 10], [257, 3], [33, 1025], [3, 4100], [300, 2, 17]];

/** Each array with no axis and with some others, and each boundary shape along every axis. */
export function* reductionCalls(dtypes, values, { severalAxes = true } = {}) {
  for (const x of spread(dtypes, values)) {
    const ndim = x.shape.length;
    yield [x];
    if (ndim > 0) yield [x, { axis: pick([0, -1, ndim >> 1]), keepdims: pick([true, false]) }];
    if (ndim > 2 && severalAxes) yield [x, { axis: pick([[0, 2], [-1, 1], [0, 1], []]) }];
  }
  for (const shape of boundaryShapes) {
    for (const axis of shape.keys()) yield [sample(pick(dtypes), shape, pick(layouts), values), { axis }];
  }
  yield [sample(dtypes.at(-1), [2, 3]), { axis: 2 }];
}
