// Times a table of rows, and says which targets were met.
import { problemWith } from "./check.ts";
import type { Contender, Entry } from "./contenders/contender.ts";
import { evaluated } from "./evaluation.ts";
import { geometricMean, measure, type Pace } from "./measure.ts";
import { formatTime, judge, printLine } from "./report/print.ts";
import type { AnyRow, SoloRow } from "./rows/row.ts";

/** A column of ratios: our time over the least of some others'. */
export interface Comparison {
  readonly title: string;
  /** The default is the table's first contender. */
  readonly ours?: Contender;
  readonly against: readonly Contender[];
  /** The most that the geometric mean may be. */
  readonly mean?: number;
  /** The most that any row may be, unless it has a target of its own against NumPy. */
  readonly worst?: number;
}

export interface Table {
  readonly title: string;
  readonly rows: readonly AnyRow[];
  readonly contenders: readonly Contender[];
  readonly comparisons: readonly Comparison[];
  readonly pace?: Pace;
}

/** For the name of each row, its ratio in a table's first comparison. */
export type Ratios = Map<string, number>;

/** The seconds for a call in each library that can do the row. Any that gives a wrong answer ends the run. */
async function timeRow(row: AnyRow, table: Table, numpy: Contender, folder: string) {
  const inputs = evaluated(await row.inputs(folder));
  const reference = (await numpy.enter(row, inputs)) as Entry;
  const entries = new Map<Contender, Entry>();
  for (const contender of table.contenders) {
    const entry = contender === numpy ? reference : await contender.enter(row, inputs);
    if (entry === undefined) continue;
    entries.set(contender, entry);
    if (entry === reference || entry.result === undefined) continue;
    const problem = problemWith(contender, entry.result, reference.result, row.tolerance);
    if (problem) throw new Error(`${row.name}, in ${contender.name}: ${problem}`);
  }
  const times = await measure(
    [...entries.values()].map(({ timer }) => timer),
    table.pace,
  );
  for (const entry of entries.values()) entry.release?.();
  return {
    times: new Map([...entries.keys()].map((contender, i) => [contender, times[i]])),
    note: [...entries.values()].flatMap(({ note }) => note ?? []).join("; "),
  };
}

/** Prints the chosen rows as they are timed. A mean is shown only if it is of the whole table. */
export async function runTable(
  table: Table,
  chosen: readonly AnyRow[],
  numpy: Contender,
  folder: string,
): Promise<Ratios> {
  const { contenders } = table;
  const comparisons = table.comparisons.filter(({ against }) => against.length > 0);
  console.log();
  printLine(table.title, [...contenders.map(({ name }) => name), ...comparisons.map(({ title }) => title)]);
  const columns = comparisons.map((): Ratios => new Map());
  for (const row of chosen) {
    const { times, note } = await timeRow(row, table, numpy, folder);
    const verdicts = comparisons.map(({ ours = contenders[0], against, worst }, i) => {
      const rivals = against.flatMap((contender) => times.get(contender) ?? []);
      if (rivals.length === 0) return "";
      const ratio = (times.get(ours) as number) / Math.min(...rivals);
      columns[i].set(row.name, ratio);
      const isNumPyAlone = against.length === 1 && against[0] === numpy;
      return judge(ratio, (isNumPyAlone && row.target) || worst);
    });
    printLine(
      row.name,
      [...contenders.map((contender) => formatTime(times.get(contender))), ...verdicts],
      note,
    );
  }
  if (chosen.length === table.rows.length && comparisons.some(({ mean }) => mean)) {
    const means = comparisons.map(({ mean }, i) =>
      columns[i].size < chosen.length ? "" : judge(geometricMean([...columns[i].values()]), mean),
    );
    printLine("geometric mean", [...contenders.map(() => ""), ...means]);
  }
  return columns[0] ?? new Map();
}

/** Prints each row's figure against its own reference. */
export async function runSoloRows(title: string, rows: readonly SoloRow[], folder: string): Promise<void> {
  printLine(`\n${title}`, ["ndkit", "against", "ratio"]);
  for (const { name, measure, target, format = (bytes: number) => `${Math.round(bytes / 1e6)} MB` } of rows) {
    const figures = await measure(folder);
    if ("absent" in figures) {
      printLine(
        name,
        ["SKIPPED"],
        `${figures.absent} is absent. docs/performance.md says how to install it.`,
      );
      continue;
    }
    const { value, reference } = figures;
    printLine(name, [format(value), format(reference), judge(value / reference, target)]);
  }
}
