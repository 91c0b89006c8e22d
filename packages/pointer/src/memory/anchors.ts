// Keeps a buffer's bytes in place while both C and JavaScript can reach them. A transfer would hand them to a buffer
// that nothing here keeps alive, and shrinking would unmap them. Node has no way to lift its mark, so it is for good.
import { ArgumentError } from "@ndkit/primitives";
import { forbidTransfer } from "./detach.ts";

const { isSharedArrayBuffer } = process.getBuiltinModule("node:util/types");

const WASM_PAGE_BYTES = 65536;

type Resizable = ArrayBuffer & { readonly resizable?: boolean; resize(length: number): void };

const anchored = new WeakSet<ArrayBufferLike>();

export const isAnchored = (buffer: ArrayBufferLike): boolean => anchored.has(buffer);

/** Why cloning a symbol fails. Node looks at the transfer list first, and detaches nothing. */
function cloningError(transfer: ArrayBuffer[]): string | undefined {
  try {
    structuredClone(Symbol(), { transfer });
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** WebAssembly's buffers cannot be transferred anyway, and V8 aborts when a memory whose buffer is marked grows. */
function mayBeWebAssemblys(buffer: ArrayBuffer): boolean {
  return buffer.byteLength % WASM_PAGE_BYTES === 0 && cloningError([buffer]) !== cloningError([]);
}

function growOnly(this: ArrayBuffer, length: number): void {
  if (!(length >= this.byteLength)) {
    throw new ArgumentError(
      `resize: C may be using this buffer, so expected at least its ${this.byteLength} bytes, received ${length}`,
    );
  }
  (ArrayBuffer.prototype as Resizable).resize.call(this, length);
}

export function anchor(buffer: ArrayBufferLike): void {
  if (anchored.has(buffer) || isSharedArrayBuffer(buffer)) return;
  anchored.add(buffer);
  const own = buffer as Resizable;
  if (mayBeWebAssemblys(own)) return;
  // Looked up here, since Node takes milliseconds to load this module.
  process.getBuiltinModule("node:worker_threads").markAsUntransferable(own);
  forbidTransfer(own);
  if (own.resizable) Reflect.defineProperty(own, "resize", { value: growOnly });
}
