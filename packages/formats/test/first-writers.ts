// What the first release wrote with default options. Users keep such files, so this must never change.

function spell(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (Object.is(value, -0)) return "-0";
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

/** `writeCsv` of numbers, under names that need no quotes or under none. A `.tsv` file had tabs. */
export function firstCsv(rows: number[][], delimiter: string, names?: string[]): string {
  const lines = rows.map((row) => row.map(spell));
  const isPositions = lines[0].every((cell, i) => cell === String(i));
  if (!names && isPositions && lines[1]?.some((cell) => /[^\d-]/.test(cell))) lines[0][0] = "0.0";
  return (names ? [names, ...lines] : lines).map((cells) => `${cells.join(delimiter)}\n`).join("");
}

/** `writeLibsvm` with weights. The first row showed the width, even with a zero. */
export function firstLibsvm(data: number[][], label: number[], weight: number[]): string {
  const lines = data.map((values, row) => {
    const pairs = values.flatMap((value, i) =>
      Object.is(value, 0) && (row > 0 || i < values.length - 1) ? [] : ` ${i + 1}:${spell(value)}`,
    );
    return `${spell(label[row])}:${spell(weight[row])}${pairs.join("")}\n`;
  });
  return lines.join("");
}
