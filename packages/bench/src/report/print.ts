const NAME_WIDTH = 44;
const CELL_WIDTH = 16;

export function printLine(name: string, cells: readonly string[], note = ""): void {
  const columns = cells.map((cell) => cell.padStart(CELL_WIDTH)).join(" ");
  console.log(`${name.padEnd(NAME_WIDTH)}${columns}   ${note}`.trimEnd());
}

export function formatTime(seconds: number | undefined): string {
  if (seconds === undefined) return "none";
  const [unit, scale] =
    seconds < 1e-6 ? ["ns", 1e9] : seconds < 1e-3 ? ["µs", 1e6] : seconds < 1 ? ["ms", 1e3] : ["s", 1];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

/** A ratio, beside its target if it has one. */
export function judge(ratio: number, target: number | undefined): string {
  if (target === undefined) return ratio.toFixed(2);
  return ratio <= target ? `${ratio.toFixed(2)} ≤ ${target}` : `${ratio.toFixed(2)} MISSES ${target}`;
}
