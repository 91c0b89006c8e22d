// An address, with a window of elements and perhaps a share in owning them, after JavaCPP's Pointer.
import {
  ArgumentError,
  checkArity,
  checkFlag,
  checkInteger,
  describe,
  type NumericDType,
  type TypedArray,
} from "@ndkit/primitives";
import { outOfMemory } from "@ndkit/primitives/internal";
import { libc } from "../koffi.ts";
import { type ArrayWithData, bytesOf } from "../memory/buffers.ts";
import { totals } from "../memory/cleanups.ts";
import { hex, Memory } from "../memory/memory.ts";
import { fitsMemoryLimit } from "../memory/memory-limit.ts";
import {
  adopt,
  checkDisposal,
  type DeallocatorOf,
  type Disposal,
  describeDeallocator,
} from "./deallocators.ts";
import { copyLinks } from "./links.ts";
import { checkAddress, Place } from "./place.ts";
import { handToScope } from "./tasks.ts";

/** A count of elements to allocate, a pointer to cast, memory to wrap, or nothing for a null pointer. */
export type PointerSource =
  number | Pointer | ArrayBufferView | ArrayBufferLike | ArrayWithData | null | undefined;

/** A class whose constructor casts the pointer that it is given. */
export type PointerClass<P extends Pointer = Pointer> = new (pointer: Pointer) => P;

/**
 * A function or a `FunctionPointer`, which receives a plain pointer to the memory, or an object with `deallocate`.
 * If it refers to the pointer that it frees, that pointer is never collected.
 */
export type Deallocator = DeallocatorOf<Pointer>;

export let placeOf: (pointer: Pointer) => Place;
/** Makes the first reference to a pointer's memory that pointer's own. */
export let holdReference: (pointer: Pointer) => void;

/** Gives that reference to an open scope or, if none accepts it, to the pointer. */
export function takeReference(pointer: Pointer): void {
  if (!handToScope(pointer)) holdReference(pointer);
}

/** A plain pointer at a place that no other pointer has. */
export const pointerAt = (place: Place): Pointer => new Pointer(place as never);

let made = 0;

/**
 * An address in native memory, like C's `void *`. Its elements are bytes; subclasses have larger ones.
 *
 * The **window** is the elements from the position up to the limit, or the one at the position if there is no limit.
 * Every access is checked against the capacity where that is known, and throws once the memory has been freed.
 *
 * @example
 * import { IntPointer } from "@ndkit/pointer";
 * using numbers = new IntPointer([1, 2, 3, 4]);
 * numbers.position(1).limit(3).zero();
 * numbers.position(0).limit(4).asBuffer(); // => Int32Array.of(1, 0, 0, 4)
 */
export class Pointer {
  /** Spelt out, since bundlers rename a class that refers to itself. */
  static readonly name: string = "Pointer";

  // The real state is private. Without this, deep equality would find all pointers alike.
  protected readonly serial = made++;

  #place: Place;
  /** How many of the memory's references are this handle's. */
  #held = 0;
  #isClosed = false;

  static {
    placeOf = (pointer) => pointer.#place;
    holdReference = (pointer) => {
      pointer.#held = 1;
      pointer.#isClosed = false;
    };
  }

  /**
   * - A number allocates so many zeroed elements, which the pointer owns.
   * - A pointer is cast: the result is a view with the same address, position, limit and capacity.
   * - A buffer, a typed array or a contiguous ndkit array is wrapped, without a copy.
   * - A bigint is an address, for a plain `Pointer` only.
   * - Nothing, or null, gives a null pointer.
   */
  constructor(source?: PointerSource | bigint) {
    checkArity("Pointer", arguments, 1);
    const elementSize = this.sizeof();
    const { dtype } = this as { dtype?: NumericDType };
    this.#place =
      (source as unknown) instanceof Place ? (source as never) : this.#placeFor(source, elementSize, dtype);
    this.#place.elementSize = elementSize;
    this.#place.dtype = dtype;
    if (typeof source === "number") takeReference(this);
  }

  /** The name that `Object.prototype.toString` shows. It also keeps Vue from proxying the private fields away. */
  get [Symbol.toStringTag](): string {
    return "Pointer";
  }

