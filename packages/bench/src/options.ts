// The command line: `pnpm bench [--rounds N] [--scale X] [--chart FILE] [words]`.
import { parseArgs } from "node:util";

export function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "7" },
    scale: { type: "string", default: "1" },
    chart: { type: "string" },
  },
});

function positive(name: "rounds" | "scale"): number {
  const number = Number(values[name]);
  return number > 0 ? number : stop(`--${name} must be a positive number, received ${values[name]}`);
}

/** How many times each library is timed on each row. */
export const rounds = Math.ceil(positive("rounds"));
/** Multiplies the number of items in every kernel and job, to show that no size is special. */
export const scale = positive("scale");
/** Where to draw the chart. */
export const chartPath = values.chart;
export const words = positionals;
