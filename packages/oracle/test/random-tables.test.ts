// Random tables that pandas and NumPy write are read right or refused, and never read as something else.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FormatError, readCsv } from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const [SEED, COUNT] = [process.env.TABLES_SEED ?? "1", 2500];
const python = process.env.PANDAS_PYTHON ?? "python3";
const hasPandas = () => spawnSync(python, ["-c", "import pandas"]).status === 0;

type Cell = string | number | null;

interface Written {
  path: string;
  writer: "pandas" | "numpy";
  separator: string;
  header: "names" | "positions" | "numbers" | "none";
  names: string[] | null;
  columns: Cell[][];
}

const rowsOf = ({ columns }: Written) => columns[0].map((_, row) => columns.map((cells) => cells[row]));
const isEmpty = (cells: Cell[]) => cells.every((cell) => cell === null);
const isText = (cell: Cell) => cell === null || typeof cell === "string";

/** Runs of spaces then look just like aligned columns, and no option tells them apart. */
const hasOnlyGappedRows = (table: Written) =>
  table.separator === " " && table.header === "none" && rowsOf(table).every((cells) => cells.includes(null));

/** These have the very bytes of another usual table, which is the one that the manual promises. */
function needsHeaderOption(table: Written): boolean {
  const { header, columns } = table;
  const isLikeLabels = header === "positions" && columns.length === 1 && columns[0].some(Number.isInteger);
  return isLikeLabels || (header === "none" && columns.flat().every(isText));
}

/** Nothing in these shows the separator: one column that holds another, text with another in every row, or just words between spaces. */
function needsDelimiterOption(table: Written): boolean {
  const { separator, names, columns } = table;
  const isInEveryRow = (other: string) =>
    other !== separator && [names ?? [], ...rowsOf(table)].every((row) => row.join("").includes(other));
  if ([",", ";", "|"].some(isInEveryRow)) return true;
  const cells = [...(names ?? []), ...columns.flat()];
  if (columns.length === 1) return cells.some((cell) => /[,;|]/.test(String(cell)));
  return (
    separator === " " && columns.flat().every((cell) => typeof cell === "string" && /^\D\S*$/.test(cell))
  );
}

async function expectRight(written: Written, options: object): Promise<void> {
  const table = await readCsv(written.path, options);
  const toCell = (item) =>
    item === "" || Number.isNaN(item) ? null : typeof item === "string" ? item : Number(item);
  const columns = table.columns.map((name) => table.column(name).toArray().map(toCell));
  // With no header, a last column that is wholly missing is a delimiter at the end of every line.
  const width =
    written.writer === "pandas" && written.header === "none"
      ? written.columns.findLastIndex((cells) => !isEmpty(cells)) + 1
      : undefined;
  const file = JSON.stringify(readFileSync(written.path, "utf8").slice(0, 300));
  expect(columns, file).toEqual(written.columns.slice(0, width));
  if (written.names) expect(table.columns.slice(-written.names.length), file).toEqual(written.names);
}

describe.skipIf(!process.env.CI && !hasPandas())(
  "random tables (needs PANDAS_PYTHON, a Python with pandas)",
  () => {
    let folder: string;
    let tables: Written[];
    beforeAll(() => {
      folder = mkdtempSync(join(tmpdir(), "ndkit-"));
      const args = [join(import.meta.dirname, "random_tables.py"), folder, SEED, String(COUNT)];
      const all: Written[] = JSON.parse(execFileSync(python, args, { encoding: "utf8", maxBuffer: 2 ** 28 }));
      tables = all.filter((table) => !isEmpty(table.columns.flat()) && !hasOnlyGappedRows(table));
      expect(tables.length).toBeGreaterThan(all.length - 0.02 * COUNT);
      expect(all.length).toBe(1.25 * COUNT);
    });
    afterAll(() => rmSync(folder, { recursive: true }));

    test("with no option each is right or refused, and one with names and no empty row is right", async () => {
      let right = 0;
      for (const table of tables.filter((table) => !needsHeaderOption(table))) {
        const rows = rowsOf(table);
        // Empty rows after the last data are skipped. NumPy writes nan in them, and pandas "" if there is one column.
        const end = rows.findLastIndex((cells) => !isEmpty(cells)) + 1;
        const hasEmptyLines = table.writer === "pandas" && table.columns.length > 1;
        const columns = hasEmptyLines ? table.columns.map((cells) => cells.slice(0, end)) : table.columns;
        try {
          await expectRight({ ...table, columns }, {});
          if (table.header !== "numbers") right++;
        } catch (error) {
          const mayBeRefused = table.names === null || rows.some(isEmpty) || needsDelimiterOption(table);
          if (!(error instanceof FormatError && mayBeRefused)) throw error;
          expect(error.message).toContain("pass ");
        }
      }
      expect(right).toBeGreaterThan(0.85 * COUNT);
    });

    test("with the options that the refusals ask for, all are right", async () => {
      for (const table of tables) {
        const options = { delimiter: table.separator, decimal: ".", header: table.header !== "none" };
        await expectRight(table, { ...options, emptyRows: "keep" });
      }
    });
  },
);
