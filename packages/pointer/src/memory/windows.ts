import type { Hold } from "@ndkit/native/ffi";
import { LimitError } from "@ndkit/primitives";
import { addon } from "../addon.ts";
import { koffi } from "../koffi.ts";
import { firstByteOf } from "./anchors.ts";
import { detachForeign, forbidTransfer } from "./detach.ts";

const { constants } = process.getBuiltinModule("node:buffer");

/** A buffer over part of some memory. */
interface Window {
  readonly buffer: ArrayBufferLike;
  /** The offset within the memory of the buffer's first byte. */
  readonly start: number;
}

/** The buffers that have been made over one piece of C's memory, all of which must end with it. */
export class Windows {
  readonly #address: bigint;
  readonly #holds: Hold[];
  readonly #byRange = new Map<string, Window>();
  #widest: Window | undefined;
  #hasLostOne = false;

  /** A hold on each buffer's bytes is added to `holds`, where the addon can take one. */
  constructor(address: bigint, holds: Hold[]) {
    this.#holds = holds;
    this.#address = address;
  }

  /**
   * A window that holds these bytes, a multiple of `alignment` from its start. It is the widest one where
   * that will do, since arrays can tell that they overlap only if they have one buffer.
   */
  over(op: string, start: number, bytes: number, alignment: number): Window {
    const widest = this.#widest;
    if (widest !== undefined) {
      const skipped = start - widest.start;
      if (skipped >= 0 && skipped % alignment === 0 && skipped + bytes <= widest.buffer.byteLength)
        return widest;
    }
    const key = `${start}+${bytes}`;
    let window = this.#byRange.get(key);
    if (window?.buffer.byteLength === 0) this.#hasLostOne = true;
    if (!window?.buffer.byteLength) window = { buffer: this.#open(op, start, bytes), start };
    this.#byRange.set(key, window);
    if (bytes > (widest?.buffer.byteLength ?? 0)) this.#widest = window;
    return window;
  }

  /** Returns false if a byte stream has moved a buffer's bytes to another, and no hold can tell when that one ends. */
  detachAll(): boolean {
    for (const { buffer } of this.#byRange.values()) {
      if (buffer.byteLength === 0) this.#hasLostOne = true;
      else detachForeign(buffer as ArrayBuffer);
    }
    return !this.#hasLostOne || this.#holds.length > 0;
  }

  #open(op: string, start: number, bytes: number): ArrayBuffer {
    if (bytes > constants.MAX_LENGTH) {
      throw new LimitError(
        `${op}: this Node can put a buffer over ${constants.MAX_LENGTH} bytes of C's memory, but this would be ${bytes}`,
      );
    }
    const buffer = koffi().view(this.#address + BigInt(start), bytes);
    forbidTransfer(buffer);
    const hold = addon()?.hold(firstByteOf(buffer));
    if (hold !== undefined) this.#holds.push(hold);
    return buffer;
  }
}
