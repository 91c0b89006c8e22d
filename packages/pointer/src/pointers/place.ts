import {
  ArgumentError,
  describe,
  type NumericDType,
  type TypedArray,
  type TypedArrayConstructor,
} from "@ndkit/primitives";
import { BoundsError, NullPointerError } from "../errors.ts";
import type { Memory } from "../memory/memory.ts";

/** Where a pointer points, and what it may reach from there. `Pointer` is its public face. */
export class Place {
  memory: Memory;
  /** From the start of the memory to the pointer's address, in bytes. */
  offset: number;
  /** In bytes, or -1 if it is not known. */
  elementSize = 1;
  /** Only a typed pointer has one. */
  dtype: NumericDType | undefined;
  position = 0;
  limit = 0;
  capacity = 0;
  /** Whether the capacity is known. It tells one that has run down to 0 from one that was never set. */
  isBounded = false;
  isSetNull = false;
  isBorrowed = false;
  /** Whether it points to a function, whose bytes the processor refuses to write. */
  isCode: boolean;

  constructor(memory: Memory, offset = 0) {
    this.memory = memory;
    this.offset = offset;
    this.isCode = memory.kind === "code";
  }

  /** A place that keeps its memory alive, but has no say in when that is freed. */
  static borrowed(memory: Memory, offset: number): Place {
    const place = new Place(memory, offset);
    place.isBorrowed = true;
    return place;
  }

  copy(): Place {
    return Object.assign(new Place(this.memory), this);
  }

  get address(): bigint {
    const { memory } = this;
    const hasEnded = memory.isFreed && !memory.keepsAddress;
    return this.isNull || hasEnded ? 0n : memory.addressAt(this.offset);
  }

  /** Whether it is null for some other reason than that its memory was freed. */
  get isNull(): boolean {
    return this.isSetNull || this.memory.start === 0;
  }

  /** The memory, if it has an owner and this place shares in that. */
  get owned(): Memory | undefined {
    return this.memory.references > 0 && !this.isBorrowed ? this.memory : undefined;
  }

  /** Sets the limit and the capacity, which is then known even if it is 0. */
  bound(count: number): this {
    this.limit = this.capacity = count;
    this.isBounded = true;
    return this;
  }

  /** The bytes in so many elements. */
  bytesIn(op: string, count: number): number {
    if (this.elementSize < 0 && count !== 0) {
      throw new ArgumentError(
        `${op}: the size of this pointer's elements is unknown; cast it to a typed pointer`,
      );
    }
    // Adding 0 turns -0 into 0.
    return count * this.elementSize + 0;
  }

  /** Moves the address on by so many elements. */
  shift(op: string, count: number): void {
    this.offset += this.bytesIn(op, count);
    if (this.limit > 0) this.limit = Math.max(0, this.limit - count);
    if (this.isBounded) this.capacity = Math.max(0, this.capacity - count);
  }

  /** Turns counts of the elements of `from` into counts of this place's own, rounding down. */
  rescale(op: string, from: Place): void {
    if (from.elementSize === this.elementSize) return;
    const convert = (count: number) =>
      count === 0 ? 0 : Math.floor(from.bytesIn(op, count) / this.bytesIn(op, 1));
    this.position = convert(from.position);
    this.limit = convert(from.limit);
    this.capacity = convert(from.capacity);
  }

  /** The bytes from the position up to the limit, or those of one element if there is no limit. */
  windowBytes(op: string): number {
    const { position, limit } = this;
    if (limit <= 0) return this.isBounded && this.capacity === 0 ? 0 : this.bytesIn(op, 1);
    if (limit >= position) return this.bytesIn(op, limit - position);
    throw new ArgumentError(
      `${op}: expected a limit of at least the position, ${position}, but it is ${limit}`,
    );
  }

  /** The bytes from the position to the nearest known end, or Infinity. */
  bytesLeft(op: string): number {
    const inCapacity = this.isBounded ? this.bytesIn(op, this.capacity - this.position) : Infinity;
    return Math.min(inCapacity, this.memory.size - this.locate(op, 0, 0));
  }

  /**
   * The offset within the memory of a range that starts `from` bytes after the position.
   *
   * @throws unless the whole range may be read.
   */
  locate(op: string, from: number, bytes: number): number {
    if (this.isNull) throw new NullPointerError(`${op}: the pointer is null`);
    const start = this.position === 0 ? from : this.bytesIn(op, this.position) + from;
    if (
      this.isBounded &&
      !this.memory.isFreed &&
      (start < 0 || start + bytes > this.capacity * Math.abs(this.elementSize))
    ) {
      throw this.#outOfBounds(op, start, bytes);
    }
    this.memory.check(op, this.offset + start, bytes);
    return this.offset + start;
  }

  /** The address of the element at the position, as C is given it. The place must not be null. */
  currentAddress(op: string): bigint {
    const { memory } = this;
    // The start of memory is within any bounds, and is what nearly every call passes.
    if (this.position === 0 && this.offset === 0 && !memory.isGone) return memory.address;
    return memory.addressAt(this.locate(op, 0, 0));
  }

  /** As {@link locate}, for a range that is to be written. */
  locateWritable(op: string, from: number, bytes: number): number {
    const offset = this.locate(op, from, bytes);
    if (this.isCode)
      throw new ArgumentError(`${op}: expected a pointer to data, but this one points to a function`);
    if (this.memory.isReadOnly) throw readOnlyError(op);
    return offset;
  }

  /** A typed array that shares a range. Bytes that cannot be written are copied, so that trying does no harm. */
  lend(op: string, Typed: TypedArrayConstructor, from: number, bytes: number): TypedArray {
    const typed = this.memory.lend(op, Typed, this.locate(op, from, bytes), bytes);
    return this.isCode || this.memory.isReadOnly ? typed.slice() : typed;
  }

  #outOfBounds(op: string, start: number, bytes: number): BoundsError {
    const size = Math.abs(this.elementSize);
    const [first, last] = [Math.floor(start / size), Math.ceil((start + bytes) / size) - 1];
    const which = last > first ? `elements ${first} to ${last} are` : `element ${first} is`;
    return new BoundsError(`${op}: ${which} outside the capacity of ${this.capacity}`);
  }
}

export function readOnlyError(op: string): ArgumentError {
  return new ArgumentError(
    `${op}: expected memory that can be written, but this is read-only; write to a copy`,
  );
}

/** @throws {@link ArgumentError} unless it fits 64 bits. */
export function checkAddress(op: string, address: bigint): bigint {
  if (BigInt.asUintN(64, address) === address) return address;
  throw new ArgumentError(`${op}: expected an address from 0 to 2^64 - 1, received ${describe(address)}`);
}
