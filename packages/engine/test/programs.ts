// Runs programs on the addon directly, on operands that are plain bytes.
import { lacksAddon } from "@ndkit/harness";
import { loadAddon } from "@ndkit/native";
import { dtypeInfo, realDType } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import { encodeTiles } from "../src/devices/native-program.ts";
import { programFor } from "../src/lowering/program.ts";
import { tileMap } from "../src/lowering/tiling.ts";

export const addon = lacksAddon ? undefined : loadAddon();
export const isas = addon?.isas() ?? [];
export const compilesLoops = (isa) => isa.startsWith("avx");

export function prepare(geometry) {
  const ticket = addon.prepareProgram(
    Float64Array.from(encodeTiles(geometry, ({ name }) => addon.findKernel(name))),
  );
  return {
    /** Gives whether the program then has a compiled loop. */
    compile: () => addon.inspectProgram(Float64Array.of(ticket)) !== undefined,
    run: (buffers, offsets = buffers.map(() => 0)) =>
      addon.runProgram(Float64Array.of(ticket, ...offsets), ...buffers),
  };
}

export const allocate = (dtype, shape) => new Uint8Array(sizeOf(shape) * dtypeInfo[dtype].itemSize);

/** One map kernel on dense lists, which always runs as its precompiled loop. */
export function runPrecompiled(kernel, inputs, length) {
  const operands = [...kernel.inputs, ...kernel.outputs].map((dtype) => ({ dtype }));
  const strides = operands.map(() => [1]);
  const job = prepare(tileMap(programFor(kernel, operands), [length], strides, 2048));
  if (job.compile()) throw new Error(`${kernel.name} was compiled, and so is no reference`);
  const output = allocate(kernel.outputs[0], [length]);
  job.run([...inputs, output]);
  return output;
}

export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return { below, pick: (choices) => choices[below(choices.length)] };
}

const POWERS = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64];
const EDGE_FLOATS = [0, 0.5, 1, 1.5, 2.5, 1e-45, 5e-324, 1e-38, 3.4e38, 1.7e308, Infinity, Number.NaN]
  .concat(POWERS.flatMap((power) => [2 ** power, 2 ** power - 0.5, 2 ** power * (1 - 2 ** -24)]))
  .flatMap((x) => [x, -x]);
const EDGE_INTEGERS = [0, 1, 2, ...POWERS].flatMap((power) =>
  [-1n, 0n, 1n].map((near) => near + 2n ** BigInt(power)),
);

/** A mix of random bits, small numbers, and the values at which kernels go wrong. Some bools are neither 0 nor 1. */
export function randomItems(random, dtype, count) {
  const bytes = allocate(dtype, [count]);
  const part = realDType(dtype);
  const size = dtypeInfo[part].itemSize;
  const floats = { float32: Float32Array, float64: Float64Array }[part];
  const [numbers, word] = [floats && new floats(bytes.buffer), new BigInt64Array(1)];
  const wordBytes = new Uint8Array(word.buffer, 0, size);
  for (let i = 0; i < bytes.length / size; i++) {
    const choice = random.below(8);
    if (dtype === "bool") bytes[i] = [0, 0, 0, 0, 1, 1, 2, 128][choice];
    else if (choice < 2) for (let at = i * size; at < (i + 1) * size; at++) bytes[at] = random.below(256);
    else if (numbers) numbers[i] = choice < 4 ? random.pick(EDGE_FLOATS) : (random.below(2001) - 1000) / 125;
    else {
      word[0] =
        choice < 4 ? random.pick(EDGE_INTEGERS) : BigInt(random.below(choice < 6 ? 4 : 80) - choice + 4);
      bytes.set(wordBytes, i * size);
    }
  }
  return bytes;
}

const INFINITIES = { float16: 0x7c00n, bfloat16: 0x7f80n, float32: 0xffn << 23n, float64: 0x7ffn << 52n };

/** The first scalar whose bits differ, unless both are NaN: a compiler is free to choose which NaN an operation keeps. */
export function firstDifference(dtype, actual, expected) {
  if (Buffer.compare(actual, expected) === 0) return undefined;
  const part = realDType(dtype);
  const size = dtypeInfo[part].itemSize;
  for (let byte = 0; byte < expected.length; byte++) {
    if (actual[byte] === expected[byte]) continue;
    const index = Math.floor(byte / size);
    const both = [actual, expected].map((bytes) =>
      bytes
        .subarray(index * size, (index + 1) * size)
        .reduceRight((bits, own) => (bits << 8n) | BigInt(own), 0n),
    );
    if (both.every((bits) => BigInt.asUintN(8 * size - 1, bits) > INFINITIES[part])) continue;
    return { index, actual: both[0].toString(16), expected: both[1].toString(16) };
  }
  return undefined;
}
