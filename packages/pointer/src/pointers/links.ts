// Addresses that are stored in memory. Each remembers the memory that it points to, so that a pointer read back from
// it knows that memory's size, and whether it has been freed.
import { POINTER_SIZE } from "../koffi.ts";
import { Memory } from "../memory/memory.ts";
import { scalars } from "../scalars.ts";
import { encodeText } from "../text.ts";
import { Place } from "./place.ts";
import { type Pointer, placeOf, pointerAt } from "./pointer.ts";

/** An address that has been checked, and is ready to be stored. */
export interface Target {
  readonly address: bigint;
  readonly memory: Memory | undefined;
}

/** The element at a pointer's position, or a zero-terminated copy of a string. */
export function targetOf(op: string, value: Pointer | string | null): Target {
  if (typeof value === "string") {
    const memory = Memory.wrap(encodeText(op, value));
    return { address: memory.address, memory };
  }
  const place = value === null ? undefined : placeOf(value);
  if (place === undefined || place.isNull) return { address: 0n, memory: undefined };
  return { address: place.currentAddress(op), memory: place.memory };
}

export function storeAddress(
  holder: Memory,
  offset: number,
  { address, memory }: Target,
  keepsAlive: boolean,
): void {
  holder.write(scalars.uint64, offset, address);
  if (memory === undefined) return void holder.links?.delete(offset);
  holder.links ??= new Map();
  // The collector frees nothing that has no owner here, so there is no reason to lose track of it.
  const isStrong = keepsAlive || (memory.kind === "foreign" && memory.references === 0);
  holder.links.set(offset, { address, target: isStrong ? memory : new WeakRef(memory) });
}

/** A plain pointer that owns nothing. */
export function loadAddress(holder: Memory, offset: number): Pointer {
  const address = holder.read(scalars.uint64, offset) as bigint;
  const link = holder.links?.get(offset);
  // C may have stored another address since.
  if (link?.address !== address) return pointerAt(new Place(new Memory("foreign", address)));
  const target = link.target instanceof WeakRef ? link.target.deref() : link.target;
  const memory = target ?? new Memory("foreign", address).expire();
  return pointerAt(Place.borrowed(memory, Number(address - memory.address)));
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
