// The step of divide and conquer that joins two solved halves, which a vector z couples.
import { SECULAR_COLUMNS } from "@ndkit/kernels/dense";
import { copy, gatherColumns } from "../matrix/entries.ts";
import { GivensRotation } from "../matrix/givens.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { procedure } from "../matrix/procedures.ts";
import { setProduct } from "../matrix/product.ts";
import { columnOf, newMatrix, withScratch } from "../matrix/scratch.ts";

const solveSecular = procedure("solveSecular");
const unitColumns = procedure("unitColumns");

/** The problem is scaled so that its norm is about 1. */
const TOLERANCE = 2 * Number.EPSILON;

/** The rows in which a vector can be other than zero. The numbers put them in the order that the products need. */
const TOP = 0;
const BOTH = 1;
const BOTTOM = 2;

/** Up to this many values, an insertion sort is quicker than `sort`. */
const MAX_INSERTED = 24;

export interface Halves {
  /** The values of the halves, at most about 1. They are replaced by those of the whole. */
  readonly values: Float64Array;
  readonly z: Float64Array;
  /** The first row and column of the second half. */
  readonly split: number;
  /** The eigenvectors, or the right singular vectors, whose basis z is in. */
  readonly right: Matrix;
  /**
   * For singular values: the left vectors. The last place of the first half then stands for the row that is z
   * itself, and has the value 0.
   */
  readonly left?: Matrix;
}

const rotation = new GivensRotation();

/**
 * Sets aside the values that are already those of the whole: any whose z is negligible, and all but one of any
 * that are nearly equal, after a rotation has gathered their z. The places that are kept ascend in value.
 */
function deflate({ values, z, split, right, left }: Halves) {
  const joint = left === undefined ? -1 : split - 1;
  const reach = new Uint8Array(values.length).fill(TOP).fill(BOTTOM, split);
  const kept: number[] = [];
  const finished: number[] = [];
  if (joint >= 0) {
    kept.push(joint);
    reach[joint] = BOTH;
    if (Math.abs(z[joint]) < TOLERANCE) z[joint] = TOLERANCE;
  }
  for (const j of ascendingOrder(values)) {
    if (j === joint) continue;
    const previous = kept.at(-1);
    if (Math.abs(z[j]) <= TOLERANCE) {
      finished.push(j);
    } else if (previous !== undefined && values[j] - values[previous] <= TOLERANCE) {
      z[previous] = rotation.generate(z[previous], z[j]);
      rotation.rotateColumns(right, previous, j);
      if (left !== undefined && previous !== joint) rotation.rotateColumns(left, previous, j);
      if (reach[previous] !== reach[j]) reach[previous] = BOTH;
      finished.push(j);
    } else {
      kept.push(j);
    }
  }
  return { kept, finished, reach };
}

/** The places of the values, least first. */
export function ascendingOrder(values: Float64Array): number[] {
  const order: number[] = [];
  for (let j = 0; j < values.length; j++) order.push(j);
  if (values.length > MAX_INSERTED) return order.sort((a, b) => values[a] - values[b]);
  for (let j = 1; j < values.length; j++) {
    let place = j;
    for (; place > 0 && values[order[place - 1]] > values[j]; place--) order[place] = order[place - 1];
    order[place] = j;
  }
  return order;
}

/** Replaces the values and the vectors of the halves with those of the whole. */
export function merge(halves: Halves): void {
  const { values, z, split, right, left } = halves;
  const { kept, finished, reach } = deflate(halves);
  if (kept.length === 0) return;
  const size = kept.length;
  const problem = newMatrix(size, SECULAR_COLUMNS);
  const vectors = newMatrix(size, size);
  for (let k = 0; k < size; k++) {
    problem.setReal(k, 0, values[kept[k]]);
    problem.setReal(k, 1, z[kept[k]]);
  }
  solveSecular(problem, left !== undefined, vectors);
  values.set(
    finished.map((j) => values[j]),
    size,
  );
  for (let k = 0; k < size; k++) values[k] = problem.real(k, 2);

  // Most old vectors are zero in one half. Grouping them by that halves the work of the products.
  const grouped: number[] = [];
  const [topOnly, inTop] = [TOP, BOTH, BOTTOM].map((group) => {
    for (let k = 0; k < size; k++) if (reach[kept[k]] === group) grouped.push(k);
    return grouped.length;
  });
  const columns = grouped.map((k) => kept[k]).concat(finished);
  const update = (basis: Matrix, factorOf: (k: number) => number) =>
    withScratch(() => {
      const mixture = newMatrix(size, size);
      unitColumns(mixture, vectors, columnOf(grouped), columnOf(grouped.map(factorOf)));
      const old = gatherColumns(newMatrix(basis.rows, columns.length), basis, columns);
      const below = basis.rows - split;
      setProduct(basis.block(0, 0, split, size), old.block(0, 0, split, inTop), mixture.block(0, 0, inTop));
      setProduct(
        basis.block(split, 0, below, size),
        old.block(split, topOnly, below, size - topOnly),
        mixture.block(topOnly, 0),
      );
      copy(basis.block(0, size, basis.rows, finished.length), old.block(0, size));
    });

  update(right, () => 1);
  if (left === undefined) return;
  // A left vector is the matrix times the right one. The row that is z gives -1, by the secular equation.
  for (let i = 0; i < size; i++) vectors.setReal(0, i, -1);
  update(left, (k) => (k === 0 ? 1 : problem.real(k, 0)));
}
