// The product with a matrix in blocks, whose loads decode four weights at a time, by the format's description.
import type { Job, QuantizedGeometry } from "@ndkit/engine";
import {
  type BitField,
  type BitPlane,
  type Factor as BlockFactor,
  type BlockFormat,
  type Packed,
  RUN_ITEMS,
} from "@ndkit/kernels";
import { range } from "@ndkit/kernels/wgsl";
import type { Gpu } from "../../runtime/gpu.ts";
import { jobOf } from "../../shaders/pass.ts";
import type { Shader } from "../../shaders/shader.ts";
import { stridedFactor } from "./gemm.ts";
import { multiplier } from "./product.ts";

/** The body of a function that gives the bits of four weights of row `line`, from `k` on. */
function decoder(shader: Shader, array: number, format: BlockFormat, rowBytes: number): string {
  // A block may begin at any byte, so four of them can lie in two words.
  const bytesFrom = shader.declare(
    "bytesFrom",
    () => `fn bytesFrom(at: u32) -> u32 {
      let shift = at % 4u * 8u;
      return (${shader.word(array, "(at / 4u)")} >> shift) | ((${shader.word(array, "((at + 3u) / 4u)")} << 1u) << (31u - shift));
    }`,
  );
  const bytesAt = (byte: string) => `${bytesFrom}(block + ${byte})`;

  const readPlane = ({ at, bits, span }: BitPlane) => {
    const perByte = 8 / bits;
    const layers = `(vec4(within) + vec4u(0u, 1u, 2u, 3u)) / ${span}u`;
    const bytes = `${layers} / ${perByte}u * ${span}u + (vec4(within) + vec4u(0u, 1u, 2u, 3u)) % ${span}u`;
    const first = `within / ${span * perByte}u * ${span}u + within % ${span}u`;
    // The four items lie within four bytes of the first.
    const shifts =
      span % 4 === 0
        ? `vec4u(0u, 8u, 16u, 24u) + within / ${span}u % ${perByte}u * ${bits}u`
        : `8u * (${bytes} - (${first})) + ${layers} % ${perByte}u * ${bits}u`;
    return `(vec4(${bytesAt(`${at}u + ${first}`)}) >> (${shifts})) & vec4(${2 ** bits - 1}u)`;
  };

  const readField = ({ bits, locate }: BitField) => {
    // A table of a byte for each run.
    const lookUp = (part: "byte" | "shift") => {
      const wordOf = (word: number) =>
        range(4).reduce((sum, i) => sum + locate(4 * word + i)[part] * 256 ** i, 0);
      return `((vec4u(${range(4).map((word) => `${wordOf(word)}u`)})[run / 4u] >> (run % 4u * 8u)) & 255u)`;
    };
    return `vec4((${bytesAt(lookUp("byte"))} >> ${lookUp("shift")}) & ${2 ** bits - 1}u)`;
  };

  const unpack = <Part extends { bits: number }>(
    { parts, zero }: Packed<Part>,
    read: (part: Part) => string,
  ) => {
    const lowBits = (count: number) => parts.slice(0, count).reduce((sum, { bits }) => sum + bits, 0);
    const whole = `vec4i(${parts.map((part, i) => `((${read(part)}) << vec4(${lowBits(i)}u))`).join(" | ")})`;
    const spare = `vec4(${32 - lowBits(parts.length)}u)`;
    return `vec4f(${zero === "signed" ? `(${whole} << ${spare}) >> ${spare}` : `${whole} - ${zero}`})`;
  };

  const readFactor = ({ half, times, isNegated }: BlockFactor) => {
    const common = `bitcast<f32>(${shader.cast(`${bytesAt(`${half}u`)} & 0xffffu`, "float16", "float32")})`;
    return `(${isNegated ? "-" : ""}${common}${times ? ` * ${unpack(times, readField)}` : ""})`;
  };

  const { items, bytes, code, scale, offset } = format;
  return `let block = ${shader.offset(array)} + line * ${shader.uniform(rowBytes)} + k / ${items}u * ${bytes}u;
    let within = k % ${items}u;
    let run = within / ${RUN_ITEMS}u;
    return bitcast<vec4u>(${readFactor(scale)} * ${unpack(code, readPlane)}${offset ? ` + ${readFactor(offset)}` : ""});`;
}

export function quantizedJob(gpu: Gpu, { kernel, rows, depth, columns, strides }: QuantizedGeometry): Job {
  const multiply = multiplier(gpu, {
    dtype: "float32",
    stack: [],
    lines: [rows, columns],
    depth,
    factors: [
      stridedFactor("float32", rows, depth, [strides[0], 1]),
      {
        dtype: "uint8",
        loadedDType: "float32",
        isAlongDepth: true,
        run: RUN_ITEMS,
        loads: (shader, array) => ({ quad: decoder(shader, array, kernel.format, strides[1]) }),
      },
    ],
    positionOf: (shader) => shader.position(["row", "column"], [strides[2], 1]),
  });
  return jobOf(gpu, ([x, blocks, output], scratch) => multiply(x, blocks, output, scratch));
}
