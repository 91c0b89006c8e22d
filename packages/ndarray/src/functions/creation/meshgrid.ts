import { apply, broadcastView, composite, copyView } from "@ndkit/engine";
import { ArgumentError, checkChoice, checkOptions } from "@ndkit/primitives";
import { checkLimits } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import { lyingAlong } from "../../values/axes.ts";
import { isRecord, type Operand, toView } from "../../values/operands.ts";

/** The options of {@link meshgrid}. */
export interface MeshgridOptions {
  /** With "ij", vector `i` runs along axis `i`. The default, "xy", swaps the first two, as an image has them. */
  readonly indexing?: "xy" | "ij";
}

const gridOp = composite("meshgrid", (vectors, indexing: MeshgridOptions["indexing"]) => {
  const op = "meshgrid";
  const swaps = checkChoice(op, "indexing", indexing, ["xy", "ij"]) === "xy" && vectors.length > 1;
  const axisOf = (i: number) => (swaps && i < 2 ? 1 - i : i);
  const lengths = vectors.map((_, axis) => vectors[axisOf(axis)].size);
  const shape = checkLimits(op, lengths);
  return vectors.map((vector, i) =>
    copyView(broadcastView(op, lyingAlong(vector, axisOf(i), shape.length), shape)),
  );
});

/**
 * For each vector, a new array of its coordinate at every point of the grid that they span together.
 *
 * @example
 * import { meshgrid } from "@ndkit/ndarray";
 * const [x, y] = meshgrid([1, 2, 3], [8, 9]);
 * x.toArray(); // => [[1, 2, 3], [1, 2, 3]]
 * y.toArray(); // => [[8, 8, 8], [9, 9, 9]]
 */
export function meshgrid(...args: Operand[] | [...Operand[], MeshgridOptions]): NDArray[] {
  const op = "meshgrid";
  const options = (isRecord(args.at(-1)) ? args.pop() : undefined) as MeshgridOptions | undefined;
  checkOptions(op, options, ["indexing"]);
  if (
    args.length === 1 &&
    Array.isArray(args[0]) &&
    typeof args[0][0] === "object" &&
    toView(op, args[0][0]).ndim > 0
  ) {
    throw new ArgumentError(
      `${op}: expected each vector as an argument of its own, received a list; write ${op}(...vectors)`,
    );
  }
  const vectors = args.map((x) => toView(op, x));
  return apply(gridOp, vectors, options?.indexing ?? "xy").map((grid) => new NDArray(grid));
}
