// Householder reflectors, `I − τ v vᴴ`, with LAPACK's choice of signs, and the QR factorisation made of them.
// Runs of reflectors are applied together as `I − V T Vᴴ` (Schreiber and Van Loan), which is three products.
import { clear, copy, keepLower, multiplyBy, norm, normalize, setIdentity } from "../matrix/entries.ts";
import { isNative, type Matrix } from "../matrix/matrix.ts";
import { BatchedCalls, procedure, shared, spansBetween } from "../matrix/procedures.ts";
import { productOf, setProduct, subtractProduct } from "../matrix/product.ts";
import { conjugate, hypot, magnitude, ONE, over, scalar, scaled, ZERO } from "../matrix/scalar.ts";
import { newMatrix, withScratch } from "../matrix/scratch.ts";

const WIDE_PANEL = 48;
const NARROW_PANEL = 8;
/** Grouping reflectors costs about as much as applying them to this many columns one by one. */
const MIN_GROUPED_COLUMNS = 8;

/** So many columns are reflected by one call. They stay in the first-level cache, unless they are long. */
const SPAN_COLUMNS = 16;
const NANOSECONDS_PER_TERM = 0.06;
/** In nanoseconds. Another thread has to fetch all the reflectors from the cache of this one. */
const LEAST_SHARE = 40_000;

const factorUnblocked = procedure("factorQR");

/** Whether it is quickest to reflect a matrix by one reflector after another, in a procedure. */
function suitsReflection({ rows, columns, isComplex }: Matrix): boolean {
  return !isComplex && (columns <= MIN_GROUPED_COLUMNS || rows * columns <= (isNative() ? 2 ** 17 : 2 ** 10));
}

/** The unitary matrix that is the product of some reflectors. Reflector `j` leaves the first `j` rows alone. */
export class Reflectors {
  /** Column `j` is the `v` of reflector `j`: zeros, a one on the diagonal, and the rest below. */
  readonly vectors: Matrix;
  /** The `τ` of each, as a column. */
  readonly weights: Matrix;

  constructor(vectors: Matrix, weights = newMatrix(vectors.columns, 1, vectors.isComplex)) {
    this.vectors = vectors;
    this.weights = weights;
  }

  static create(rows: number, count: number, isComplex: boolean): Reflectors {
    return new Reflectors(clear(newMatrix(rows, count, isComplex)));
  }

  get count(): number {
    return this.vectors.columns;
  }

  /** The part of vector `j` from the diagonal down. */
  vector(j: number): Matrix {
    return this.vectors.column(j, j);
  }

  /** Up to `count` of them, on the rows from `first` down. */
  part(first: number, count: number): Reflectors {
    const { vectors, weights } = this;
    const kept = Math.min(count, this.count - first);
    return new Reflectors(
      vectors.block(first, first, vectors.rows - first, kept),
      weights.block(first, 0, kept),
    );
  }

  /**
   * Turns the `x` in {@link vector} `j` into the reflector whose adjoint takes `x` to `(β, 0, 0, …)`.
   * Returns `β`, which is real.
   */
  generate(j: number): number {
    const x = this.vector(j);
    const first = x.get(0, 0);
    const tail = x.block(1, 0);
    const tailLength = norm(tail);
    if (tailLength === 0 && first.im === 0) {
      x.setReal(0, 0, 1);
      this.weights.set(j, 0, ZERO);
      return first.re;
    }
    const length = hypot(magnitude(first), tailLength);
    // Near the ends of the range, the reciprocal below would lose digits.
    if (length < 1e-290 || length > 1e290) {
      const unit = normalize(x);
      if (unit !== 1 && Number.isFinite(norm(x))) return unit * this.generate(j);
    }
    const beta = first.re < 0 ? length : -length;
    this.weights.set(j, 0, scalar((beta - first.re) / beta, -first.im / beta));
    multiplyBy(tail, over(ONE, scalar(first.re - beta, first.im)));
    x.setReal(0, 0, 1);
    return beta;
  }

