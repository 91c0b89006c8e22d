// Calls in which one int32 result lies just inside or just outside the limits, among others that are far from them.
import { pick, sample } from "../src/index.ts";

const MIN = -(2 ** 31);
export const MAX = 2 ** 31 - 1;

/** Around the vectors, the native and WebAssembly tiles, and the size at which threads join in. */
export const boundaryLengths = [1, 3, 4, 5, 15, 16, 17, 63, 64, 65, 2047, 2048, 2049, 8191, 8193, 200_003];

/** The operands of one item. The last few of each wrap to a result that looks harmless. */
// biome-ignore format: neighbours stand on either side of one limit
const edges = {
  add: [[MAX - 1, 1], [MAX, 1], [MIN + 1, -1], [MIN, -1], [MAX, MIN], [MIN, MIN]],
  subtract: [[0, -MAX], [0, MIN], [-1, MAX], [-2, MAX], [MIN, MIN], [MAX, MIN]],
  multiply: [
    [3, 715_827_882], [3, 715_827_883], [65_536, -32_768], [65_536, 32_768], [MIN, 1], [MIN, -1],
    [-3, 715_827_883], [65_536, 65_536], [MAX, MAX],
  ],
  square: [[46_340], [46_341], [-46_340], [-46_341], [65_536], [MIN]],
  pow: [
    [2, 30], [2, 31], [-2, 31], [-2, 33], [3, 19], [3, 20], [1290, 3], [1291, 3], [46_340, 2], [46_341, 2],
    [MAX, 1], [MIN, 1], [-1, MAX], [0, MAX], [2, 64], [2, MAX],
  ],
  // A total may pass a limit on its way, and come back.
  terms: [[MAX - 2, 1, 1], [MAX - 1, 1, 1], [MIN + 2, -1, -1], [MIN + 1, -1, -1], [MAX, MAX, MIN], [MAX, MAX, 2]],
};

const int32s = (shape, itemAt, layout = "dense") => sample("int32", shape, layout, (_, i) => itemAt(i));
const placeIn = (length) => pick([0, length >> 1, length - 1, length - 1]);

/** Each edge at each length, except that the longest, which is slow to send, has only the first two. */
function* placements(choices) {
  for (const length of boundaryLengths) {
    for (const edge of choices.slice(0, length > 10_000 ? 2 : undefined))
      yield { length, edge, place: placeIn(length) };
  }
}

export function* elementwiseLimitCalls(name) {
  for (const { length, edge, place } of placements(edges[name])) {
    const layout = pick(["dense", "dense", "reversed"]);
    yield edge.map((item) => int32s([length], (i) => (i === place ? item : i % 5), layout));
  }
  // A lone operand takes other paths, as a small exponent does.
  for (const [first, ...others] of edges[name]) {
    yield [int32s([17], (i) => (i === 16 ? first : 0)), ...others.map(BigInt)];
  }
}

export function* diffLimitCalls() {
  for (const { length, edge, place } of placements(edges.subtract)) {
    yield [int32s([length + 1], (i) => edge[i > place ? 0 : 1])];
  }
}

/** The terms stand first, in the middle and last among `depth` items. */
const termAt = (terms, depth, i) => terms[[0, depth >> 1, depth - 1].indexOf(i)] ?? 0;

export function* addAtLimitCalls() {
  for (const { length, edge, place } of placements(edges.add)) {
    const [x, values] = edge.map((item) => int32s([length], (i) => (i === place ? item : i % 5)));
    yield [x, [int32s([length], (i) => i)], values];
  }
  for (const { length, edge } of placements(edges.terms)) {
    const count = length + 2;
    yield [int32s([9], () => 0), [int32s([count], () => 7)], int32s([count], (i) => termAt(edge, count, i))];
  }
}

/** Matrices, of whose product one item is the sum of the terms. `shapes` lists rows, depth and columns. */
export function* productLimitCalls(shapes) {
  for (const [rows, depth, columns] of shapes) {
    for (const terms of edges.terms) {
      const [row, column] = [placeIn(rows), placeIn(columns)];
      yield [
        int32s([rows, depth], (i) =>
          Math.floor(i / depth) === row ? termAt(terms, depth, i % depth) : i % 5,
        ),
        int32s([depth, columns], (i) => +(i % columns === column)),
      ];
    }
  }
  for (const edge of edges.multiply) yield edge.map((item) => int32s([1, 1], () => item));
}

export function* vecdotLimitCalls() {
  for (const { length, edge } of placements(edges.terms)) {
    const depth = length + 2;
    yield [
      int32s([2, depth], (i) => (i < depth ? i % 5 : termAt(edge, depth, i - depth))),
      int32s([depth], () => 1),
    ];
  }
  for (const edge of edges.multiply) yield edge.map((item) => int32s([1], () => item));
}
