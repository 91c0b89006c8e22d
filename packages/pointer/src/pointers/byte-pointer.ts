import { ArgumentError, checkArity, describe, LimitError } from "@ndkit/primitives";
import { BoundsError } from "../errors.ts";
import { libc } from "../koffi.ts";
import { bytesOf } from "../memory/buffers.ts";
import type { Place } from "./place.ts";
import { type Pointer, placeOf } from "./pointer.ts";
import { TypedPointer, type Values } from "./typed-pointers.ts";

const { constants } = process.getBuiltinModule("node:buffer");

const asSigned = ({ buffer, byteOffset, byteLength }: Uint8Array) =>
  new Int8Array(buffer, byteOffset, byteLength);

function terminated(op: string, text: unknown): Int8Array {
  if (typeof text === "string") return asSigned(new TextEncoder().encode(`${text}\0`));
  throw new ArgumentError(`${op}: expected a string, received ${describe(text)}`);
}

/** The bytes between the position and the first zero. */
function lengthToZero(op: string, place: Place): number {
  const left = place.bytesLeft(op);
  const most = Math.min(left, constants.MAX_STRING_LENGTH + 1);
  const length = libc().strnlen(place.memory.bytesAt(place.locate(op, 0, 0), most), most);
  if (length < left) return length;
  throw new BoundsError(`${op}: expected a zero byte to end the text, but the ${left} bytes left have none`);
}

/**
 * A pointer to C's `char`: signed bytes, or UTF-8 text. It may be passed for `"uint8*"` too.
 *
 * @example
 * import { BytePointer } from "@ndkit/pointer";
 * using text = new BytePointer("héllo");
 * [text.limit(), text.capacity(), text.position(3).getString()]; // => [6, 7, "llo"]
 */
export class BytePointer extends TypedPointer<"int8"> {
  static override readonly dtype = "int8";

  /** As for any typed pointer. Text is copied with a closing zero, which the limit leaves out. */
  constructor(source?: number | Pointer | Values<"int8"> | string | null, ...unexpected: never[]) {
    const text = typeof source === "string" ? terminated("BytePointer", source) : undefined;
    // Node keeps bytes of any kind in a Uint8Array.
    const bytes =
      source instanceof Uint8Array ? asSigned(bytesOf("BytePointer", source, "uint8") as Uint8Array) : source;
    super(text?.length ?? (bytes as Values<"int8">), ...unexpected);
    if (text) this.put(text).limit(text.length - 1);
  }

  /** The text from the position to the limit or, where that range is empty, to the first zero byte. */
  getString(): string {
    const op = "getString";
    checkArity(op, arguments, 0);
    const place = placeOf(this);
    const length = place.limit > place.position ? place.limit - place.position : lengthToZero(op, place);
    const offset = place.locate(op, 0, length);
    if (length > constants.MAX_STRING_LENGTH) {
      throw new LimitError(
        `${op}: a string may have ${constants.MAX_STRING_LENGTH} bytes, but this has more`,
      );
    }
    const bytes = Buffer.allocUnsafe(length);
    libc().memmove(bytes, place.memory.bytesAt(offset, length), length);
    return bytes.toString();
  }

  /** Stores text and a closing zero at the position, and sets the limit to the end of the text. */
  putString(text: string): this {
    checkArity("putString", arguments, 1);
    const bytes = terminated("putString", text);
    return this.put(bytes).limit(this.position() + bytes.length - 1);
  }

  /** As for a plain pointer: unsigned bytes from the address, not from the position. */
  override asBuffer(): Uint8Array | null {
    checkArity("asBuffer", arguments, 0);
    return this.asByteBuffer();
  }
}
