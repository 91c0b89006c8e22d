// Grids in which each cell is computed from its neighbours.
import * as nd from "ndkit";
import { type Program, within } from "./program.ts";

const HEAT_STEPS = 10;
const WAVE_STEPS = 4;
const GRAY_SCOTT_STEPS = 12;
const LIFE_STEPS = 8;

const INNER = "1:-1";

function heat(initial: nd.NDArray): nd.NDArray {
  const u = initial.copy();
  for (let step = 0; step < HEAT_STEPS; step++) {
    const centre = u.slice(INNER, INNER);
    const neighbours = u
      .slice("2:", INNER)
      .add(u.slice(":-2", INNER))
      .add(u.slice(INNER, "2:"))
      .add(u.slice(INNER, ":-2"));
    centre.assign(centre.add(neighbours.subtract(centre.multiply(4)).multiply(0.2)));
  }
  return u;
}

/** Leapfrog steps. `courant` is the square of each inner cell's Courant number. */
function wave(initial: nd.NDArray, courant: nd.NDArray): nd.NDArray {
  let [previous, u] = [initial, initial];
  for (let step = 0; step < WAVE_STEPS; step++) {
    const centre = u.slice(INNER, INNER, INNER);
    const laplacian = u
      .slice("2:", INNER, INNER)
      .add(u.slice(":-2", INNER, INNER))
      .add(u.slice(INNER, "2:", INNER))
      .add(u.slice(INNER, ":-2", INNER))
      .add(u.slice(INNER, INNER, "2:"))
      .add(u.slice(INNER, INNER, ":-2"))
      .subtract(centre.multiply(6));
    const next = nd.zerosLike(u);
    next.slice(INNER, INNER, INNER).assign(
      centre
        .multiply(2)
        .subtract(previous.slice(INNER, INNER, INNER))
        .add(courant.multiply(laplacian)),
    );
    [previous, u] = [u, next];
  }
  return u;
}

function periodicLaplacian(x: nd.NDArray): nd.NDArray {
  return nd
    .roll(x, 1, { axis: 0 })
    .add(nd.roll(x, -1, { axis: 0 }))
    .add(nd.roll(x, 1, { axis: 1 }))
    .add(nd.roll(x, -1, { axis: 1 }))
    .subtract(x.multiply(4));
}

function grayScott(u: nd.NDArray, v: nd.NDArray): nd.NDArray[] {
  const [feed, kill] = [0.035, 0.065];
  for (let step = 0; step < GRAY_SCOTT_STEPS; step++) {
    const reaction = u.multiply(v).multiply(v);
    u = u.add(periodicLaplacian(u).multiply(0.16).subtract(reaction).add(nd.subtract(1, u).multiply(feed)));
    v = v.add(
      periodicLaplacian(v)
        .multiply(0.08)
        .add(reaction)
        .subtract(v.multiply(feed + kill)),
    );
  }
  return [u, v];
}

function sobel(image: nd.NDArray): nd.NDArray {
  const p = nd.pad(image, 1, { mode: "edge" });
  const right = p.slice(":-2", "2:").add(p.slice(INNER, "2:").multiply(2)).add(p.slice("2:", "2:"));
  const left = p.slice(":-2", ":-2").add(p.slice(INNER, ":-2").multiply(2)).add(p.slice("2:", ":-2"));
  const below = p.slice("2:", ":-2").add(p.slice("2:", INNER).multiply(2)).add(p.slice("2:", "2:"));
  const above = p.slice(":-2", ":-2").add(p.slice(":-2", INNER).multiply(2)).add(p.slice(":-2", "2:"));
  return right.subtract(left).square().add(below.subtract(above).square()).sqrt();
}

function life(cells: nd.NDArray): nd.NDArray {
  for (let step = 0; step < LIFE_STEPS; step++) {
    const columns = cells.add(nd.roll(cells, 1, { axis: 0 })).add(nd.roll(cells, -1, { axis: 0 }));
    const neighbours = columns
      .add(nd.roll(columns, 1, { axis: 1 }))
      .add(nd.roll(columns, -1, { axis: 1 }))
      .subtract(cells);
    cells = neighbours
      .equal(3)
      .logicalOr(neighbours.equal(2).logicalAnd(cells.equal(1)))
      .astype("uint8");
  }
  return cells;
}

export const stencils: Program[] = [
  {
    name: `heat, f64 509 × 521, ${HEAT_STEPS} steps`,
    inputs: (draw) => [draw.uniform("float64", draw.scaled(509, 521))],
    ndkit: heat,
    python: `partial(heat, steps=${HEAT_STEPS})`,
    loop: "fastest",
  },
  {
    name: `wave, 89 × 97 × 101, ${WAVE_STEPS} steps`,
    inputs(draw) {
      const inner = draw.scaled(87, 95, 99);
      const shape = inner.map((length) => length + 2);
      return [draw.normal("float32", shape), draw.uniform("float32", inner, 0.1, 0.3)];
    },
    ndkit: wave,
    python: `partial(wave, steps=${WAVE_STEPS})`,
    loop: "fastest",
    tolerance: within(8),
  },
  {
    name: `Gray–Scott, 251 × 263, ${GRAY_SCOTT_STEPS} steps`,
    inputs(draw) {
      const shape = draw.scaled(251, 263);
      return [draw.uniform("float32", shape, 0.5, 1), draw.uniform("float32", shape, 0, 0.25)];
    },
    ndkit: grayScott,
    python: `partial(gray_scott, steps=${GRAY_SCOTT_STEPS})`,
    loop: "fastest",
  },
  {
    name: "Sobel, 1079 × 1439",
    inputs: (draw) => [draw.uniform("float32", draw.scaled(1079, 1439))],
    ndkit: sobel,
    python: "sobel",
    tolerance: within(4),
  },
  {
    name: `Life, uint8 757 × 769, ${LIFE_STEPS} steps`,
    inputs: (draw) => [draw.rng.integers({ high: 2, shape: draw.scaled(757, 769), dtype: "uint8" })],
    ndkit: life,
    python: `partial(life, steps=${LIFE_STEPS})`,
    loop: "fastest",
  },
];
