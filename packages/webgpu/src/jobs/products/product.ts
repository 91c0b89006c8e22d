// Chooses a product's shader, and how far to split its depth.
import { elementwiseKernel } from "@ndkit/kernels";
import { dtypeInfo } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import type { Gpu } from "../../runtime/gpu.ts";
import { type Argument, Pass, type Scratch } from "../../shaders/pass.ts";
import { type Main, type Shader, THREADS } from "../../shaders/shader.ts";
import { MAX_GEMV_VECTORS, planGemv, writeGemv } from "./gemv.ts";
import { type Product, type Split, Terms } from "./terms.ts";
import { chooseTiling, writeTiled } from "./tiled.ts";

/** A GPU needs about this many threads to be busy. A product with under half as many splits its depth (split-K). */
const WANTED_THREADS = 2 ** 15;
/** Bounds on the terms that one thread sums. Fewer would not pay for split-K's second pass, and more would round too much. */
const MIN_TERMS = 512;
const MAX_TERMS = 2 ** 14;
const MAX_SHALLOW_DEPTH = 32;
/** With fewer sums, idle lanes cost nothing, so a depth that grows (as a key-value cache's does) need not change shaders. */
const MIN_SHALLOW_SUMS = 2 ** 12;
/** The work of a term whose factors come straight from memory, and of one in float64. In a tile it is 1. */
const UNTILED_WORK = 32;
const DOUBLE_WORK = 512;

interface Method {
  /** The threads that work on each part of the depth. */
  readonly threads: number;
  /** How many threads share each sum. */
  readonly lanes: number;
  write(shader: Shader, terms: Terms, parts: number): Main;
}

function methodFor(gpu: Gpu, product: Product): Method {
  const { dtype, stack, lines, depth, factors } = product;
  const matrices = sizeOf(stack);
  const sums = matrices * sizeOf(lines);
  const termCount = sums * depth;
  const inWorkgroups = (
    threads: number,
    workgroups: number,
    lanes: number,
    work: number,
    write: (shader: Shader, terms: Terms) => string,
  ): Method => ({
    threads: threads * workgroups,
    lanes,
    write: (shader, terms, parts) => ({
      threads,
      workgroups: workgroups * parts,
      work,
      body: write(shader, terms),
    }),
  });
  const isThin = Math.min(...lines) <= MAX_GEMV_VECTORS;
  // One lane takes four terms.
  const shallowDepth = sums < MIN_SHALLOW_SUMS ? 4 : MAX_SHALLOW_DEPTH;
  const isShallow = isThin && depth <= shallowDepth && factors.every(({ run }) => run === undefined);
  // A thread for each sum, where lanes would idle, or where arithmetic on 64 bits takes far longer than the loads.
  if (isShallow || dtypeInfo[dtype].itemSize === 8) {
    const write = (shader: Shader, terms: Terms, parts: number) => {
      const {
        lines: begin,
        indices: [row, column],
      } = terms.begin("item", lines);
      return shader.forEachItem(
        parts * sums,
        `${begin}\n${terms.keep(row, column, terms.sumAt(row, column))}`,
        termCount * (dtype === "float64" ? DOUBLE_WORK : UNTILED_WORK),
      );
    };
    return { threads: Math.max(sums, THREADS), lanes: 1, write };
  }
  if (isThin) {
    const plan = planGemv(product, gpu.subgroupSize);
    const { threads, counts } = plan;
    return inWorkgroups(
      sizeOf(threads),
      matrices * sizeOf(counts),
      threads[1],
      termCount * UNTILED_WORK,
      (shader, terms) => writeGemv(shader, terms, product, plan),
    );
  }
  const tiling = chooseTiling(product, matrices);
  return inWorkgroups(
    sizeOf(tiling.threads),
    matrices * sizeOf(tiling.counts),
    1,
    termCount,
    (shader, terms) => writeTiled(shader, terms, product, tiling),
  );
}

function splitFor({ depth }: Product, { threads, lanes }: Method): Split {
  const wanted = Math.floor(Math.min(WANTED_THREADS / threads, depth / Math.min(lanes, 2) ** 2 / MIN_TERMS));
  const each = 16 * Math.ceil(depth / Math.max(wanted, Math.ceil(depth / lanes / MAX_TERMS)) / 16);
  return { parts: Math.ceil(depth / each), depth: each };
}

export function multiplier(
  gpu: Gpu,
  product: Product,
): (a: Argument, b: Argument, output: Argument, scratch: Scratch) => void {
  const { dtype, stack, lines, factors } = product;
  const method = methodFor(gpu, product);
  const split = splitFor(product, method);
  const { parts } = split;
  const multiply = new Pass(
    gpu,
    { reads: factors.map((factor) => factor.dtype), writes: [dtype], loadsQuads: true },
    (shader) => method.write(shader, new Terms(shader, product, split), parts),
  );
  if (parts === 1) return (a, b, output) => multiply.run([a, b, output]);

  const size = sizeOf(stack) * sizeOf(lines);
  const addParts = new Pass(gpu, { reads: [dtype], writes: [dtype] }, (shader) => {
    const { lines: unravel, indices } = shader.unravel("item", [...stack, ...lines], "index");
    return shader.forEachItem(
      size,
      `${unravel}
      let row = ${indices.at(-2)};
      let column = ${indices.at(-1)};
      var sum = ${shader.load(0, "item")};
      for (var part = 1u; part < ${shader.uniform(parts)}; part++) {
        sum = ${shader.call(elementwiseKernel("add", dtype), "sum", shader.load(0, `item + part * ${shader.uniform(size)}`))};
      }
      ${shader.store(1, product.positionOf(shader, indices.slice(0, -2)), "sum")}`,
    );
  });
  return (a, b, output, scratch) => {
    const sums = scratch(dtype, parts * size);
    multiply.run([a, b, sums]);
    addParts.run([sums, output]);
  };
}
