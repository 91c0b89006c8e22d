import { DisposedError, dequantize, type View } from "@ndkit/engine";
import { type BlockFormatName, blockFormats } from "@ndkit/kernels";
import { type ArrayJSON, type Device, NDArray, type Operand } from "@ndkit/ndarray";
import { toView, viewOf } from "@ndkit/ndarray/internal";
import { checkArity, checkChoice, checkOptions, DTypeError, describe } from "@ndkit/primitives";
import { checkLimits, formatShape, ShapeError, type Span } from "@ndkit/shape";

/** A block format of GGUF. */
export type QuantizedFormat = BlockFormatName;

/** The options of a {@link QuantizedMatrix}. */
export interface QuantizedMatrixOptions {
  /** What the bytes hold. */
  readonly format: QuantizedFormat;
}

/** What `JSON.stringify` writes for a {@link QuantizedMatrix}. `fromJSON` reads `data` back. */
export interface QuantizedMatrixJSON extends QuantizedMatrixOptions {
  /** The bytes of each row's blocks. */
  readonly data: ArrayJSON;
}

/** A matrix's bytes, for the functions that take one. It throws if the matrix has been disposed. */
export let blocksOf: (matrix: QuantizedMatrix) => View;

const UNCLONABLE = Symbol("a QuantizedMatrix; send its data and format");
let made = 0;

/**
 * A matrix of float32 weights, each row of which is kept as blocks of small integers and their scales. `linear` and
 * `embedding` take one in place of an array. It is a constant to gradients.
 *
 * @example
 * import { QuantizedMatrix } from "@ndkit/quantized";
 * import { zeros } from "@ndkit/ndarray";
 * new QuantizedMatrix(zeros([5, 36], { dtype: "uint8" }), { format: "q4_0" }).shape; // => [5, 64]
 */
export class QuantizedMatrix {
  // Without these two, deep equality would find all matrices alike, and structuredClone would give an empty object.
  protected readonly serial = made++;
  protected readonly unclonable = UNCLONABLE;

  /** The rows and the columns of weights. The list is frozen. */
  readonly shape: readonly [rows: number, columns: number];
  /** How the weights are kept. */
  readonly format: QuantizedFormat;
  #data: NDArray<"uint8"> | undefined;

  static {
    blocksOf = (matrix) => viewOf(matrix.data);
  }

  /**
   * It shares the bytes of `data`, which has a row of whole blocks for each row of weights.
   *
   * @throws {@link DTypeError} unless `data` is uint8, and {@link ShapeError} unless it is such a matrix.
   */
  constructor(data: NDArray, options: QuantizedMatrixOptions) {
    const op = "QuantizedMatrix";
    checkArity(op, arguments, 2);
    checkOptions(op, options, ["format"]);
    const format = checkChoice(op, "format", options?.format, Object.keys(blockFormats) as QuantizedFormat[]);
    const view = toView(op, data);
    const { items, bytes } = blockFormats[format];
    if (view.dtype !== "uint8")
      throw new DTypeError(
        `${op}: expected the uint8 bytes of blocks, received ${view.dtype}; to round weights, use quantize`,
      );
    if (view.ndim !== 2 || view.shape[1] % bytes !== 0) {
      throw new ShapeError(
        `${op}: expected shape [rows, a multiple of ${bytes}] for blocks of ${format}, received ${formatShape(view.shape)}`,
      );
    }
    const [rows, columns] = checkLimits(op, [view.shape[0], (view.shape[1] / bytes) * items]);
    this.shape = Object.freeze([rows, columns] as const);
    this.format = format;
    this.#data = (data instanceof NDArray ? data : new NDArray(view)) as NDArray<"uint8">;
  }

  /** The bytes of each row's blocks, as a GGUF file has them. */
  get data(): NDArray<"uint8"> {
    if (this.#data !== undefined) return this.#data;
    throw new DisposedError("the quantized matrix has been disposed");
  }

  /**
   * A new array of the weights.
   *
   * @example
   * import { quantize } from "@ndkit/quantized";
   * import { full } from "@ndkit/ndarray";
   * quantize(full([1, 32], 4), { format: "q4_0" }).dequantize().get(0, 31); // => 4
   */
  dequantize(): NDArray<"float32"> {
    checkArity("dequantize", arguments, 0);
    return new NDArray(dequantize(blocksOf(this), this.format));
  }

  /**
   * A matrix of some rows, still in blocks: a slice such as `"2:5"`, which shares their bytes, or a mask or a vector of indices.
   *
   * @throws {@link IndexError} for an index that is out of range, and {@link ShapeError} unless the rows make a matrix.
   * @example
   * import { quantize } from "@ndkit/quantized";
   * import { ones } from "@ndkit/ndarray";
   * quantize(ones([4, 32]), { format: "q8_0" }).index([0, -1]).shape; // => [2, 32]
   */
  index(rows: Operand | Span): QuantizedMatrix {
    const op = "index";
    checkArity(op, arguments, 1);
    const picked: NDArray = this.data.index(rows as never);
    if (picked.ndim !== 2)
      throw new ShapeError(
        `${op}: expected a slice, a mask of rows or a vector of indices, received ${describe(rows)}; for one row, pass [row]`,
      );
    return new QuantizedMatrix(picked, { format: this.format });
  }

  /**
   * A copy on another device, still in blocks, or this very matrix if it is there already.
   *
   * @example
   * import { quantize } from "@ndkit/quantized";
   * import { ones } from "@ndkit/ndarray";
   * quantize(ones([4, 32]), { format: "q8_0" }).to("cpu").data.device; // => "cpu"
   */
  to(device: Device): QuantizedMatrix {
    checkArity("to", arguments, 1);
    const moved = this.data.to(device);
    return moved === this.data ? this : new QuantizedMatrix(moved, { format: this.format });
  }

  /** What `JSON.stringify` writes. */
  toJSON(): QuantizedMatrixJSON {
    return { format: this.format, data: this.data.toJSON() };
  }

  /** The format and the shape. `console.log` shows the same. */
  toString(): string {
    return `QuantizedMatrix ${this.format} ${formatShape(this.shape)}`;
  }

  /** Makes Node's `console.log` show {@link toString}. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** The name that `Object.prototype.toString` shows. It also keeps Vue from proxying the private fields away. */
  get [Symbol.toStringTag](): string {
    return "QuantizedMatrix";
  }

  /** Ends this matrix and disposes of its `data`, which is never required. */
  dispose(): void {
    checkArity("dispose", arguments, 0);
    this.#data?.dispose();
    this.#data = undefined;
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
