// Iteration under a mask. Both are in double precision, where rounding does not change when a point escapes.
import * as nd from "ndkit";
import type { Draw, Program } from "./program.ts";

const ITERATIONS = 24;

function mandelbrot(cx: nd.NDArray, cy: nd.NDArray): nd.NDArray {
  let [x, y] = [cx, cy];
  let counts: nd.NDArray = nd.zerosLike(cx, { dtype: "int32" });
  for (let i = 0; i < ITERATIONS; i++) {
    const [xx, yy] = [x.multiply(x), y.multiply(y)];
    const inside = xx.add(yy).lessEqual(4);
    y = nd.where(inside, x.multiply(2).multiply(y).add(cy), y);
    x = nd.where(inside, xx.subtract(yy).add(cx), x);
    counts = counts.add(inside);
  }
  return counts;
}

function complexMandelbrot(c: nd.NDArray): nd.NDArray {
  let z = c;
  let counts: nd.NDArray = nd.zerosLike(c, { dtype: "uint8" });
  for (let i = 0; i < ITERATIONS; i++) {
    const inside = z.abs().lessEqual(2);
    z = nd.where(inside, z.multiply(z).add(c), z);
    counts = counts.add(inside);
  }
  return counts;
}

function plane(draw: Draw, ...lengths: number[]): nd.NDArray[] {
  const [height, width] = draw.scaled(...lengths);
  return nd.meshgrid(nd.linspace(-2.05, 0.65, width), nd.linspace(-1.15, 1.2, height));
}

export const fractals: Program[] = [
  {
    name: `Mandelbrot, f64 307 × 353, ${ITERATIONS} steps`,
    inputs: (draw) => plane(draw, 307, 353),
    ndkit: mandelbrot,
    python: `partial(mandelbrot, steps=${ITERATIONS})`,
    loop: "fastest",
  },
  {
    name: `Mandelbrot, c128 211 × 241, ${ITERATIONS} steps`,
    inputs(draw) {
      const [x, y] = plane(draw, 211, 241);
      return [nd.complex(x, y)];
    },
    ndkit: complexMandelbrot,
    python: `partial(complex_mandelbrot, steps=${ITERATIONS})`,
    loop: "fastest",
  },
];
