// A convolution as a product whose loads find the patches in the images (implicit GEMM). The groups are its stack.
import type { ConvolutionGeometry, Job } from "@ndkit/engine";
import { typeOf } from "@ndkit/kernels/wgsl";
import { sizeOf } from "@ndkit/shape";
import type { Gpu } from "../../runtime/gpu.ts";
import { jobOf } from "../../shaders/pass.ts";
import type { Shader } from "../../shaders/shader.ts";
import { stridedFactor } from "./gemm.ts";
import { multiplier } from "./product.ts";
import type { Factor } from "./terms.ts";

export function convolutionJob(gpu: Gpu, geometry: ConvolutionGeometry): Job {
  const { kernel, gives, batch, groups, channels, filters, slides, imageStrides, outputStrides } = geometry;
  const dtype = kernel.type;
  // A place is one output of a filter, and a tap is one item of a filter.
  const places = [batch, ...slides.map(({ output }) => output)];
  const taps = [channels, ...slides.map((slide) => slide.taps)];
  const [placeCount, tapCount] = [sizeOf(places), sizeOf(taps)];
  const filterStrides = [filters * tapCount, tapCount, 1];
  const givesOutputs = gives === "outputs";

  const outputAt = (shader: Shader, group: string, filter: string, place: string) => {
    const name = shader.declare("outputAt", () => {
      const {
        lines,
        indices: [image, ...pixel],
      } = shader.unravel("place", places, "place");
      return `fn outputAt(ownGroup: u32, ownFilter: u32, place: u32) -> u32 {
        ${lines}
        return ${shader.position([image, "ownGroup", "ownFilter", ...pixel], outputStrides)};
      }`;
    });
    return `${name}(${group}, ${filter}, ${place})`;
  };

  const patches: Factor = {
    dtype,
    isAlongDepth: !givesOutputs,
    loads(shader, array, [group]) {
      const place = shader.unravel(givesOutputs ? "line" : "k", places, "place");
      const tap = shader.unravel(givesOutputs ? "k" : "line", taps, "tap");
      // A pixel before the first wraps around, and so one comparison finds the padding on both sides.
      const pixel = slides.map(({ input, stride, dilation, padding }, axis) => {
        const reach = shader.position([place.indices[1 + axis], tap.indices[1 + axis]], [stride, dilation]);
        return `let pixel${axis} = ${reach} - ${shader.uniform(padding)};
          let isInside${axis} = pixel${axis} < ${shader.uniform(input)};`;
      });
      const position = shader.position(
        [place.indices[0], group, tap.indices[0], "pixel0", "pixel1"],
        imageStrides,
      );
      const item = shader.load(array, `select(0u, ${position}, isInside0 & isInside1)`);
      return {
        item: [
          place.lines,
          tap.lines,
          ...pixel,
          `return select(${typeOf(dtype)}(), ${item}, isInside0 & isInside1);`,
        ].join("\n"),
      };
    },
  };
  const outputs: Factor = {
    dtype,
    isAlongDepth: true,
    loads: (shader, array, [group]) => ({
      item: `return ${shader.load(array, outputAt(shader, group, "line", "k"))};`,
    }),
  };

  const multiply = multiplier(gpu, {
    dtype,
    stack: [groups],
    lines: [filters, givesOutputs ? placeCount : tapCount],
    depth: givesOutputs ? tapCount : placeCount,
    factors: [givesOutputs ? stridedFactor(dtype, filters, tapCount, filterStrides) : outputs, patches],
    zerosWinIn: geometry.zerosWinIn === undefined ? undefined : geometry.zerosWinIn === 0 ? 1 : 0,
    positionOf: (shader, [group]) =>
      givesOutputs
        ? outputAt(shader, group, "row", "column")
        : shader.position([group, "row", "column"], filterStrides),
  });
  return jobOf(gpu, ([images, ofFilters, ofOutputs], scratch) =>
    givesOutputs
      ? multiply(ofFilters, images, ofOutputs, scratch)
      : multiply(ofOutputs, images, ofFilters, scratch),
  );
}