  #placeFor(source: unknown, elementSize: number, dtype: NumericDType | undefined): Place {
    if (source instanceof Pointer) return source.#place.copy();
    if (source === undefined || source === null) return new Place(new Memory("foreign", 0n));
    const op = this.constructor.name;
    if (typeof source === "bigint") {
      if (this.constructor === Pointer) return new Place(new Memory("foreign", checkAddress(op, source)));
      throw new ArgumentError(
        `${op}: ${describe(source)} could be a count or an address; pass Number(count) or new Pointer(address)`,
      );
    }
    if (elementSize <= 0) {
      throw new ArgumentError(
        `${op}: expected a pointer, since the class has no size, received ${describe(source)}`,
      );
    }
    if (typeof source === "number") {
      const count = checkInteger(op, "the count", source, 0);
      return new Place(Memory.allocate(op, count * elementSize)).bound(count);
    }
    const bytes = bytesOf(op, source, dtype);
    if (bytes !== undefined)
      return new Place(Memory.wrap(bytes)).bound(Math.floor(bytes.byteLength / elementSize));
    throw new ArgumentError(
      `${op}: expected a count, a pointer, a buffer or an array, received ${describe(source)}`,
    );
  }

  /** The bytes in all live allocations that have an owner here, as far as their sizes are known. */
  static totalBytes(): number {
    checkArity("totalBytes", arguments, 0);
    return totals.bytes;
  }

  /** How many live allocations have an owner here. Callbacks count too. */
  static totalCount(): number {
    checkArity("totalCount", arguments, 0);
    return totals.count;
  }

  /** Zeroed bytes from C's heap, for C to free or for {@link Pointer.free}. Nothing else frees them. */
  static malloc(size: number | bigint): Pointer {
    checkArity("malloc", arguments, 1);
    const bytes = checkInteger("malloc", "the size", size, 0);
    const address = fitsMemoryLimit(bytes) ? libc().calloc(Math.max(bytes, 1), 1) : null;
    if (address === null) throw outOfMemory("malloc", bytes);
    return pointerAt(new Place(new Memory("foreign", address, bytes)).bound(bytes));
  }

  /**
   * C's `free`, after which the pointer and its views are null. It does nothing to a null pointer.
   *
   * @throws {@link ArgumentError} for memory that is not C's or has an owner here, and for a pointer into a block.
   */
  static free(pointer: Pointer | null): void {
    checkArity("free", arguments, 1);
    if (pointer === null) return;
    const { address, memory, offset } = checkPointer("free", pointer).#place;
    if (address === 0n || memory.isFreed) return;
    if (memory.kind !== "foreign" || memory.references > 0 || offset !== 0) {
      throw new ArgumentError(
        `free: expected the start of a block from malloc that has no owner, received ${pointer}`,
      );
    }
    memory.own(undefined, 0, () => libc().free(address));
    memory.free();
  }

  /** The address of element 0, whatever the position. It is 0 once the memory has been freed. */
  address(): bigint {
    checkArity("address", arguments, 0);
    return this.#place.address;
  }

  /** Whether the address is 0, as it also is once the memory has been freed. */
  isNull(): boolean {
    checkArity("isNull", arguments, 0);
    return this.address() === 0n;
  }

  /** Makes this one pointer null. The memory stays, and can still be freed through it. */
  setNull(): void {
    checkArity("setNull", arguments, 0);
    this.#place.isSetNull = true;
  }

  /** The current element. It is checked when it is used, not when it is set. */
  position(): number;
  /** Moves to an element, counted from the address, and returns this pointer. */
  position(position: number | bigint): this;
  position(position?: number | bigint): number | this {
    checkArity("position", arguments, 1);
    if (position === undefined) return this.#place.position;
    this.#place.position = checkInteger("position", "the position", position);
    return this;
  }

  /** One past the window's last element, or 0 if that is not known. */
  limit(): number;
  /** Sets the end of the window, and returns this pointer. */
  limit(limit: number | bigint): this;
  limit(limit?: number | bigint): number | this {
    checkArity("limit", arguments, 1);
    if (limit === undefined) return this.#place.limit;
    this.#place.limit = checkInteger("limit", "the limit", limit);
    return this;
  }

  /** The number of elements, or 0 if that is not known. */
  capacity(): number;
  /** Declares how many elements there are, sets the limit to match, and returns this pointer. It allocates nothing. */
  capacity(capacity: number | bigint): this;
  capacity(capacity?: number | bigint): number | this {
    checkArity("capacity", arguments, 1);
    const place = this.#place;
    if (capacity === undefined) return place.capacity;
    place.bound(checkInteger("capacity", "the capacity", capacity));
    place.isBounded = place.capacity > 0;
    return this;
  }

  /** The bytes in one element: 1 for a plain pointer, and -1 for a subclass that does not say. */
  sizeof(): number {
    checkArity("sizeof", arguments, 0);
    return this.constructor === Pointer ? 1 : -1;
  }

  /** The offset in bytes of a struct's member, or -1 if there is none. Except for a plain pointer, `"sizeof"` gives the size. */
  offsetof(member: string): number {
    checkArity("offsetof", arguments, 1);
    return member === "sizeof" && this.constructor !== Pointer ? this.sizeof() : -1;
  }

  /** Moves this pointer's address on by so many elements, and takes as many off its limit and capacity. */
  offsetAddress(count: number | bigint): this {
    checkArity("offsetAddress", arguments, 1);
    this.#place.shift("offsetAddress", checkInteger("offsetAddress", "the offset", count));
    return this;
  }

  /**
   * A view whose address is `offset` elements further on. It frees nothing when it is closed.
   *
   * @example
   * import { IntPointer, ShortPointer } from "@ndkit/pointer";
   * new IntPointer(8).getPointer(ShortPointer, 1).capacity(); // => 15
   */
  getPointer(offset?: number | bigint): this;
  /** A view of another class, whose position, limit, capacity and `offset` count the elements of that class. */
  getPointer<P extends Pointer>(type: PointerClass<P>, offset?: number | bigint): P;
  getPointer(first?: PointerClass | number | bigint, second?: number | bigint): Pointer {
    const op = "getPointer";
    checkArity(op, arguments, 2);
    const [type, offset = 0] =
      typeof first === "function" ? [first, second] : [this.constructor as PointerClass, first];
    const count = checkInteger(op, "the offset", offset);
    const view = cast(op, type, this);
    view.#place.rescale(op, this.#place);
    view.#place.shift(op, count);
    return view;
  }

  /** Copies the bytes of `source`'s window to this pointer's position, whatever its own limit. The two may overlap. */
  put(source: Pointer): this {
    checkArity("put", arguments, 1);
    const [from, to] = [checkPointer("put", source).#place, this.#place];
    const bytes = from.windowBytes("put");
    const [read, written] = [from.locate("put", 0, bytes), to.locateWritable("put", 0, bytes)];
    libc().memmove(to.memory.bytesAt(written, bytes), from.memory.bytesAt(read, bytes), bytes);
    copyLinks(from.memory, read, to.memory, written, bytes);
    return this;
  }

  /** Sets every byte of the window to the low 8 bits of `byte`. */
  fill(byte: number): this {
    checkArity("fill", arguments, 1);
    const place = this.#place;
    const value = checkInteger("fill", "the byte", byte) & 0xff;
    const bytes = place.windowBytes("fill");
    libc().memset(place.memory.bytesAt(place.locateWritable("fill", 0, bytes), bytes), value, bytes);
    return this;
  }

  /** Sets every byte of the window to 0. */
  zero(): this {
    checkArity("zero", arguments, 0);
    return this.fill(0);
  }

  /**
   * Shares the bytes from the address, not the position, to the end of the window. It is null for a null pointer.
   * The array keeps the memory from being collected, and becomes empty if it is freed.
   */
  asByteBuffer(): Uint8Array | null {
    const op = "asByteBuffer";
    checkArity(op, arguments, 0);
    const place = this.#place;
    if (place.isNull) return null;
    const bytes = place.windowBytes(op);
    const before = place.bytesIn(op, checkInteger(op, "the position", place.position, 0));
    return place.lend(op, Uint8Array, -before, before + bytes) as Uint8Array;
  }

  /** As {@link asByteBuffer}. A typed pointer gives a typed array of just its window. */
  asBuffer(): TypedArray | null {
    checkArity("asBuffer", arguments, 0);
    return this.asByteBuffer();
  }

  /** What will free the memory, or null if nothing here owns it. */
  deallocator(): Deallocator | null;
  /**
   * Makes this pointer the owner of its memory, with one reference, to be freed by `deallocator`. A previous
   * deallocator runs at once; the address then stays, but can no longer be read or passed to C.
   */
  deallocator(deallocator: Deallocator | null): this;
  deallocator(deallocator?: Deallocator | null): Deallocator | null | this {
    checkArity("deallocator", arguments, 1);
    const place = this.#place;
    if (deallocator === undefined) return (place.owned?.deallocator as Deallocator | undefined) ?? null;
    const disposal = deallocator === null ? undefined : checkDeallocator("deallocator", deallocator);
    const previous = place.owned;
    if (previous !== undefined) {
      const stale = previous.twin().expire();
      previous.free();
      place.memory = stale;
      this.#held = 0;
    }
    if (disposal === undefined) return this;
    adopt("deallocator", place, disposal);
    takeReference(this);
    return this;
  }

  /**
   * Frees the memory now, whatever its count. A pointer that wraps a buffer only lets go of it.
   * With `false` it frees nothing, and stops the collector from doing so.
   */
  deallocate(frees = true): void {
    checkArity("deallocate", arguments, 1);
    const place = this.#place;
    if (!checkFlag("deallocate", "its argument", frees)) place.owned?.disown();
    else if (place.owned !== undefined) place.owned.free();
    else if (place.memory.kind === "wrapped" && !place.isBorrowed) place.memory = new Memory("foreign", 0n);
  }

  /** The references to the memory, starting at 1, or -1 if nothing here owns it. */
  referenceCount(): number {
    checkArity("referenceCount", arguments, 0);
    return this.#place.owned?.references ?? -1;
  }

  /** Adds one to the count, if the memory has an owner here. */
  retainReference(): this {
    checkArity("retainReference", arguments, 0);
    const memory = this.#place.owned;
    if (memory === undefined) return this;
    memory.retain();
    this.#held++;
    return this;
  }

  /** Takes one off the count, and returns whether that freed the memory. */
  releaseReference(): boolean {
    checkArity("releaseReference", arguments, 0);
    if (this.#held > 0) this.#held--;
    return this.#place.owned?.release() ?? false;
  }

  /** Gives up this handle's own reference, once. A view has none, and nor has a pointer that a scope took over. */
  close(): void {
    checkArity("close", arguments, 0);
    if (this.#isClosed || this.#held === 0) return;
    this.#isClosed = true;
    this.releaseReference();
  }

  /** As {@link close}, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** Whether both have the same address and position, and the same class unless one is a plain pointer. */
  equals(other: unknown): boolean {
    checkArity("equals", arguments, 1);
    if (other === null) return this.isNull();
    if (!(other instanceof Pointer)) return false;
    const classes = [this.constructor, other.constructor];
    const areComparable = classes[0] === classes[1] || classes.includes(Pointer);
    return areComparable && this.address() === other.address() && this.position() === other.position();
  }

  /** The low 32 bits of the address, signed. */
  hashCode(): number {
    checkArity("hashCode", arguments, 0);
    return Number(BigInt.asIntN(32, this.address()));
  }

  /** The class, the address, the position, the limit, the capacity and the deallocator. */
  toString(): string {
    const { address, position, limit, capacity } = this.#place;
    return (
      `${this.constructor.name}[address=${hex(address)},position=${position},limit=${limit},capacity=${capacity},` +
      `deallocator=${describeDeallocator(this.deallocator())}]`
    );
  }

  /** What `console.log` shows, which is {@link toString}. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

export function checkPointer(op: string, value: unknown): Pointer {
  if (value instanceof Pointer) return value;
  throw new ArgumentError(`${op}: expected a pointer, received ${describe(value)}`);
}

export function checkDeallocator(op: string, value: Deallocator): Disposal {
  return checkDisposal(op, value, value instanceof Pointer ? placeOf(value) : undefined, pointerAt);
}

export function isPointerClass(value: unknown): value is PointerClass {
  return value === Pointer || (typeof value === "function" && value.prototype instanceof Pointer);
}

/** A view of class `type`, with the same counts. */
export function cast<P extends Pointer>(op: string, type: PointerClass<P>, pointer: Pointer): P {
  const view = isPointerClass(type) ? new type(pointer) : undefined;
  if (view !== undefined && placeOf(view).memory === placeOf(pointer).memory) return view as P;
  view?.close();
  throw new ArgumentError(
    `${op}: expected a pointer class whose constructor passes a pointer on to super(), received ${type?.name || describe(type)}`,
  );
}

/** Java's overloads take values one by one, or an array with an offset and a length. Ignored, they would mislead. */
export function checkNoMore(op: string, unexpected: readonly unknown[]): void {
  if (unexpected.length === 0) return;
  throw new ArgumentError(
    `${op}: expected one argument, such as a list or a subarray, but also received ${describe(unexpected)}`,
  );
}
