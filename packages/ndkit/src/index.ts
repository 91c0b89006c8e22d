export * from "@ndkit/formats";
export * from "@ndkit/io";
export * from "@ndkit/ndarray";
export * from "@ndkit/nn";
export {
  ArgumentError,
  Complex,
  compareScalars,
  Double,
  type DType,
  DTypeError,
  dtypes,
  Float,
  fromMxnetCode,
  isValidPrimitive,
  LimitError,
  mxnetDTypes,
  NdkitError,
  OrderedScalar,
  PrecisionError,
  toMxnetCode,
} from "@ndkit/primitives";
export * as random from "@ndkit/random";
export {
  AxisError,
  DataDesc,
  DataLayout,
  IndexError,
  newaxis,
  ShapeError,
  type SliceItem,
  Span,
  span,
} from "@ndkit/shape";
