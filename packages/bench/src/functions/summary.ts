// Sums up the table of functions at one size.
import { geometricMean } from "../measure.ts";
import { judge, printLine } from "../report/print.ts";
import { type FunctionRow, families, functionRows, type Size } from "./index.ts";

/** The most that our time over the peer's may be: as a geometric mean, and in any row. */
export interface Target {
  readonly mean?: number;
  readonly worst?: number;
}

type Ratios = ReadonlyMap<FunctionRow, number>;

const WORST_ROWS = 15;

/** `columns` has the ratios for each number of threads. A mean is judged only if it is of the whole table. */
export function printSummary(size: Size, chosen: number, columns: Map<number, Ratios>, target: Target): void {
  const all = [...columns.values()];
  const line = (title: string, cell: (ratios: number[], column: Ratios) => string) =>
    printLine(
      title,
      all.map((column) => cell([...column.values()], column)),
    );

  const { name, seed, items, rows, columns: width, order } = size;
  console.log(
    `\nSeed ${seed}: ${items} items, matrices of ${rows} × ${width}, factorisations of order ${order}.`,
  );
  printLine(
    `functions, ${name}`,
    [...columns.keys()].map((threads) => `threads: ${threads}`),
  );
  line("rows timed", ({ length }) => `${length} of ${functionRows.length}`);
  line("rows failed", ({ length }) => String(chosen - length));
  line("geometric mean", (ratios) =>
    judge(geometricMean(ratios), ratios.length === functionRows.length ? target.mean : undefined),
  );
  line(
    "rows lost",
    (ratios) => `${Math.round((100 * ratios.filter((ratio) => ratio > 1).length) / ratios.length)}%`,
  );
  const { worst } = target;
  if (worst) line(`rows beyond ${worst}`, (ratios) => String(ratios.filter((ratio) => ratio > worst).length));

  console.log("by family");
  for (const [family, members] of Object.entries(families)) {
    const ratiosIn = (column: Ratios) => members.flatMap((row) => column.get(row) ?? []);
    const { length } = ratiosIn(all[0]);
    if (length > 0)
      line(`  ${family} (${length})`, (_, column) => geometricMean(ratiosIn(column)).toFixed(2));
  }

  console.log("worst rows");
  for (const [row] of [...all[0]].sort(([, a], [, b]) => b - a).slice(0, WORST_ROWS)) {
    line(`  ${row.name}`, (_, column) => judge(column.get(row) ?? Number.NaN, worst));
  }
}
