// The reductions by reflectors from both sides with which the eigenvalue and singular value problems begin.
//
// Each step changes the rest of the matrix by outer products. Those are saved up and applied many at a time
// (Dongarra, Hammarling and Sorensen), which leaves only matrix–vector products for the steps themselves.
// For a real matrix or corner that lies in the cache that does not pay, and a procedure applies each reflector at once.
import { REDUCTION_COLUMNS } from "@ndkit/kernels/dense";
import { clear, copy, multiplyBy } from "../matrix/entries.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { procedure } from "../matrix/procedures.ts";
import { productOf, subtractProduct } from "../matrix/product.ts";
import { type Entry, scaled, times } from "../matrix/scalar.ts";
import { newMatrix, withScratch } from "../matrix/scratch.ts";
import { Reflectors } from "./householder.ts";

const MAX_SAVED = 32;

const tridiagonalizeUnblocked = procedure("tridiagonalize");
const bidiagonalizeUnblocked = procedure("bidiagonalize");
const reduceUnblocked = procedure("reduceToHessenberg");

/** The matrix `base − left × rightᴴ`. Each call must keep within the rows and columns of the last update. */
class PendingUpdates {
  readonly #base: Matrix;
  readonly #left: Matrix;
  readonly #right: Matrix;
  readonly #saved: { count: number };

  constructor(base: Matrix, left: Matrix, right: Matrix, saved = { count: 0 }) {
    this.#base = base;
    this.#left = left;
    this.#right = right;
    this.#saved = saved;
  }

  static of(a: Matrix): PendingUpdates {
    const capacity = Math.min(MAX_SAVED, 2 * a.columns);
    return new PendingUpdates(
      a,
      newMatrix(a.rows, capacity, a.isComplex),
      newMatrix(a.columns, capacity, a.isComplex),
    );
  }

