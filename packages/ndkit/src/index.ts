export * from "@ndkit/ndarray";
export * from "@ndkit/nn";
export {
  ArgumentError,
  Complex,
  type DType,
  DTypeError,
  dtypes,
  LimitError,
  NdkitError,
  PrecisionError,
} from "@ndkit/primitives";
export { AxisError, IndexError, newaxis, ShapeError, type SliceItem, Span, span } from "@ndkit/shape";
