export * from "@ndkit/autograd";
export * as fft from "@ndkit/fft";
export * from "@ndkit/formats";
export * from "@ndkit/fuse";
export * from "@ndkit/io";
export * as layers from "@ndkit/layers";
export * as linalg from "@ndkit/linalg";
export * from "@ndkit/ndarray";
export * from "@ndkit/nn";
export * as optim from "@ndkit/optim";
export {
  Complex,
  compareScalars,
  Double,
  type DType,
  dtypes,
  Float,
  fromMxnetCode,
  type Integer,
  isValidPrimitive,
  type MxnetDType,
  mxnetDTypes,
  OrderedScalar,
  type ScalarDType,
  toMxnetCode,
} from "@ndkit/primitives";
export * from "@ndkit/quantized";
export * as random from "@ndkit/random";
export {
  type Accepted,
  type AllAccepted,
  DataDesc,
  DataLayout,
  MultiShape,
  newaxis,
  Shape,
  type ShapeLike,
  SingleShape,
  type SliceItem,
  Span,
  span,
  type TensorBase,
  type TensorLike,
  TensorType,
  type TensorTypeJSON,
} from "@ndkit/shape";
export * as signal from "@ndkit/signal";
export * as sparse from "@ndkit/sparse";
export * from "@ndkit/stats";
export * as testing from "@ndkit/testing";
export * from "@ndkit/webgpu";
export type * from "./typing.ts";
