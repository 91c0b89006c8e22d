// The command line: `pnpm bench [--rounds N] [--scale X] [--chart FILE] [words]`, and for the table of
// functions, `[--seed N] [--size small|medium|large]... [--threads N]...`.
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { NOMINAL_ITEMS, type SizeName } from "./functions/sizes.ts";

const SIZE_NAMES = Object.keys(NOMINAL_ITEMS);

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
    seed: { type: "string", default: String(randomInt(1, 10_000)) },
    size: { type: "string", multiple: true, default: SIZE_NAMES },
    threads: { type: "string", multiple: true },
  },
});

function positive(name: string, text: string): number {
  const number = Number(text);
  return number > 0 ? number : stop(`--${name} must be a positive number, received ${text}`);
}

/** How many times each library is timed on each row. */
export const rounds = Math.ceil(positive("rounds", values.rounds));
/** Multiplies the number of items in every kernel and job, to show that no size is special. */
export const scale = positive("scale", values.scale);
/** Where to draw the chart. */
export const chartPath = values.chart;
/** Decides the lengths and items of the functions' inputs. By default every run has another. */
export const seed = Math.ceil(positive("seed", values.seed));
/** The sizes at which the functions are timed. */
export const sizeNames = values.size.map((name) =>
  SIZE_NAMES.includes(name)
    ? (name as SizeName)
    : stop(`--size must be one of ${SIZE_NAMES}, received ${name}`),
);
/** The numbers of threads that each side gets for the functions. By default, all and then one. */
export const threadCounts = values.threads?.map((text) => Math.ceil(positive("threads", text)));
export const words = positionals;
