export { ArgumentError, DTypeError, LimitError, NdkitError, PrecisionError } from "@ndkit/primitives";
export {
  type Arguments,
  type Callback,
  CustomFunctionDelFunc,
  type FromC,
  FunctionPointer,
} from "./calls/function-pointer.ts";
export {
  type CFunction,
  type Declaration,
  type Library,
  type LoadLibraryOptions,
  loadLibrary,
} from "./calls/library.ts";
export type {
  ByValue,
  CType,
  PointerType,
  Signature,
  ToC,
} from "./calls/signature.ts";
export { BoundsError, FreedError, LibraryError, NullPointerError } from "./errors.ts";
export type { ArrayWithData, RawBytes } from "./memory/buffers.ts";
export { BytePointer } from "./pointers/byte-pointer.ts";
export type { PointerTo } from "./pointers/classes.ts";
export { type Deallocator, Pointer, type PointerClass, type PointerSource } from "./pointers/pointer.ts";
export { PointerPointer } from "./pointers/pointer-pointer.ts";
export { PointerScope } from "./pointers/scope.ts";
export * from "./pointers/typed-pointers.ts";
export type { CDType, ScalarInput, ScalarValue } from "./scalars.ts";
export {
  type Members,
  type MemberValues,
  type StructClass,
  type StructOptions,
  StructPointer,
  struct,
} from "./structs/struct.ts";
