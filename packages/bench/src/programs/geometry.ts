// Distances and forces between points.
import * as nd from "ndkit";
import { type Program, within } from "./program.ts";

/** Every point of `a` less every point of `b`. */
const differences = (a: nd.NDArray, b: nd.NDArray) => a.slice(":", nd.newaxis).subtract(b);

function accelerations(positions: nd.NDArray, masses: nd.NDArray): nd.NDArray {
  const offsets = differences(positions, positions);
  const squares = offsets.square().sum({ axis: 2 }).add(0.01);
  const pulls = masses.negative().divide(squares.multiply(squares.sqrt()));
  return offsets.multiply(pulls.slice("...", nd.newaxis)).sum({ axis: 1 });
}

function distances(a: nd.NDArray, b: nd.NDArray): nd.NDArray {
  return differences(a, b).pow(2).sum({ axis: 2 }).sqrt();
}

/** One of Lloyd's iterations: the new centres, and the inertia of the old ones. */
function kMeansStep(points: nd.NDArray, centres: nd.NDArray): nd.NDArray[] {
  const squares = differences(points, centres).pow(2).sum({ axis: 2 });
  const labels = squares.argmin({ axis: 1 });
  const members = labels.slice(":", nd.newaxis).equal(nd.arange(centres.shape[0])).astype(points.dtype);
  const counts = members.sum({ axis: 0 }).slice(":", nd.newaxis);
  return [members.T.matmul(points).divide(counts), squares.min({ axis: 1 }).sum()];
}

/** Kilometres between places that are given in degrees. */
function haversine(...degrees: nd.NDArray[]): nd.NDArray {
  const [lat1, lon1, lat2, lon2] = degrees.map((angle) => angle.multiply(Math.PI / 180));
  const north = lat2.subtract(lat1).divide(2).sin().pow(2);
  const east = lon2.subtract(lon1).divide(2).sin().pow(2);
  return nd.asin(north.add(lat1.cos().multiply(lat2.cos()).multiply(east)).sqrt()).multiply(2 * 6371);
}

export const geometry: Program[] = [
  {
    name: "n-body forces, f64 433 bodies",
    inputs(draw) {
      const [bodies] = draw.scaled(433, 433);
      return [draw.normal("float64", [bodies, 3]), draw.uniform("float64", [bodies], 0.5, 2)];
    },
    ndkit: accelerations,
    python: "accelerations",
    tolerance: within(64),
  },
  {
    name: "pairwise distances, 499 × 601 × 19",
    inputs: (draw) => draw.scaled(499, 601).map((points) => draw.normal("float32", [points, 19])),
    ndkit: distances,
    python: "distances",
    tolerance: { ulps: 8 },
  },
  {
    // In float32, rounding would move a point that lies between two centres.
    name: "k-means step, f64 12k × 7, 11 centres",
    inputs(draw) {
      const points = draw.normal("float64", [...draw.scaled(12_007), 7]);
      return [points, points.slice(":11").copy()];
    },
    ndkit: kMeansStep,
    python: "k_means_step",
    tolerance: within(64),
  },
  {
    name: "haversine, f64 150k",
    inputs: (draw) =>
      [60, 70, 60, 70].map((most) => draw.uniform("float64", draw.scaled(150_001), -most, most)),
    ndkit: haversine,
    python: "haversine",
    tolerance: within(32),
  },
];
