// Draws each row's speed, as a multiple of NumPy's, on a logarithmic axis.
import type { Ratios } from "../table.ts";

const WIDTH = 760;
const LINE = 18;
/** Where a row that ties with NumPy ends, and how far a doubling takes it. */
const ORIGIN = 340;
const DOUBLING = 64;
const TICKS = [0.5, 1, 2, 4, 8, 16, 32];

const xOf = (speed: number) => Math.round(ORIGIN + DOUBLING * Math.log2(speed));

function text(x: number, line: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${(line + 1) * LINE - 5}"${attributes}>${escaped}</text>`;
}

function bar(name: string, ratio: number, line: number): string[] {
  const end = xOf(1 / ratio);
  const box = `x="${Math.min(end, ORIGIN)}" y="${line * LINE + 3}" width="${Math.abs(end - ORIGIN)}" height="${LINE - 5}"`;
  return [
    text(16, line, name),
    `<rect ${box} fill="${ratio <= 1 ? "#2b7bba" : "#d9622b"}"/>`,
    text(Math.max(end, ORIGIN) + 5, line, `${(1 / ratio).toPrecision(2)}×`),
  ];
}

/** An SVG document. */
export function drawChart(title: string, tables: Map<string, Ratios>): string {
  const bold = ' font-weight="bold"';
  const parts = [text(8, 0, title, bold)];
  let line = 2;
  for (const [heading, ratios] of tables) {
    parts.push(text(8, line++, heading, bold));
    for (const [name, ratio] of ratios) parts.push(...bar(name, ratio, line++));
  }
  const height = line * LINE + 8;
  const grid = TICKS.flatMap((speed) => [
    text(xOf(speed), 1, `${speed}×`, ' text-anchor="middle"'),
    `<path d="M${xOf(speed)} ${2 * LINE}V${height - 8}" stroke="${speed === 1 ? "#444" : "#e4e4e4"}"/>`,
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" font-family="sans-serif" font-size="12">`,
    "<title>ndkit's speed as a multiple of NumPy's</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...grid,
    ...parts,
    "</svg>\n",
  ].join("\n");
}
