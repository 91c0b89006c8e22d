// The types that results are worked out with. A library whose declarations are inferred has to be able to name them.
export type {
  BinaryFunction,
  Converted,
  DTypeOf,
  Elementwise,
  Indices,
  KindOf,
  Like,
  Nested,
  Option,
  Or,
  ReduceFunction,
  ReductionOptions,
  ReductionResult,
  Result,
  RowDType,
  ShapeOf,
  Together,
  Typed,
  UnaryFunction,
} from "@ndkit/ndarray/internal";
export type { WeakKind } from "@ndkit/primitives";
export type {
  Broadcast,
  DTypeFrom,
  Inexact,
  IsUnknown,
  Lengths,
  Reduced,
  Reshaped,
  ShapeFrom,
  Unless,
} from "@ndkit/shape";
