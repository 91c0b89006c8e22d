// What the clustering example shows in the terminal.
import * as nd from "ndkit";
import type { Clusters, Components } from "./analysis.ts";
import type { Measurements } from "./measurements.ts";

/** Clusters are known by these, the largest first. */
export const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const COMPONENTS_SHOWN = 5;
const COLUMNS_SHOWN = 3;
const PLOT = { width: 72, height: 18 };

const percent = (fraction: number) => `${(100 * fraction).toFixed(1)}%`;
const brief = (value: number) => Number(value.toPrecision(4));

/** The positions of the few items that are furthest from 0. */
const strongest = (x: nd.NDArray): number[] =>
  nd.topk(x.abs(), Math.min(COLUMNS_SHOWN, x.size)).indices.toArray();

export function showData({ values, leftOut }: Measurements): void {
  const [rows, columns] = values.shape;
  console.log(`Rows: ${rows}. Columns of numbers: ${columns}.`);
  for (const [reason, names] of leftOut) console.log(`Left out (${reason}): ${names.join(", ")}`);
  const missing = nd.isnan(values).sum().toNumber();
  if (missing > 0) console.log(`Missing or infinite cells, filled with their column's mean: ${missing}`);
}

export function showComponents({ names }: Measurements, { directions, shares }: Components): void {
  console.log("\nComponent  Variance  So far  Heaviest columns");
  const soFar = nd.cumulativeSum(shares);
  for (let i = 0; i < Math.min(COMPONENTS_SHOWN, shares.size); i++) {
    const weights = strongest(directions.at(i)).map(
      (j) => `${names[j]} (${directions.get(i, j).toFixed(2)})`,
    );
    const figures = percent(shares.get(i)).padStart(8) + percent(soFar.get(i)).padStart(8);
    console.log(`${String(i + 1).padEnd(11)}${figures}  ${weights.join(", ")}`);
  }
}

/** For each cluster, the largest first, a mask of its rows. */
function masksOf({ labels }: Clusters): nd.NDArray[] {
  const { values, counts } = nd.uniqueCounts(labels);
  return [...values.index(nd.argsort(counts, { descending: true }))].map((label) => labels.equal(label));
}

export function showClusters(
  { names, values }: Measurements,
  standard: nd.NDArray,
  clusters: Clusters,
): void {
  console.log("\nCluster    Rows  What sets it apart: its mean, and that of all rows");
  const overall = nd.nanmean(values, { axis: 0 });
  for (const [i, mask] of masksOf(clusters).entries()) {
    const members = values.index(mask);
    const means = nd.nanmean(members, { axis: 0 });
    const traits = strongest(standard.index(mask).mean({ axis: 0 })).map(
      (j) => `${names[j]} ${brief(means.get(j))} (${brief(overall.get(j))})`,
    );
    console.log(`${LETTERS[i].padEnd(7)}${String(members.shape[0]).padStart(8)}  ${traits.join(", ")}`);
  }
  // Each standardised column has a variance of 1.
  console.log(`The clusters account for ${percent(1 - clusters.inertia / standard.size)} of the variance.`);
}

/** Which of `count` equal steps, from the least value to the greatest, each value is nearest to. */
function toCells(values: nd.NDArray, count: number): nd.NDArray {
  const heights = values.subtract(values.min());
  return nd.round(heights.divide(heights.max()).multiply(count - 1));
}

/** Plots the rows on the first two components, unless the second is only rounding. */
export function showPlot({ scores, shares }: Components, clusters: Clusters): void {
  if (shares.size < 2 || shares.get(1) < Number.EPSILON) return;
  const across = toCells(scores.slice(":", 0), PLOT.width);
  const down = toCells(nd.negative(scores.slice(":", 1)), PLOT.height);
  const plot = nd.full([PLOT.height, PLOT.width], " ");
  for (const [i, mask] of masksOf(clusters).entries())
    plot.put([down.index(mask), across.index(mask)], LETTERS[i]);
  console.log("\nComponent 2");
  for (const line of plot) console.log(`│${line.toArray().join("").trimEnd()}`);
  console.log(`└${" Component 1".padStart(PLOT.width, "─")}`);
}
