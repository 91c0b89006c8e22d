// The product of two wide factors. A workgroup stages a tile of each in its own memory, and each of its threads keeps a
// block of 4 × 4 or 8 × 8 sums in registers.

import { range } from "@ndkit/kernels/wgsl";
import type { Dims } from "@ndkit/shape";
import type { Shader } from "../../shaders/shader.ts";
import type { Product, Terms } from "./terms.ts";

/** The depth of a tile. Two of 128 lines fill the 16 KiB that every adapter has. */
const TILE_DEPTH = 16;
/** Large tiles load half as much for each term, but a GPU needs about this many workgroups to be busy. */
const MIN_LARGE_TILES = 128;

export interface Tiling {
  /** The threads down and across a tile, and how many vectors of four each has along both sides. */
  readonly threads: Dims;
  readonly vectors: number;
  /** How many tiles there are down and across. */
  readonly counts: Dims;
}

export function chooseTiling({ lines }: Product, matrices: number): Tiling {
  const tilingOf = (threads: Dims, vectors: number) => ({
    threads,
    vectors,
    counts: lines.map((length, side) => Math.ceil(length / (4 * vectors * threads[side]))),
  });
  const large = tilingOf([16, 16], 2);
  if (Math.min(...lines) >= 128 && matrices * large.counts[0] * large.counts[1] >= MIN_LARGE_TILES)
    return large;
  return tilingOf(
    lines.map((length) => (length <= 32 ? 8 : 16)),
    1,
  );
}

export function writeTiled(
  shader: Shader,
  terms: Terms,
  { factors }: Product,
  { threads, vectors, counts }: Tiling,
): string {
  const vector = `vec4<${terms.type}>`;
  const size = threads[0] * threads[1];
  /** The vectors in one depth of each tile. */
  const widths = threads.map((count) => count * vectors);
  const { lines, indices } = terms.begin("workgroup", counts);
  const stage = (side: number) => {
    const width = widths[side];
    shader.declare(
      `tile${side}`,
      () => `var<workgroup> tile${side}: array<${vector}, ${TILE_DEPTH * width}>;`,
    );
    // Neighbouring threads load neighbouring memory, and the second half of them begin with the second factor.
    const [line, k] = factors[side].isAlongDepth
      ? [`i / ${TILE_DEPTH / 4}u`, `i % ${TILE_DEPTH / 4}u`]
      : [`i % ${width}u`, `i / ${width}u`];
    return `for (var i = (thread + ${(side * size) / 2}u) % ${size}u; i < ${(width * TILE_DEPTH) / 4}u; i += ${size}u) {
      let items = ${terms.block(side)}(corner${side} + 4u * (${line}), k + 4u * (${k}));
      ${range(4)
        .map((j) => `tile${side}[(4u * (${k}) + ${j}u) * ${width}u + ${line}] = items[${j}];`)
        .join("\n")}
    }`;
  };
  // A thread's vectors lie apart, so that neighbouring threads read neighbouring ones.
  const lineOf = (side: number, i: string) =>
    `corner${side} + 4u * (own${side} + ${i} / 4u * ${threads[side]}u) + ${i} % 4u`;
  const length = 4 * vectors;
  const sums = range(length).flatMap((row) =>
    range(vectors).map((column) => ({ name: `sum${row}_${column}`, row, column })),
  );
  const fetch = (side: number) =>
    range(vectors)
      .map(
        (i) =>
          `let factor${side}_${i} = tile${side}[j * ${widths[side]}u + own${side} + ${i * threads[side]}u];`,
      )
      .join("\n");
  return `${lines}
    ${indices.map((index, side) => `let corner${side} = ${index} * ${4 * widths[side]}u;`).join("\n")}
    let own0 = thread / ${threads[1]}u;
    let own1 = thread % ${threads[1]}u;
    ${sums.map(({ name }) => `var ${name}: ${vector};`).join("\n")}
    for (var k = depthStart; k < depthEnd; k += ${TILE_DEPTH}u) {
      ${stage(0)}
      ${stage(1)}
      workgroupBarrier();
      for (var j = 0u; j < ${TILE_DEPTH}u; j++) {
        ${fetch(0)}
        ${fetch(1)}
        ${sums.map(({ name, row, column }) => `${name} += factor0_${row >> 2}[${row % 4}] * factor1_${column};`).join("\n")}
      }
      workgroupBarrier();
    }
    ${terms.keepAll(
      sums.map(({ name }) => name),
      lineOf(0, `(i / ${length}u)`),
      lineOf(1, `(i % ${length}u)`),
    )}`;
}
