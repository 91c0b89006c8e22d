export { fromDLPack, toDLPack } from "./dlpack.ts";
export { DLManagedTensor, DLManagedTensorVersioned } from "./dlpack-layout.ts";
export { type FromPointerOptions, fromPointer, toPointer } from "./pointers.ts";
