// Running totals. A thread takes a chunk of one line. The totals of the chunks are scanned in the same way, and then each
// chunk begins from the total before it.
import type { Job, TileGeometry } from "@ndkit/engine";
import type { ScanKernel } from "@ndkit/kernels";
import { scanFunctions, typeOf } from "@ndkit/kernels/wgsl";
import type { NumericDType } from "@ndkit/primitives";
import { type Dims, rowMajorStrides, sizeOf } from "@ndkit/shape";
import type { Gpu } from "../runtime/gpu.ts";
import { type Argument, jobOf, NO_ARRAY, Pass, type Scratch } from "../shaders/pass.ts";
import { ITEM_WORK, type Shader } from "../shaders/shader.ts";

const CHUNK = 128;
/** Where the order matters, the chunks follow each other, and are bounded only so that no dispatch takes long. */
const CHUNK_IN_ORDER = 2 ** 14;

/** An `[outer, length, inner]` array, and how its items become totals, or totals its items. */
interface Lines {
  readonly dtype: NumericDType;
  readonly strides: readonly number[];
  convert(shader: Shader, value: string): string;
}

type Scanner = (input: Argument, output: Argument, scratch: Scratch) => void;

function scanner(
  gpu: Gpu,
  kernel: ScanKernel,
  shape: Dims,
  source: Lines,
  target: Lines,
  isRunning: boolean,
): Scanner {
  const { append } = scanFunctions(kernel);
  const carrier = kernel.outputs[kernel.outputs.length - 1];
  const length = shape[1];
  const chunk = kernel.inOrder ? CHUNK_IN_ORDER : CHUNK;
  const chunks = Math.ceil(length / chunk);
  const ofTotals = shape.with(1, chunks);
  const totals: Lines = { dtype: carrier, strides: rowMajorStrides(ofTotals), convert: (_, total) => total };

  /** A pass over `count` chunks, from the one that `run` names. Its arrays are the input, the totals so far, and its outputs. */
  const passOver = (count: number, { resumes = false, givesResults = false, givesTotals = false }) => {
    const writes = [...(givesResults ? [target.dtype] : []), ...(givesTotals ? [carrier] : [])];
    return new Pass(gpu, { reads: [source.dtype, carrier], writes }, (shader) => {
      const { lines, indices } = shader.unravel("item", shape.with(1, count), "index");
      const at = (index: string, { strides }: Lines) => shader.position(indices.with(1, index), strides);
      const result = givesResults
        ? shader.store(2, at("along", target), target.convert(shader, "total"))
        : "";
      return shader.forEachItem(
        sizeOf(shape.with(1, count)),
        `${lines}
        let chunk = ${shader.variable} + ${indices[1]};
        let end = min((chunk + 1u) * ${chunk}u, ${shader.uniform(length)});
        var total: ${typeOf(carrier)};
        var hasBegun = ${resumes} && chunk > 0u;
        if (hasBegun) { total = ${shader.load(1, at("(chunk - 1u)", totals))}; }
        for (var along = chunk * ${chunk}u; along < end; along++) {
          let own = ${source.convert(shader, shader.load(0, at("along", source)))};
          total = select(own, ${append}(total, own), hasBegun);
          hasBegun = true;
          if (${isRunning} || along + 1u == ${shader.uniform(length)}) { ${result} }
        }
        ${givesTotals ? shader.store(1 + writes.length, at("chunk", totals), "total") : ""}`,
        sizeOf(shape.with(1, count)) * Math.min(chunk, length) * ITEM_WORK,
      );
    });
  };

  if (chunks === 1) {
    const whole = passOver(1, { givesResults: true });
    return (input, output) => whole.run([input, NO_ARRAY, output]);
  }
  if (kernel.inOrder) {
    const next = passOver(1, { resumes: true, givesResults: true, givesTotals: true });
    return (input, output, scratch) => {
      const carried = scratch(carrier, sizeOf(ofTotals));
      for (let i = 0; i < chunks; i++) next.run([input, carried, output, carried], i);
    };
  }
  const count = isRunning ? chunks : 1;
  const [first, last] = [
    passOver(chunks, { givesTotals: true }),
    passOver(count, { resumes: true, givesResults: true }),
  ];
  const scanTotals = scanner(gpu, kernel, ofTotals, totals, totals, true);
  return (input, output, scratch) => {
    const carried = scratch(carrier, sizeOf(ofTotals));
    first.run([input, NO_ARRAY, carried]);
    scanTotals(carried, carried, scratch);
    last.run([input, carried, output], chunks - count);
  };
}

/** The program is one scan, with casts around it. */
export function scanJob(gpu: Gpu, { program, strides, shape }: TileGeometry): Job {
  const kernel = program.steps
    .map((step) => step.kernel)
    .find((own) => own?.template === "scan") as ScanKernel;
  const { start, finish } = scanFunctions(kernel);
  const [from, to] = program.slots.map(({ dtype }) => dtype);
  const scan = scanner(
    gpu,
    kernel,
    shape,
    {
      dtype: from,
      strides: strides[0],
      convert: (shader, item) => `${start}(${shader.cast(item, from, kernel.inputs[0])})`,
    },
    {
      dtype: to,
      strides: strides[1],
      convert: (shader, total) => shader.cast(finish ? `${finish}(${total})` : total, kernel.outputs[0], to),
    },
    finish !== undefined,
  );
  return jobOf(gpu, ([input, output], scratch) => scan(input, output, scratch));
}
