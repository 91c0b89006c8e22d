// The product of a matrix and a few vectors (GEMV), whose speed is that of reading the matrix. Each thread takes four lines
// of the matrix. Several threads, its lanes, share those lines, and each sums one part of the depth.

import { range } from "@ndkit/kernels/wgsl";
import type { Dims } from "@ndkit/shape";
import type { Shader } from "../../shaders/shader.ts";
import type { Product, Terms } from "./terms.ts";

export const MAX_GEMV_VECTORS = 8;

export interface GemvPlan {
  /** Which factor is the matrix. */
  readonly side: number;
  /** The vectors that a workgroup takes. */
  readonly vectors: number;
  /** Its threads across the lines, and along the depth. */
  readonly threads: readonly [across: number, lanes: number];
  /** Whether a workgroup is expected to be one subgroup. */
  readonly isOneSubgroup: boolean;
  /** How many workgroups there are for the vectors and for the lines. */
  readonly counts: Dims;
}

export function planGemv({ lines, factors }: Product, subgroupSize: number | undefined): GemvPlan {
  const side = lines[0] <= MAX_GEMV_VECTORS ? 1 : 0;
  const { isAlongDepth } = factors[side];
  const vectors = lines[1 - side] === 1 ? 1 : 4;
  // Neighbouring threads load neighbouring memory.
  const threads = isAlongDepth ? ([1, subgroupSize ?? 32] as const) : ([16, 8] as const);
  const counts = [Math.ceil(lines[1 - side] / vectors), Math.ceil(lines[side] / (4 * threads[0]))];
  return { side, vectors, threads, isOneSubgroup: isAlongDepth && subgroupSize !== undefined, counts };
}

export function writeGemv(shader: Shader, terms: Terms, { factors }: Product, plan: GemvPlan): string {
  const {
    side,
    vectors,
    threads: [across, lanes],
    isOneSubgroup,
    counts,
  } = plan;
  const vector = `vec4<${terms.type}>`;
  const { run = 4 } = factors[side];
  const { lines, indices } = terms.begin("workgroup", counts);
  const forEachVector = (statement: (v: number) => string) => range(vectors).map(statement).join("\n");
  const size = across * lanes;
  shader.declare("partials", () => `var<workgroup> partials: array<${vector}, ${size * vectors}>;`);
  // WGSL does not say how threads form subgroups, and some drivers misreport their size. So the shader counts.
  const joinInSubgroup = `isJoined = subgroupAdd(1u) == ${size}u;
    ${forEachVector((v) => `sum${v} = select(sum${v}, subgroupAdd(sum${v}), isJoined);`)}`;
  const join = `${forEachVector((v) => `partials[thread + ${v * size}u] = sum${v};`)}
    workgroupBarrier();
    var isJoined = false;
    ${isOneSubgroup ? joinInSubgroup : ""}
    if (lane > 0u) { return; }
    for (var other = 1u; other < ${lanes}u && !isJoined; other++) {
      ${forEachVector((v) => `sum${v} += partials[thread + other * ${across}u + ${v * size}u];`)}
    }`;
  shader.usesSubgroups = isOneSubgroup;
  const place = ["firstVector + i / 4u", "line + i % 4u"];
  const termsOf = (v: number) => range(4).map((j) => `items[${j}] * vector${v}[${j}]`);
  return `${lines}
    let lane = thread / ${across}u;
    let firstVector = ${indices[0]} * ${vectors}u;
    let line = 4u * (${indices[1]} * ${across}u + thread % ${across}u);
    ${forEachVector((v) => `var sum${v}: ${vector};`)}
    for (var run = depthStart / ${run}u + lane; run * ${run}u < depthEnd; run += ${lanes}u) {
      for (var within = 0u; within < ${run}u; within += 4u) {
        let k = (run * ${run}u) | within;
        let items = ${terms.block(side)}(line, k);
        ${forEachVector((v) => `let vector${v} = ${terms.quad(1 - side, true)}(firstVector + ${v}u, k);`)}
        ${forEachVector((v) => `sum${v} += ${termsOf(v).join(" + ")};`)}
      }
    }
    ${join}
    ${terms.keepAll(
      range(vectors).map((v) => `sum${v}`),
      place[1 - side],
      place[side],
    )}`;
}
