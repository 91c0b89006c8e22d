import { ArgumentError, describe } from "@ndkit/primitives";
import { bytesOf, regionOf } from "../bytes/input.ts";
import { toUtf8 } from "../bytes/strings.ts";

/** Bytes, or text to be stored as UTF-8. */
export type RecordBody = ArrayBufferLike | ArrayBufferView | string;

/** The bytes themselves, not a copy. */
export function bytesOfBody(place: string, body: unknown): Uint8Array {
  if (typeof body === "string" && body.isWellFormed()) return toUtf8(body);
  const region = regionOf(body);
  if (region !== undefined) return bytesOf(region, 0, Infinity);
  throw new ArgumentError(`${place}: expected bytes or well-formed text, received ${describe(body)}`);
}