  get adjoint(): PendingUpdates {
    return new PendingUpdates(this.#base.adjoint, this.#right, this.#left, this.#saved);
  }

  /** Copies out the last `target.rows` entries of a column. */
  readColumn(target: Matrix, column: number): Matrix {
    const top = this.#base.rows - target.rows;
    const { count } = this.#saved;
    copy(target, this.#base.column(column, top));
    subtractProduct(
      target,
      this.#left.block(top, 0, target.rows, count),
      this.#right.block(column, 0, 1, count).adjoint,
    );
    return target;
  }

  /** The product of `vector` and the bottom right corner that has `rows` rows. */
  cornerTimes(rows: number, vector: Matrix): Matrix {
    const top = this.#base.rows - rows;
    const left = this.#base.columns - vector.rows;
    const { count } = this.#saved;
    const result = productOf(this.#base.block(top, left), vector);
    if (count === 0) return result;
    const amounts = productOf(this.#right.block(left, 0, vector.rows, count).adjoint, vector);
    subtractProduct(result, this.#left.block(top, 0, rows, count), amounts);
    return result;
  }

  /** Subtracts `x × yᴴ` from the bottom right corner of its size. */
  subtract(x: Matrix, y: Matrix): void {
    const top = this.#base.rows - x.rows;
    const left = this.#base.columns - y.rows;
    copy(this.#left.column(this.#saved.count, top), x);
    copy(this.#right.column(this.#saved.count, left), y);
    if (++this.#saved.count === this.#left.columns) this.flush(top, left);
  }

  /** Brings the bottom right corner of the base up to date. */
  flush(top: number, left: number): void {
    const { count } = this.#saved;
    const corner = this.#base.block(top, left);
    subtractProduct(
      corner,
      this.#left.block(top, 0, corner.rows, count),
      this.#right.block(left, 0, corner.columns, count).adjoint,
    );
    this.#saved.count = 0;
  }
}

/** A real tridiagonal or upper bidiagonal matrix, as two columns: its diagonal, and the entries beside that, then 0. */
export type Band = Matrix;

function newBand(size: number): Band {
  const band = newMatrix(size, 2);
  if (size > 0) band.setReal(size - 1, 1, 0);
  return band;
}

/** A contiguous column of a real matrix, such as the diagonal of a band, as a list that shares its memory. */
export function listOf(a: Matrix, column = 0): Float64Array {
  const start = a.indexOf(0, column);
  return a.data.subarray(start, start + a.rows);
}

/** Subtracts `v wᴴ + w vᴴ`, where `w = p − (τ pᴴv / 2) v` and `p = τ A v`. */
function reflectBothSides(a: PendingUpdates, v: Matrix, weight: Entry): void {
  const w = a.cornerTimes(v.rows, v);
  multiplyBy(w, weight);
  const overlap = productOf(w.adjoint, v);
  overlap.set(0, 0, times(scaled(weight, 0.5), overlap.get(0, 0)));
  subtractProduct(w, v, overlap);
  a.subtract(v, w);
  a.subtract(w, v);
}

/** How many steps on `a` save up their updates, after which the corner that is left suits a procedure. */
function blockedSteps({ rows, columns, isComplex }: Matrix): number {
  if (isComplex) return columns;
  const mostEntries = isNative() ? 2 ** 18 : 2 ** 11;
  let steps = 0;
  while (steps < columns - 1 && (rows - steps) * (columns - steps) > mostEntries) steps++;
  return steps;
}

/** Finds `a = Q T Qᴴ` for a Hermitian `a`, which is used up. The reflectors of Q begin at the second row. */
export function tridiagonalize(a: Matrix): { band: Band; q: Reflectors } {
  const size = a.rows;
  const band = newBand(size);
  const q = Reflectors.create(size - 1, size - 1, a.isComplex);
  const steps = blockedSteps(a);
  if (steps > 0) {
    const rest = PendingUpdates.of(a);
    const column = newMatrix(size, 1, a.isComplex);
    for (let j = 0; j < steps; j++) {
      band.setReal(j, 0, rest.readColumn(column.block(j, 0), j).real(0, 0));
      if (j === size - 1) return { band, q };
      const v = copy(q.vector(j), column.block(j + 1, 0));
      band.setReal(j, 1, q.generate(j));
      withScratch(() => reflectBothSides(rest, v, q.weights.get(j, 0)));
    }
    rest.flush(steps, steps);
  }
  tridiagonalizeUnblocked(a, steps, band, q.vectors, q.weights, newMatrix(size, REDUCTION_COLUMNS));
  return { band, q };
}

/**
 * Multiplies the last `rows` rows of `a` on the right by reflector `j`.
 *
 * @param span The reflector's vector, with zeros in front if later updates will reach further left.
 */
function reflectRows(
  a: PendingUpdates,
  rows: number,
  reflectors: Reflectors,
  j: number,
  span?: Matrix,
): void {
  withScratch(() => {
    const v = reflectors.vector(j);
    const amounts = a.cornerTimes(rows, v);
    multiplyBy(amounts, reflectors.weights.get(j, 0));
    a.subtract(amounts, span ?? v);
  });
}

/** Finds `a = Q B Pᴴ` for an `a` that is not wide, and is used up. The reflectors of P begin at the second row. */
export function bidiagonalize(a: Matrix): { band: Band; q: Reflectors; p: Reflectors } {
  const { rows, columns, isComplex } = a;
  const band = newBand(columns);
  const q = Reflectors.create(rows, columns, isComplex);
  const p = Reflectors.create(columns - 1, columns - 1, isComplex);
  const steps = blockedSteps(a);
  if (steps > 0) {
    const rest = PendingUpdates.of(a);
    const { adjoint } = rest;
    for (let j = 0; j < steps; j++) {
      rest.readColumn(q.vector(j), j);
      band.setReal(j, 0, q.generate(j));
      if (j === columns - 1) return { band, q, p };
      reflectRows(adjoint, columns - j - 1, q, j);
      adjoint.readColumn(p.vector(j), j);
      band.setReal(j, 1, p.generate(j));
      reflectRows(rest, rows - j - 1, p, j);
    }
    rest.flush(steps, steps);
  }
  bidiagonalizeUnblocked(
    a,
    steps,
    band,
    q.vectors,
    q.weights,
    p.vectors,
    p.weights,
    newMatrix(rows, REDUCTION_COLUMNS),
  );
  return { band, q, p };
}

/** Finds `a = Q H Qᴴ`, with H zero below its subdiagonal. `a` is used up. The reflectors begin at the second row. */
export function reduceToHessenberg(a: Matrix): { h: Matrix; q: Reflectors } {
  const { rows: size, isComplex } = a;
  const h = newMatrix(size, size, isComplex);
  const q = Reflectors.create(size - 1, size - 1, isComplex);
  const steps = blockedSteps(a);
  if (steps > 0) {
    const rest = PendingUpdates.of(a);
    const { adjoint } = rest;
    const padded = newMatrix(size, 1, isComplex);
    for (let j = 0; j < steps; j++) {
      rest.readColumn(h.column(j), j);
      if (j === size - 1) return { h, q };
      const below = h.column(j, j + 1);
      const v = copy(q.vector(j), below);
      clear(below).setReal(0, 0, q.generate(j));
      reflectRows(rest, size, q, j);
      copy(clear(padded).block(j + 1, 0), v);
      reflectRows(adjoint, v.rows, q, j, padded);
    }
    rest.flush(0, steps);
  }
  copy(h.block(0, steps), a.block(0, steps));
  reduceUnblocked(h, steps, q.vectors, q.weights, newMatrix(size, 1));
  return { h, q };
}
