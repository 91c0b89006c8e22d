// The loops of the products. One loop per typed-array type keeps each call site monomorphic, so they are alike on purpose.

/**
 * Fills `out`, a row-major matrix of `width` columns that starts as zeros. Row i of the dense operand begins at
 * `x[first + i * stride]`, and its items lie side by side.
 */
type Loop<Items> = (
  rows: number,
  starts: Int32Array,
  columns: Int32Array,
  values: Items,
  x: Items,
  first: number,
  stride: number,
  out: Items,
  width: number,
  isTransposed: boolean,
) => void;

export interface Loops<Items> {
  /**
   * `A x` for a vector that begins its storage, with a stride of 0 or 1: a dot product for each row. A wide `x` misses
   * the cache, and the fewer instructions an entry takes, the more of those misses overlap.
   */
  readonly gather?: Loop<Items>;
  /** `Aᵀ x` for a vector: each row adds a multiple of itself to the result. */
  readonly scatter?: Loop<Items>;
  /** Either product, for any width: each entry adds a multiple of a row of `x` to a row of the result. */
  readonly axpy: Loop<Items>;
}

const float64: Loops<Float64Array> = {
  gather(rows, starts, columns, values, x, _first, stride, out) {
    const mask = -stride | 0;
    for (let row = 0, at = 0; row < rows; row++) {
      let sum = 0;
      for (const end = starts[row + 1]; at < end; at++) sum += values[at] * x[columns[at] & mask];
      out[row] = sum;
    }
  },
  scatter(rows, starts, columns, values, x, first, stride, out) {
    for (let row = 0, at = 0; row < rows; row++) {
      const factor = x[first + row * stride];
      for (const end = starts[row + 1]; at < end; at++) out[columns[at]] += values[at] * factor;
    }
  },
  axpy(rows, starts, columns, values, x, first, stride, out, width, isTransposed) {
    for (let row = 0, at = 0; row < rows; row++) {
      for (const end = starts[row + 1]; at < end; at++) {
        const value = values[at];
        const from = first + (isTransposed ? row : columns[at]) * stride;
        const to = (isTransposed ? columns[at] : row) * width;
        for (let j = 0; j < width; j++) out[to + j] += value * x[from + j];
      }
    }
  },
};

const float32: Loops<Float32Array> = {
  gather(rows, starts, columns, values, x, _first, stride, out) {
    const mask = -stride | 0;
    for (let row = 0, at = 0; row < rows; row++) {
      let sum = 0;
      for (const end = starts[row + 1]; at < end; at++) sum += values[at] * x[columns[at] & mask];
      out[row] = sum;
    }
  },
  scatter(rows, starts, columns, values, x, first, stride, out) {
    for (let row = 0, at = 0; row < rows; row++) {
      const factor = x[first + row * stride];
      for (const end = starts[row + 1]; at < end; at++) out[columns[at]] += values[at] * factor;
    }
  },
  axpy(rows, starts, columns, values, x, first, stride, out, width, isTransposed) {
    for (let row = 0, at = 0; row < rows; row++) {
      for (const end = starts[row + 1]; at < end; at++) {
        const value = values[at];
        const from = first + (isTransposed ? row : columns[at]) * stride;
        const to = (isTransposed ? columns[at] : row) * width;
        for (let j = 0; j < width; j++) out[to + j] += value * x[from + j];
      }
    }
  },
};

/** Integers wrap, so these give the low bits of every narrower or unsigned product too. */
const int64: Loops<BigInt64Array> = {
  axpy(rows, starts, columns, values, x, first, stride, out, width, isTransposed) {
    for (let row = 0, at = 0; row < rows; row++) {
      for (const end = starts[row + 1]; at < end; at++) {
        const from = first + (isTransposed ? row : columns[at]) * stride;
        const to = (isTransposed ? columns[at] : row) * width;
        // `asIntN` lets V8 keep the arithmetic in registers.
        for (let j = 0; j < width; j++)
          out[to + j] = BigInt.asIntN(64, out[to + j] + values[at] * x[from + j]);
      }
    }
  },
};

export const loops = { float32, float64, int64 };
