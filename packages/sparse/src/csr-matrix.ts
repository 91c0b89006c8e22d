// The public class. It reads arguments, and leaves the work to the other files.
import {
  broadcastView,
  castView,
  copyView,
  DisposedError,
  immediate,
  reshapeView,
  sliceView,
  type View,
} from "@ndkit/engine";
import { type ArrayJSON, astype, NDArray, type Operand, sum } from "@ndkit/ndarray";
import {
  accumulate,
  deliver,
  numericDType,
  paramsOf,
  readInputs,
  readOnly,
  toView,
  viewOf,
  widestOfKind,
} from "@ndkit/ndarray/internal";
import { checkArity, checkFlag, checkOptions, type DType, isInexact } from "@ndkit/primitives";
import { formatShape, newaxis, normalizeAxis, ShapeError, type Span } from "@ndkit/shape";
import { checkValues } from "./checks.ts";
import { compressRows } from "./compress.ts";
import { toDense } from "./dense.ts";
import { Compressed } from "./pattern.ts";
import { multiply } from "./products.ts";
import { readSelection, selectRows } from "./rows.ts";

/** What a {@link CsrMatrix} is made from. The names are SciPy's. */
export interface CsrParts {
  /** The values of the entries, row by row. */
  readonly data: Operand;
  /** The column of each value. */
  readonly indices: Operand;
  /** Row i has the entries from `indptr[i]` up to `indptr[i + 1]`. */
  readonly indptr: Operand;
  /** The rows and the columns. */
  readonly shape: readonly number[];
}

/** A matrix as a list of entries (COO). */
export interface Coordinates<Indices = NDArray<"int32">, Data = NDArray> {
  /** The row of each entry. */
  readonly rows: Indices;
  /** The column of each entry. */
  readonly columns: Indices;
  /** The value of each entry. */
  readonly data: Data;
  /** The rows and the columns of the matrix. */
  readonly shape: readonly number[];
}

/** What `JSON.stringify` writes for a {@link CsrMatrix}. `fromJSON` reads each of the arrays back. */
export type CsrMatrixJSON = Record<"data" | "indices" | "indptr", ArrayJSON> & { shape: number[] };

/** The options of {@link CsrMatrix.matmul}. */
export interface SparseProductOptions {
  /** The dtype to compute in, and of the result. The default is the common one. `"int32"` lets that dtype wrap. */
  readonly dtype?: DType;
  /** An array of the result's shape to hold it. */
  readonly out?: NDArray;
}

/** The options of {@link CsrMatrix.sum}. */
export interface SparseSumOptions {
  /** 0 gives a total for each column, and 1 for each row. The default is one total. */
  readonly axis?: number | null;
  /** Keeps each summed axis, with length 1. */
  readonly keepdims?: boolean;
}

/** What is behind a matrix, for this package's functions. It throws if the matrix has been disposed. */
export let compressedOf: (matrix: CsrMatrix) => Compressed;

const UNCLONABLE = Symbol("a CsrMatrix; send its data, indices and indptr");
let made = 0;

/** An array over a matrix's own memory, which can neither be written to, nor exposed, nor freed through it. */
function readOnlyArray(view: View): NDArray {
  view.storage.isClaimed = true;
  view.storage.isProtected = true;
  return new NDArray(readOnly("CsrMatrix", view));
}

/**
 * A sparse matrix in compressed rows. It never changes: it copies what it is made from, and its own arrays are read-only.
 *
 * @example
 * import { CsrMatrix } from "@ndkit/sparse";
 * const x = new CsrMatrix({ data: [1, 2, 3], indices: [0, 2, 1], indptr: [0, 2, 3], shape: [2, 3] });
 * x.toDense().toArray(); // => [[1, 0, 2], [0, 3, 0]]
 */
export class CsrMatrix {
  // Without these two, deep equality would find all matrices alike, and structuredClone would give an empty object.
  protected readonly serial = made++;
  protected readonly unclonable = UNCLONABLE;

  /** The rows and the columns. The list is frozen. */
  readonly shape: readonly [rows: number, columns: number];
  /** The type of the values. */
  readonly dtype: DType;
  /** The number of stored entries, counting any zeros among them. */
  readonly nnz: number;
  #compressed: Compressed | undefined;

