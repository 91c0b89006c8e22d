// One piece of memory, shared by a pointer and all its views, so that they all know when it has gone.
import type { Hold } from "@ndkit/native/ffi";
import { ArgumentError, LimitError, type TypedArray, type TypedArrayConstructor } from "@ndkit/primitives";
import { outOfMemory } from "@ndkit/primitives/internal";
import { BoundsError, FreedError } from "../errors.ts";
import { type Bytes, koffi, libc } from "../koffi.ts";
import type { ScalarCodec } from "../scalars.ts";
import { addressAsNumber } from "./addresses.ts";
import { anchor, isAnchored } from "./anchors.ts";
import { readOnlyViews } from "./buffers.ts";
import { type Cleanup, runCleanup, runUnattended, track, trackPressure, untrack } from "./cleanups.ts";
import { freeBuffer } from "./detach.ts";
import { fitsMemoryLimit } from "./memory-limit.ts";
import { PinStack } from "./pins.ts";
import { Windows } from "./windows.ts";

const { constants } = process.getBuiltinModule("node:buffer");

/**
 * - `allocated`: made here. It is an ordinary ArrayBuffer, whose bytes never move, so that the collector knows
 *   its size and frees it even during a synchronous loop, where no finalizer runs.
 * - `wrapped`: part of a buffer that is someone else's.
 * - `foreign`: an address from C.
 * - `code`: the address of a function.
 */
type MemoryKind = "allocated" | "wrapped" | "foreign" | "code";

/** The memory behind each buffer that has been handed out. Through this, a buffer keeps its memory alive. */
const lenders = new WeakMap<ArrayBufferLike, Memory>();
/** Memory that the collector must leave alone. */
const kept = new Set<Memory>();
/** Carries a scalar to or from C's memory, which is far cheaper than making a buffer over it. */
const scratch = new DataView(new ArrayBuffer(8));

export class Memory {
  readonly kind: MemoryKind;
  readonly address: bigint;
  /** The address as a number. */
  readonly start: number;
  /** In bytes, or Infinity if it is not known. */
  readonly size: number;
  /** How many references keep it from being freed. It is 0 if nothing here owns it. */
  references = 0;
  /** What the owner is said to free it with. */
  deallocator: unknown;
  isFreed = false;
  /** Whether its pointers still report their address once it has been freed. */
  keepsAddress = false;
  /** Whether its maker forbids writing to it, as the system may too. */
  isReadOnly = false;
  /** What the addresses stored in it point to, by their offset. See links.ts. */
  links: Map<number, Link> | undefined;
  #view: DataView | undefined;
  /** The last byte of a buffer that others can see. It becomes empty if they transfer or shrink that buffer. */
  #sentinel: Uint8Array | undefined;
  #lender: Memory | undefined;
  #windows: Windows | undefined;
  #cleanup: Cleanup | undefined;
  #holds: Hold[] | undefined;
  #pins = 0;
  #unanchor: (() => void) | undefined;

  constructor(kind: MemoryKind, address: bigint, size = Infinity) {
    this.kind = kind;
    this.address = address;
    this.start = addressAsNumber(address);
    this.size = size;
  }

  /** New zeroed memory, with one reference. */
  static allocate(op: string, bytes: number): Memory {
    if (!fitsMemoryLimit(bytes)) throw outOfMemory(op, bytes);
    let buffer: ArrayBuffer;
    try {
      // An empty buffer would have no address.
      buffer = new ArrayBuffer(Math.max(bytes, 1));
    } catch (cause) {
      throw outOfMemory(op, bytes, cause);
    }
    const memory = Memory.#over("allocated", new DataView(buffer, 0, bytes));
    memory.own(memory, bytes, undefined);
    memory.addPressure();
    return memory;
  }

  static wrap(view: ArrayBufferView): Memory {
    const { buffer, byteOffset, byteLength } = view;
    const memory = Memory.#over("wrapped", new DataView(buffer, byteOffset, byteLength));
    memory.#lender = lenders.get(buffer);
    memory.isReadOnly = readOnlyViews.has(view);
    memory.#sentinel = new Uint8Array(buffer, byteOffset + Math.max(byteLength, 1) - 1, 1);
    return memory;
  }

