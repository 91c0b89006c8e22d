// Linear algebra, in float64 unless a name says otherwise.
import * as nd from "ndkit";
import type { Row } from "./row.ts";

const { linalg } = nd;

function noise(...shapes: number[][]): nd.NDArray[] {
  const rng = nd.random.defaultRng(1);
  return shapes.map((shape) => rng.normal({ shape }));
}

function positiveDefinite(size: number): nd.NDArray[] {
  const [a] = noise([size, size]);
  return [a.matmul(a.T).divide(size).add(nd.eye(size))];
}

/** Half of the digits: far more than a wrong answer has, and few enough for any conditioning that is met here. */
const tolerance = { ulps: 2 ** 26, floor: 1 };

/** The signs of the vectors are arbitrary. */
const magnitudes = {
  ndkit: (parts: Record<string, nd.NDArray>) => Object.values(parts).map((part) => part.abs()),
  numpy: "lambda parts: [abs(part) for part in parts]",
};

type Name = "solve" | "cholesky" | "qr" | "svd" | "eigh" | "inv";

function row(name: Name, label: string, inputs: Row["inputs"]): Row {
  return {
    name: `${name}, f64 ${label}`,
    inputs,
    ndkit: linalg[name] as Row["ndkit"],
    numpy: `np.linalg.${name}`,
    digest: name === "svd" || name === "eigh" ? magnitudes : undefined,
    tolerance,
  };
}

const atSizes = (name: Name, sizes: number[], inputs: (size: number) => nd.NDArray[]): Row[] =>
  sizes.map((size) => ({ ...row(name, `${size}²`, () => inputs(size)), target: 3 }));

export const linalgRows: Row[] = [
  ...atSizes("solve", [300, 512, 1000], (size) => noise([size, size], [size])),
  ...atSizes("cholesky", [300, 1000], positiveDefinite),
  ...atSizes("qr", [300, 1000], (size) => noise([size, size])),
  ...atSizes("svd", [200, 400], (size) => noise([size, size])),
  ...atSizes("eigh", [200, 400], positiveDefinite),
  row("inv", "10k × 3²", () => noise([10_000, 3, 3]).map((a) => a.add(nd.eye(3).multiply(10)))),
  row("eigh", "10k × 3²", () => noise([10_000, 3, 3])),
];
