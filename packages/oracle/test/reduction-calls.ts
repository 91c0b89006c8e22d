import { layouts, pick, sample, spread } from "../src/index.ts";

/** Shapes on either side of the accumulators, runs and tiles into which a reduction is cut. */
const boundaryShapes = [
  [32],
  [64],
  [1024],
  [3, 1090],
  [4096],
  [4097],
  [70, 10],
  [257, 3],
  [33, 1025],
  [3, 4100],
  [300, 2, 17],
  [67, 45],
];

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

/** Shapes on either side of the vectors and tiles into which a scan is cut. */
const scanShapes = [[2049], [5, 2], [700, 3], [9, 5], [3, 2100], [70, 90], [35, 66, 2], [2, 3, 1030]];

/** Each array along some axis, and each scan shape along every axis, both as it lies and transposed. */
export function* scanCalls(dtypes, values) {
  for (const x of spread(dtypes, values)) {
    const ndim = x.shape.length;
    const axis = ndim > 1 ? pick([0, -1, ndim >> 1]) : pick([null, 0, -1]);
    yield [x, { axis, includeInitial: pick([true, false]) }];
  }
  for (const shape of scanShapes) {
    for (const axis of shape.keys()) {
      for (const layout of ["dense", "transposed"])
        yield [sample(pick(dtypes), shape, layout, values), { axis }];
    }
  }
  yield [sample(dtypes[0], [2, 3])];
  yield [sample(dtypes[0], [2, 3]), { axis: 2 }];
}

/** The items that go into each result of a reduction. */
export const countOf = ({ shape }, options) =>
  [options?.axis ?? [...shape.keys()]].flat().reduce((count, axis) => count * (shape.at(axis) ?? 1), 1);
