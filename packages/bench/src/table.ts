// Times a table of rows, and says which targets were met.
import { difference, numbersOf, RawArray } from "@ndkit/oracle";
import type { NDArray } from "ndkit";
import type { Contender, Entry } from "./contenders/contender.ts";
import { geometricMean, measure } from "./measure.ts";
import { formatTime, judge, printLine } from "./report/print.ts";
import type { AnyRow } from "./rows/row.ts";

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
}

/** For the name of each row, its ratio in a table's first comparison. */
export type Ratios = Map<string, number>;

/** Some peers sum float32 one item at a time, or approximate `exp`. */
const PEER_ERROR = 1e-3;

function isRoughly(result: unknown, expected: unknown): boolean {
  const [found, wanted] = [result, expected].map((array) =>
    numbersOf(array instanceof RawArray ? array : RawArray.of(array as NDArray)),
  ) as Float32Array[];
  return wanted.every(
    (item, i) => Math.abs(found[i] - item) <= PEER_ERROR * Math.max(Math.abs(item), PEER_ERROR),
  );
}

/** The seconds for a call in each library that can do the row. Any that gives a wrong answer ends the run. */
async function timeRow(row: AnyRow, table: Table, numpy: Contender, folder: string) {
  const inputs = await row.inputs(folder);
  const reference = (await numpy.enter(row, inputs)) as Entry;
  const entries = new Map<Contender, Entry>();
  for (const contender of table.contenders) {
    const entry = contender === numpy ? reference : await contender.enter(row, inputs);
    if (entry === undefined) continue;
    entries.set(contender, entry);
    if (entry === reference || entry.result === undefined) continue;
    const problem = contender.isPeer
      ? !isRoughly(entry.result, reference.result) && "the result is not NumPy's"
      : difference(entry.result, reference.result, row.tolerance);
    if (problem) throw new Error(`${row.name}, in ${contender.name}: ${problem}`);
  }
  const times = await measure([...entries.values()].map(({ timer }) => timer));
  for (const entry of entries.values()) entry.release?.();
  return new Map([...entries.keys()].map((contender, i) => [contender, times[i]]));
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
    const times = await timeRow(row, table, numpy, folder);
    const verdicts = comparisons.map(({ ours = contenders[0], against, worst }, i) => {
      const rivals = against.flatMap((contender) => times.get(contender) ?? []);
      if (rivals.length === 0) return "";
      const ratio = (times.get(ours) as number) / Math.min(...rivals);
      columns[i].set(row.name, ratio);
      const isNumPyAlone = against.length === 1 && against[0] === numpy;
      return judge(ratio, (isNumPyAlone && row.target) || worst);
    });
    printLine(row.name, [...contenders.map((contender) => formatTime(times.get(contender))), ...verdicts]);
  }
  if (chosen.length === table.rows.length && comparisons.some(({ mean }) => mean)) {
    const means = comparisons.map(({ mean }, i) =>
      columns[i].size < chosen.length ? "" : judge(geometricMean([...columns[i].values()]), mean),
    );
    printLine("geometric mean", [...contenders.map(() => ""), ...means]);
  }
  return columns[0] ?? new Map();
}