  static #over(kind: MemoryKind, view: DataView): Memory {
    const memory = new Memory(kind, koffi().address(view), view.byteLength);
    memory.#view = view;
    return memory;
  }

  /** The same bytes with no owner. It outlives this memory, and does not keep it alive. */
  twin(): Memory {
    const twin = new Memory(this.kind, this.address, this.size);
    twin.#view = this.kind === "wrapped" ? this.#view : undefined;
    twin.#sentinel = twin.#view && this.#sentinel;
    twin.#lender = this.#lender;
    twin.isReadOnly = this.isReadOnly;
    twin.isFreed = this.isFreed;
    twin.keepsAddress = this.keepsAddress;
    return twin;
  }

  /** Gives memory that has no owner its first reference, and says what is to be done when it is freed. */
  own(deallocator: unknown, bytes: number, action: (() => void) | undefined): void {
    this.references = 1;
    this.deallocator = deallocator;
    this.#holds ??= [];
    this.#cleanup = { bytes, action, isTracked: false, holds: this.#holds };
    track(this, this.#cleanup);
  }

  /** Counts owned memory towards the next collection. That may run now, and free what has been dropped. */
  addPressure(): void {
    trackPressure(this, this.#cleanup as Cleanup);
  }

  /** Keeps owned memory until it is freed explicitly, as when only C refers to it. */
  keep(): void {
    kept.add(this);
  }

  /** As {@link keep}, and takes it out of the totals. */
  disown(): void {
    this.keep();
    untrack(this.#cleanup as Cleanup);
  }

  retain(): void {
    if (this.references > 0) this.references++;
  }

  /** Gives up a reference, and returns whether that freed the memory. */
  release(): boolean {
    if (this.references === 0 || --this.references > 0) return false;
    this.free();
    return true;
  }

  /** Ends its pointers at once. The bytes go at once too, unless C is using them. */
  free(): void {
    pins.pinAll();
    this.isFreed = true;
    this.keepsAddress = false;
    this.references = 0;
    this.deallocator = undefined;
    if (this.#cleanup !== undefined) untrack(this.#cleanup);
    if (this.#pins === 0) this.#finish();
  }

  /** As {@link free}, but its pointers go on reporting their address. */
  expire(): this {
    this.free();
    this.keepsAddress = true;
    return this;
  }

  /** Holds back the freeing of the bytes until {@link unpin}, and keeps others from taking them away. */
  pin(): void {
    this.#pins++;
    if (this.#lender !== undefined) this.#lender.pin();
    else if (this.#sentinel !== undefined) this.#unanchor ??= anchor(this.#sentinel.buffer);
  }

  unpin(): void {
    const lender = this.#lender;
    // A call that has begun since it was freed may be using a typed array over it.
    if (this.isFreed) pins.pinAll();
    if (--this.#pins === 0) {
      this.#unanchor?.();
      this.#unanchor = undefined;
      if (this.isFreed) runUnattended(() => this.#finish());
    }
    lender?.unpin();
  }

  #finish(): void {
    const cleanup = this.#cleanup;
    const buffer = this.kind === "allocated" ? (this.#view?.buffer as ArrayBuffer | undefined) : undefined;
    // An anchored buffer cannot be detached, so its bytes are left to the collector.
    if (buffer !== undefined && !isAnchored(buffer)) freeBuffer(buffer);
    const isUnreachable = this.#windows?.detachAll() ?? true;
    this.#view = this.#sentinel = this.#windows = this.#cleanup = this.#lender = this.links = undefined;
    kept.delete(this);
    if (cleanup?.action === undefined) return;
    if (!isUnreachable) {
      throw new ArgumentError(
        `cannot free ${hex(this.address)}: a buffer over it was transferred, as a byte stream does, and may still ` +
          "be in use; give streams a copy, made with slice()",
      );
    }
    runCleanup(cleanup);
  }

  /** Memory that was allocated here is its own deallocator. */
  deallocate(): void {
    this.free();
  }

  toString(): string {
    return `Memory[bytes=${this.size}]`;
  }

  /** Whether it has been freed, or its buffer has been taken away. */
  get isGone(): boolean {
    return this.isFreed || this.#sentinel?.length === 0;
  }

  /** @throws unless these bytes are there to be used. */
  check(op: string, offset: number, bytes: number): void {
    if (this.isFreed) throw new FreedError(`${op}: the pointer's memory has been freed`);
    if (this.isGone) {
      throw new FreedError(`${op}: the pointer's buffer has been freed, transferred or shrunk`);
    }
    if (this.size === Infinity || (offset >= 0 && offset + bytes <= this.size)) return;
    throw new BoundsError(
      `${op}: bytes ${offset} to ${offset + bytes} are outside the ${this.size} that the memory has`,
    );
  }

  addressAt(offset: number): bigint {
    return offset === 0 ? this.address : BigInt.asUintN(64, this.address + BigInt(offset));
  }

  // The rest take ranges that have been checked.

  bytesAt(offset: number, bytes: number): Bytes {
    const view = this.#view;
    return view ? new DataView(view.buffer, view.byteOffset + offset, bytes) : this.addressAt(offset);
  }

  read(scalar: ScalarCodec, offset: number): unknown {
    if (this.#view !== undefined) return scalar.read(this.#view, offset);
    libc().memmove(scratch, this.addressAt(offset), scalar.size);
    return scalar.read(scratch, 0);
  }

  write(scalar: ScalarCodec, offset: number, value: number | bigint | boolean): void {
    if (this.#view !== undefined) {
      scalar.write(this.#view, offset, value);
    } else {
      scalar.write(scratch, 0, value);
      libc().memmove(this.addressAt(offset), scratch, scalar.size);
    }
  }

  /** A typed array over these bytes. It keeps the memory alive and, unless anchored, is empty once that is freed. */
  lend(op: string, Typed: TypedArrayConstructor, offset: number, bytes: number): TypedArray {
    const alignment = Typed.BYTES_PER_ELEMENT;
    if (bytes === 0) return new Typed(new ArrayBuffer(0));
    const address = this.addressAt(offset);
    if (address % BigInt(alignment) !== 0n) {
      throw new ArgumentError(
        `${op}: expected an address that is a multiple of ${alignment}, received ${hex(address)}`,
      );
    }
    const { buffer, start } = this.#view
      ? { buffer: this.#view.buffer, start: -this.#view.byteOffset }
      : this.#windowOver(op, offset, bytes, alignment);
    if (this.kind === "allocated") this.#sentinel ??= new Uint8Array(buffer, 0, 1);
    if (this.kind === "allocated" && this.#pins > 0) this.#unanchor ??= anchor(buffer);
    if (this.kind !== "wrapped") lenders.set(buffer, this);
    try {
      return new Typed(buffer, offset - start, bytes / alignment);
    } catch (cause) {
      throw new LimitError(`${op}: this Node cannot hold ${bytes} bytes in a ${Typed.name}`, { cause });
    }
  }

  #windowOver(op: string, offset: number, bytes: number, alignment: number) {
    this.#holds ??= [];
    this.#windows ??= new Windows(this.address, this.#holds);
    // One window over the whole, where its size is known, serves every later request.
    if (this.size <= constants.MAX_LENGTH) this.#windows.over(op, 0, this.size, 1);
    return this.#windows.over(op, offset, bytes, alignment);
  }
}

/** A stored address, and the memory that it points into. */
export interface Link {
  readonly address: bigint;
  readonly memory: Memory;
}

/** Pins an argument's memory, and all that C can reach through the addresses stored there. */
export function pinReachable(item: Memory | ArrayBufferView): () => void {
  const first = ArrayBuffer.isView(item) ? lenders.get(item.buffer) : item;
  if (first === undefined) return anchor((item as ArrayBufferView).buffer);
  const reached = new Set([first]);
  for (const memory of reached) {
    memory.pin();
    for (const link of memory.links?.values() ?? []) reached.add(link.memory);
  }
  return () => {
    for (const memory of reached) memory.unpin();
  };
}

/** What some calls have been given. None of it is collected or freed until they return. */
export type Pins = PinStack<Memory | ArrayBufferView>;

/** The arguments of the synchronous calls in progress, outermost first. */
export const pins: Pins = new PinStack(pinReachable);

export const hex = (address: bigint): string => `0x${address.toString(16)}`;
