import { NdkitError } from "@ndkit/primitives";

/** A shape is malformed, or does not suit the operation or the other operands. */
export class ShapeError extends NdkitError {
  override name = "ShapeError";
}

/** An axis does not exist, or is named twice. */
export class AxisError extends NdkitError {
  override name = "AxisError";
}

/** An index or a slice is malformed or out of range. */
export class IndexError extends NdkitError {
  override name = "IndexError";
}
