// Addresses that are stored in memory. Each keeps alive the memory that it points to, and a pointer read back from it
// knows that memory's size, and whether it has been freed.
import { POINTER_SIZE } from "../koffi.ts";
import { type Link, Memory } from "../memory/memory.ts";
import { scalars } from "../scalars.ts";
import { encodeText } from "../text.ts";
import { Place } from "./place.ts";

/** A link to the element at a position, or to a zero-terminated copy of a string. NULL needs none. */
export function linkTo(op: string, value: Place | string | null): Link | undefined {
  if (typeof value === "string") {
    const memory = Memory.wrap(encodeText(op, value));
    return { address: memory.address, memory };
  }
  if (value === null || value.isNull) return undefined;
  return { address: value.currentAddress(op), memory: value.memory };
}

export function storeAddress(holder: Memory, offset: number, link: Link | undefined): void {
  holder.write(scalars.uint64, offset, link?.address ?? 0n);
  if (link === undefined) return void holder.links?.delete(offset);
  holder.links ??= new Map();
  holder.links.set(offset, link);
}

/** A place that owns nothing. */
export function loadAddress(holder: Memory, offset: number): Place {
  const address = holder.read(scalars.uint64, offset) as bigint;
  const link = holder.links?.get(offset);
  // C may have stored another address since.
  if (link?.address !== address) return new Place(new Memory("foreign", address));
  return Place.borrowed(link.memory, Number(address - link.memory.address));
}

/** Follows a copy of bytes, so that the copied addresses keep alive what the originals do. */
export function copyLinks(source: Memory, from: number, target: Memory, to: number, bytes: number): void {
  const { links } = source;
  if (links === undefined) return;
  // Whichever is fewer is searched: the links, or the bytes.
  const offsets = links.size < bytes ? [...links.keys()] : Array.from({ length: bytes }, (_, i) => from + i);
  const inRange = offsets.filter((offset) => offset >= from && offset + POINTER_SIZE <= from + bytes);
  for (const [offset, link] of inRange.map((offset) => [offset, links.get(offset)] as const)) {
    if (link === undefined) continue;
    target.links ??= new Map();
    target.links.set(offset - from + to, link);
  }
}