  static {
    compressedOf = (matrix) => {
      if (matrix.#compressed !== undefined) return matrix.#compressed;
      throw new DisposedError("the sparse matrix has been disposed");
    };
  }

  /**
   * The columns of a row may come in any order, and entries for one place are added.
   *
   * @throws {@link ShapeError} for arrays of the wrong length, {@link IndexError} for a column out of range, and
   * {@link ArgumentError} unless `indptr` rises from 0 to the length of `data`.
   */
  constructor(parts: CsrParts);
  /** @internal */
  constructor(compressed: Compressed);
  constructor(parts: CsrParts | Compressed) {
    const op = "CsrMatrix";
    checkArity(op, arguments, 1);
    if (parts instanceof Compressed) {
      this.#compressed = parts;
    } else {
      checkOptions(op, parts ?? null, ["data", "indices", "indptr", "shape"]);
      const copy = (name: "data" | "indices" | "indptr") => copyView(toView(`${op}: ${name}`, parts[name]));
      this.#compressed = compressRows(op, parts.shape, copy("data"), copy("indices"), copy("indptr"));
    }
    const { rows, columns, values } = this.#compressed;
    this.shape = Object.freeze([rows, columns] as const);
    this.dtype = values.dtype;
    this.nnz = values.size;
  }

  /** The values, row by row and by rising column. They are read-only: {@link withData} makes a matrix of others. */
  get data(): NDArray {
    return readOnlyArray(compressedOf(this).byRows("data").values);
  }

  /** The column of each value. It is read-only. */
  get indices(): NDArray<"int32"> {
    return readOnlyArray(compressedOf(this).rowPattern("indices").indices);
  }

  /** Where each row starts among the values, and where the last one ends. It is read-only. */
  get indptr(): NDArray<"int32"> {
    return readOnlyArray(compressedOf(this).rowPattern("indptr").indptr);
  }

  /** The transpose, on the same memory. Products, sums and `toDense` read it there, and all else builds its rows once. */
  get T(): CsrMatrix {
    return new CsrMatrix(compressedOf(this).transpose());
  }

  /**
   * The dense product with a vector or a matrix. Only stored entries take part, so a NaN in `x` reaches only the rows
   * that have an entry for it. It has gradients by `x` and by the values.
   *
   * @throws {@link ShapeError} if the inner lengths differ, and {@link PrecisionError} if an int32 result overflows.
   * @example
   * import { fromDense } from "@ndkit/sparse";
   * const x = fromDense([[1, 0, 2], [0, 3, 0]]);
   * x.matmul([1, 10, 100]).toArray(); // => [201, 30]
   * x.T.matmul([1, 10]).toArray(); // => [1, 30, 2]
   */
  matmul(x: Operand, options?: SparseProductOptions): NDArray {
    const op = "matmul";
    checkArity(op, arguments, 2);
    const params = paramsOf(op, options, ["dtype", "out"]);
    const matrix = compressedOf(this);
    const [values, dense] = readInputs(op, new NDArray(matrix.values), x, params?.dtype);
    const { ndim, shape } = dense;
    if (ndim === 0 || ndim > 2 || shape[0] !== matrix.columns) {
      const why =
        ndim === 0 || ndim > 2
          ? "b must be a vector or a matrix"
          : `a has ${matrix.columns} columns but b has ${shape[0]} rows`;
      throw new ShapeError(
        `${op}: cannot multiply a sparse ${formatShape(this.shape)} by ${formatShape(shape)}: ${why}`,
      );
    }
    const factors = [values, ndim === 1 ? sliceView(op, dense, ["...", newaxis]) : dense];
    const product = accumulate(op, factors, params, (a, b, dtype) =>
      multiply(matrix.withValues(a), b, dtype),
    );
    return deliver(op, ndim === 1 ? reshapeView(product, [matrix.rows]) : product, options?.out);
  }

  /**
   * The sum of all the entries, or a dense vector of the sums along an axis. Bools and integers give 64-bit integers.
   *
   * @example
   * import { fromDense } from "@ndkit/sparse";
   * fromDense([[1, 0, 2], [0, 3, 0]]).sum({ axis: 1 }).toArray(); // => [3, 3]
   */
  sum(options?: SparseSumOptions): NDArray {
    const op = "sum";
    checkArity(op, arguments, 1);
    checkOptions(op, options, ["axis", "keepdims"]);
    const keepdims = checkFlag(op, "keepdims", options?.keepdims);
    const own = compressedOf(this);
    if (options?.axis == null) {
      const total: NDArray = sum(new NDArray(own.values));
      return keepdims ? total.reshape([1, 1]) : total;
    }
    const axis = normalizeAxis(op, options.axis, 2);
    const matrix = axis === 0 ? own.transpose() : own;
    // A long column of float32 would stop growing at 2^24.
    const wide = widestOfKind(this.dtype);
    const one = isInexact(wide) ? immediate("float64", 1) : immediate("int64", 1n);
    const totals = multiply(matrix, broadcastView(op, one, [matrix.columns, 1]), wide);
    const shape = keepdims ? this.shape.with(axis, 1) : [matrix.rows];
    return new NDArray(reshapeView(isInexact(wide) ? castView(totals, this.dtype) : totals, shape));
  }

  /**
   * A matrix of some rows: a slice such as `"2:5"`, a mask, or a vector of indices, which may repeat and may count from
   * the end. For columns, use `x.T.index(columns).T`.
   *
   * @throws {@link IndexError} for an index that is fractional or out of range, or a mask of another length.
   * @example
   * import { fromDense } from "@ndkit/sparse";
   * fromDense([[1, 0], [0, 2], [3, 0]]).index([-1, 0]).toDense().toArray(); // => [[3, 0], [1, 0]]
   */
  index(rows: Operand | Span): CsrMatrix {
    const op = "index";
    checkArity(op, arguments, 1);
    return new CsrMatrix(selectRows(op, compressedOf(this), readSelection(op, rows, this.shape[0])));
  }

  /**
   * A matrix with the same entries, and a copy of these values for them, in the order of `data`.
   *
   * @throws {@link ShapeError} unless there are `nnz` of them.
   * @example
   * import { fromDense } from "@ndkit/sparse";
   * const x = fromDense([[1, 0], [0, 2]]);
   * x.withData(x.data.multiply(10)).toDense().toArray(); // => [[10, 0], [0, 20]]
   */
  withData(data: Operand): CsrMatrix {
    const op = "withData";
    checkArity(op, arguments, 1);
    const values = checkValues(op, toView(op, data));
    if (values.size !== this.nnz)
      throw new ShapeError(
        `${op}: expected a value for each of ${this.nnz} entries, received ${values.size}`,
      );
    return new CsrMatrix(new Compressed(compressedOf(this).rowPattern(op), copyView(values)));
  }

  /** A matrix with the same entries, whose values are converted as an array's `astype` does. */
  astype(dtype: DType): CsrMatrix {
    checkArity("astype", arguments, 1);
    const matrix = compressedOf(this);
    const values = viewOf(astype(new NDArray(matrix.values), dtype));
    numericDType("astype", values.dtype);
    return new CsrMatrix(matrix.withValues(values));
  }

  /**
   * A new array with zeros where there is no entry.
   *
   * @throws {@link LimitError} if memory cannot hold it.
   */
  toDense(): NDArray {
    checkArity("toDense", arguments, 0);
    return new NDArray(toDense(compressedOf(this)));
  }

  /**
   * New arrays of the entries, row by row, as `fromCoordinates` takes them.
   *
   * @example
   * import { fromDense } from "@ndkit/sparse";
   * const { rows, columns, data } = fromDense([[0, 5], [7, 0]]).toCoordinates();
   * [rows.toArray(), columns.toArray(), data.toArray()]; // => [[0, 1], [1, 0], [5, 7]]
   */
  toCoordinates(): Coordinates {
    const op = "toCoordinates";
    checkArity(op, arguments, 0);
    const { pattern, values } = compressedOf(this).byRows(op);
    return {
      rows: new NDArray(pattern.rowNumbers()),
      columns: new NDArray(copyView(pattern.indices)),
      data: new NDArray(copyView(values)),
      shape: [...this.shape],
    };
  }

  /** What `JSON.stringify` writes. */
  toJSON(): CsrMatrixJSON {
    const { data, indices, indptr, shape } = this;
    return { data: data.toJSON(), indices: indices.toJSON(), indptr: indptr.toJSON(), shape: [...shape] };
  }

  /** The dtype, the shape and the number of entries. `console.log` shows the same. */
  toString(): string {
    return `CsrMatrix ${this.dtype} ${formatShape(this.shape)}, nnz ${this.nnz}`;
  }

  /** Makes Node's `console.log` show {@link toString}. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** The name that `Object.prototype.toString` shows. It also keeps Vue from proxying the private fields away. */
  get [Symbol.toStringTag](): string {
    return "CsrMatrix";
  }

  /** Ends this matrix, which is never required. Its memory is collected once no other matrix or array shares it. */
  dispose(): void {
    checkArity("dispose", arguments, 0);
    this.#compressed = undefined;
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
