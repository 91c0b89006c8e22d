import { ArgumentError, describe } from "@ndkit/primitives";
import { bytesOf } from "../bytes/input.ts";
import { regionOf } from "../bytes/streams.ts";

/** Bytes, or text to be stored as UTF-8. */
export type RecordBody = ArrayBufferLike | ArrayBufferView | string;

/** The bytes themselves, not a copy. */
export function bytesOfBody(place: string, body: unknown): Uint8Array {
  // The encoder would replace half of a surrogate pair.
  if (typeof body === "string" && !/\p{Surrogate}/u.test(body)) return new TextEncoder().encode(body);
  const region = regionOf(body);
  if (region !== undefined) return bytesOf(region, 0, Infinity);
  throw new ArgumentError(`${place}: expected bytes or well-formed text, received ${describe(body)}`);
}