  /** The upper triangle T with which these reflectors multiply to `I − V T Vᴴ`. */
  #triangle(): Matrix {
    const { vectors, weights, count } = this;
    const overlaps = productOf(vectors.adjoint, vectors);
    const triangle = clear(newMatrix(count, count, vectors.isComplex));
    for (let j = 0; j < count; j++) {
      const weight = weights.get(j, 0);
      const above = setProduct(
        triangle.block(0, j, j, 1),
        triangle.block(0, 0, j, j),
        overlaps.block(0, j, j, 1),
      );
      multiplyBy(above, scaled(weight, -1));
      triangle.set(j, j, weight);
    }
    return triangle;
  }

  /** Multiplies `target`, which stands for the rows from `j` down, by reflector `j` or by its adjoint. */
  #reflect(j: number, target: Matrix, isAdjoint: boolean): void {
    if (target.columns === 0) return;
    withScratch(() => {
      const v = this.vector(j);
      const weight = this.weights.get(j, 0);
      const amounts = productOf(v.adjoint, target);
      multiplyBy(amounts, isAdjoint ? conjugate(weight) : weight);
      subtractProduct(target, v, amounts);
    });
  }

  /** The same, with up to `width` reflectors from `j` on at once. */
  #reflectBlock(j: number, width: number, target: Matrix, isAdjoint: boolean): void {
    if (width === 1 || j + 1 === this.count) {
      this.#reflect(j, target, isAdjoint);
      return;
    }
    withScratch(() => {
      const block = this.part(j, width);
      const amounts = productOf(block.vectors.adjoint, target);
      const triangle = block.#triangle();
      subtractProduct(target, block.vectors, productOf(isAdjoint ? triangle.adjoint : triangle, amounts));
    });
  }

  #applyUnblocked(target: Matrix, isAdjoint: boolean, isIdentity: boolean): void {
    const { rows, columns } = target;
    if (rows === 0 || columns === 0 || this.count === 0) return;
    withScratch(() => {
      const width = Math.min(columns, SPAN_COLUMNS);
      const bounds = [0];
      for (let left = 0; left < columns; left += width) bounds.push(Math.min(left + width, columns));
      const calls = new BatchedCalls(
        bounds.length - 1,
        NANOSECONDS_PER_TERM * rows * width * this.count,
        LEAST_SHARE,
      );
      const [vectors, weights] = [shared(this.vectors), shared(this.weights)];
      const work = calls.workspace(rows, width);
      calls.run(
        "reflectSpan",
        shared(target),
        spansBetween(bounds),
        vectors,
        weights,
        isAdjoint,
        isIdentity,
        work,
      );
    });
  }

  #applyBackwards(target: Matrix, isIdentity: boolean): void {
    if (suitsReflection(target)) {
      this.#applyUnblocked(target, false, isIdentity);
      return;
    }
    const width = panelWidth(target.columns);
    for (let j = (Math.ceil(this.count / width) - 1) * width; j >= 0; j -= width) {
      this.#reflectBlock(j, width, target.block(j, isIdentity ? j : 0), false);
    }
  }

  /** `target = Q × target` */
  apply(target: Matrix): void {
    this.#applyBackwards(target, false);
  }

  /** `target = Qᴴ × target` */
  applyAdjoint(target: Matrix): void {
    if (suitsReflection(target)) {
      this.#applyUnblocked(target, true, false);
      return;
    }
    const width = panelWidth(target.columns);
    for (let j = 0; j < this.count; j += width) this.#reflectBlock(j, width, target.block(j, 0), true);
  }

  /** Writes the first columns of Q, at least one for each reflector. */
  expand(target: Matrix): void {
    this.#applyBackwards(setIdentity(target), true);
  }
}

function panelWidth(columns: number): number {
  if (columns > 2 * WIDE_PANEL) return WIDE_PANEL;
  return columns > MIN_GROUPED_COLUMNS ? NARROW_PANEL : 1;
}

/** Turns the columns of `q.vectors` into reflectors, and moves what belongs to R into `r`. */
function factorPanels(q: Reflectors, r: Matrix): void {
  // One procedure has one thread, and threads can share the work between panels.
  if (suitsReflection(q.vectors) && q.count <= 2 * WIDE_PANEL) {
    factorUnblocked(q.vectors, q.weights, r);
    return;
  }
  const width = panelWidth(q.count);
  for (let j = 0; j < q.count; j += width) {
    const panel = q.part(j, width);
    if (width === 1) r.setReal(j, j, q.generate(j));
    else factorPanels(panel, r.block(j, j));
    const rest = q.vectors.block(j, j + panel.count);
    if (rest.columns === 0) break;
    panel.applyAdjoint(rest);
    const finished = rest.block(0, 0, panel.count);
    copy(r.block(j, j + panel.count, panel.count, rest.columns), finished);
    clear(finished);
  }
}

/** Factorises `a`, whose memory the reflectors take over. `r` has at least as many rows as there are reflectors. */
export function factorQR(a: Matrix, r: Matrix): Reflectors {
  const count = Math.min(a.rows, a.columns);
  const q = new Reflectors(a.block(0, 0, a.rows, count));
  factorPanels(q, r);
  if (a.columns > count) {
    const rest = a.block(0, count);
    q.applyAdjoint(rest);
    copy(r.block(0, count), rest);
  }
  keepLower(r.transpose);
  return q;
}
