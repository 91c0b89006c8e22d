// Empties a buffer and every typed array over it, so that none of them can reach memory that has been freed.
import { ArgumentError } from "@ndkit/primitives";
import { addon } from "../addon.ts";

/** Node 22 and later have it. */
const { transfer } = ArrayBuffer.prototype as {
  transfer?: (this: ArrayBuffer, length: number) => ArrayBuffer;
};

let closedPort: MessagePort | undefined;

/** Frees an ordinary buffer's bytes now, without waiting for the collector. */
export function freeBuffer(buffer: ArrayBuffer): void {
  if (buffer.byteLength === 0) return;
  if (transfer !== undefined) return void transfer.call(buffer, 0);
  // A closed port still takes what is transferred, and drops it.
  if (closedPort === undefined) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  closedPort.postMessage(null, [buffer]);
}

/** Detaches a buffer that lies over C's memory. It leaves that memory alone. */
export function detachForeign(buffer: ArrayBuffer): void {
  if (buffer.byteLength === 0) return;
  if (transfer !== undefined) return void transfer.call(buffer, 0);
  const native = addon();
  if (native !== undefined) return void native.detach(buffer);
  // Node 20 copies such a buffer when it is posted, but a byte stream takes over any that is put into it.
  new ReadableStream({ type: "bytes", start: (stream) => stream.enqueue(new Uint8Array(buffer, 0, 1)) });
}

function refuseTransfer(): never {
  throw new ArgumentError("transfer: C may be using this buffer, so it cannot be moved; slice() copies it");
}

/** A transfer would make a second buffer over the same memory, which nothing here could detach or keep alive. */
export function forbidTransfer(buffer: ArrayBuffer): void {
  if (transfer === undefined) return;
  for (const name of ["transfer", "transferToFixedLength"])
    Reflect.defineProperty(buffer, name, { value: refuseTransfer });
}
