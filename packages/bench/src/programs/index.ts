// The rows of the tables of programs.
import type { Row } from "../rows/row.ts";
import { filters } from "./filters.ts";
import { fractals } from "./fractals.ts";
import { geometry } from "./geometry.ts";
import { learning } from "./learning.ts";
import { pricing } from "./pricing.ts";
import { Draw } from "./program.ts";
import { stencils } from "./stencils.ts";

const programs = [...stencils, ...pricing, ...geometry, ...fractals, ...learning, ...filters];

export function programsAt(scale: number): Row[] {
  return programs.map(({ inputs, python, loop, ...rest }) => ({
    ...rest,
    inputs: () => inputs(new Draw(scale)),
    numpy: python,
    torch: python,
    jax: { source: python, loop },
  }));
}
