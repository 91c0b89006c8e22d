// Keeps a buffer's bytes in place while both C and JavaScript can reach them. A transfer would hand them to a buffer
// that nothing here keeps alive, and shrinking would unmap them. Node has no way to lift its mark, so it is for good.
import { ArgumentError } from "@ndkit/primitives";
import { addon } from "../addon.ts";
import { forbidTransfer } from "./detach.ts";

const { isSharedArrayBuffer } = process.getBuiltinModule("node:util/types");

const WASM_PAGE_BYTES = 65536;

type Resizable = ArrayBuffer & { readonly resizable?: boolean; resize(length: number): void };

const anchored = new WeakSet<ArrayBufferLike>();

export const isAnchored = (buffer: ArrayBufferLike): boolean => anchored.has(buffer);

/** Whether Node would transfer it. Node checks a transfer list before it reads the value, and detaches after. */
function isTransferable(buffer: ArrayBuffer): boolean {
  let wasRead = false;
  const unclonable = {
    get member() {
      wasRead = true;
      return Symbol();
    },
  };
  try {
    structuredClone(unclonable, { transfer: [buffer] });
  } catch {
    // It fails either way. What matters is how far it came.
  }
  return wasRead;
}

/** WebAssembly's buffers cannot be transferred anyway, and V8 aborts when a memory whose buffer is marked grows. */
function mayBeWebAssemblys(buffer: ArrayBuffer): boolean {
  return buffer.byteLength % WASM_PAGE_BYTES === 0 && !isTransferable(buffer);
}

function growOnly(this: ArrayBuffer, length: number): void {
  if (!(length >= this.byteLength)) {
    throw new ArgumentError(
      `resize: C may be using this buffer, so expected at least its ${this.byteLength} bytes, received ${length}`,
    );
  }
  (ArrayBuffer.prototype as Resizable).resize.call(this, length);
}

function mark(buffer: ArrayBufferLike): void {
  if (anchored.has(buffer) || isSharedArrayBuffer(buffer)) return;
  anchored.add(buffer);
  const own = buffer as Resizable;
  if (mayBeWebAssemblys(own)) return;
  // Looked up here, since Node takes milliseconds to load this module.
  process.getBuiltinModule("node:worker_threads").markAsUntransferable(own);
  forbidTransfer(own);
  if (own.resizable) Reflect.defineProperty(own, "resize", { value: growOnly });
}

/** How the addon is given a buffer of either kind. */
export const firstByteOf = (buffer: ArrayBufferLike): Uint8Array =>
  buffer.byteLength === 0 ? new Uint8Array() : new Uint8Array(buffer, 0, 1);

/** Anchors a buffer. On Node 20 a byte stream ignores the mark, so its bytes are also held, until the result is called. */
export function anchor(buffer: ArrayBufferLike): () => void {
  mark(buffer);
  const hold = addon()?.hold(firstByteOf(buffer));
  return () => hold && addon()?.release(hold);
}
