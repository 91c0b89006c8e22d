// Describes one named input of a model, after MXNet's DataDesc.
import { ArgumentError, checkArity, checkDType, checkInteger, type DType, describe } from "@ndkit/primitives";
import { ShapeError } from "../errors.ts";
import { normalizeAxis } from "../layout/axes.ts";
import { checkShape, type Dims, formatShape, sameShape } from "../layout/dims.ts";

/** Common layouts. Each letter names an axis: N batch, C channel, H height, W width, T time step. */
export const DataLayout = Object.freeze({
  NCHW: "NCHW",
  NTC: "NTC",
  NT: "NT",
  N: "N",
  UNDEFINED: "__undefined__",
});

function checkLayout(op: string, layout: unknown): string {
  if (typeof layout === "string" && (layout === DataLayout.UNDEFINED || /^[A-Za-z]*$/.test(layout)))
    return layout;
  throw new ArgumentError(`${op}: a layout must be letters, such as "NCHW", received ${describe(layout)}`);
}

/**
 * The name, shape, dtype and layout of an input. It is immutable.
 *
 * @throws {@link ShapeError} if there is a layout and it does not have one letter for each axis.
 * @example
 * import { DataDesc } from "@ndkit/shape";
 * String(new DataDesc("data", [4, 3], "float32", "NT")); // => "DataDesc[data,(4,3),float32,NT]"
 */
export class DataDesc {
  /** What the model calls the input. */
  readonly name: string;
  /** The length of each axis. The list is frozen. */
  readonly shape: Dims;
  /** The type of the items: float32 unless given. */
  readonly dtype: DType;
  /** A letter for each axis, as in {@link DataLayout}, or `DataLayout.UNDEFINED`. */
  readonly layout: string;

  constructor(name: string, shape: Dims, dtype: DType = "float32", layout: string = DataLayout.UNDEFINED) {
    const op = "DataDesc";
    checkArity(op, arguments, 4);
    if (typeof name !== "string")
      throw new ArgumentError(`${op}: name must be a string, received ${describe(name)}`);
    this.name = name;
    this.shape = Object.freeze(checkShape(op, shape));
    this.dtype = checkDType(op, dtype);
    this.layout = checkLayout(op, layout);
    if (layout !== DataLayout.UNDEFINED && layout.length !== this.shape.length) {
      throw new ShapeError(
        `${op}: layout ${describe(layout)} of ${describe(name)} must have one letter ` +
          `for each axis of ${formatShape(this.shape)}`,
      );
    }
    Object.freeze(this);
  }

  /**
   * The axis that a layout calls N, or 0 if the layout is missing or undefined.
   *
   * @throws {@link ArgumentError} if the layout has no N, or several.
   */
  static getBatchAxis(layout?: string | null): number {
    const op = "getBatchAxis";
    checkArity(op, arguments, 1);
    const letters = checkLayout(op, layout ?? DataLayout.UNDEFINED);
    if (letters === DataLayout.UNDEFINED) return 0;
    const axis = letters.indexOf("N");
    if (axis >= 0 && axis === letters.lastIndexOf("N")) return axis;
    throw new ArgumentError(`${op}: a layout needs exactly one batch axis N, received ${describe(layout)}`);
  }

  /** {@link DataDesc.getBatchAxis} of this layout. */
  get batchAxis(): number {
    return DataDesc.getBatchAxis(this.layout);
  }

  /** A copy under another name. */
  withName(name: string): DataDesc {
    checkArity("withName", arguments, 1);
    return new DataDesc(name, this.shape, this.dtype, this.layout);
  }

  /**
   * A copy that describes `batchSize` rows.
   *
   * @throws if there is no batch axis.
   * @example
   * import { DataDesc } from "@ndkit/shape";
   * new DataDesc("steps", [7, 100, 3], "float32", "TNC").withBatchSize(64).shape; // => [7, 64, 3]
   */
  withBatchSize(batchSize: number): DataDesc {
    const op = "withBatchSize";
    checkArity(op, arguments, 1);
    const axis = normalizeAxis(op, this.batchAxis, this.shape.length);
    const shape = this.shape.with(axis, checkInteger(op, "batchSize", batchSize, 0));
    return new DataDesc(this.name, shape, this.dtype, this.layout);
  }

  /** Whether `other` is a DataDesc with the same four fields. */
  equals(other: unknown): boolean {
    checkArity("equals", arguments, 1);
    return (
      other instanceof DataDesc &&
      this.name === other.name &&
      sameShape(this.shape, other.shape) &&
      this.dtype === other.dtype &&
      this.layout === other.layout
    );
  }

  /** MXNet's text, such as `DataDesc[data,(4,3),float32,NT]`. */
  toString(): string {
    return `DataDesc[${this.name},(${this.shape.join(",")}),${this.dtype},${this.layout}]`;
  }
}
