import {
  DTypeError,
  dtypeInfo,
  LimitError,
  type NumericDType,
  type TypedArray,
  type TypedArrayConstructor,
  type TypedArrayOf,
} from "@ndkit/primitives";
import { DisposedError, disposedError } from "../errors.ts";
import { newBuffer } from "./blocks.ts";
import { borrow, forget, type Loan, repay } from "./pool.ts";
import { cutFromSlab, MAX_SLAB_ITEM_BYTES } from "./slabs.ts";

/** A typed array of `dtype` over as many whole elements as fit in a range of bytes. */
export function typedOver<D extends NumericDType>(
  dtype: D,
  buffer: ArrayBufferLike,
  byteOffset: number,
  bytes: number,
) {
  const Typed = dtypeInfo[dtype].storage as TypedArrayConstructor;
  try {
    return new Typed(buffer, byteOffset, Math.floor(bytes / Typed.BYTES_PER_ELEMENT)) as TypedArrayOf<D>;
  } catch (cause) {
    throw new LimitError(`this runtime cannot hold ${bytes} bytes of ${dtype} in a typed array`, { cause });
  }
}

/** V8 keeps a longer list that is made all at once as a hash table, which can exhaust the heap. */
export const MAX_LIST_LENGTH = 2 ** 25;

/** Work that has been put off. `isNeeded` is false if the storage is only about to be disposed. */
export type Pending = (storage: Storage, isNeeded: boolean) => void;

/** The memory of a storage that has been given none yet. */
const UNFILLED = new Uint8Array();

/** The bytes, or the texts, that an array and all its views share. */
export class Storage {
  readonly byteLength: number;
  /** Where the bytes lie. Both can change, so read `memory` or `handle` first. */
  buffer: ArrayBufferLike | undefined;
  byteOffset = 0;
  /** Whether code outside ndkit can see these bytes, and so may have wrapped them a second time. */
  isExposed = false;
  /** Whether an `NDArray` owns it yet. Any later one is a view. */
  isClaimed = false;
  /** Whether C may have the address of these bytes, so that they must not be given to another thread. */
  isSharedWithC = false;
  /** Lets go of bytes that are a pointer's. */
  onDispose: (() => void) | undefined;
  /** What has to be done before anything else touches the bytes. */
  pending: Pending | undefined;
  #memory: TypedArray | undefined = UNFILLED;
  #loan: Loan | undefined;
  #snapshot: Storage | undefined;
  #texts: string[] | undefined;
  #elements: Partial<Record<NumericDType, TypedArray>> | undefined;

  private constructor(byteLength: number) {
    this.byteLength = byteLength;
  }

  /** The bytes may be those of a dead array, so all of them must be written before any is read. */
  static allocate(bytes: number, isLazy = false): Storage {
    const storage = new Storage(bytes);
    if (!isLazy) storage.#reserve();
    return storage;
  }

  #reserve(): void {
    if (this.byteLength <= MAX_SLAB_ITEM_BYTES) {
      const slab = cutFromSlab(this.byteLength);
      this.#use(slab.memory, slab.buffer, slab.byteOffset);
    } else {
      const { memory, loan } = borrow(this.byteLength);
      this.#use(memory, loan.block.buffer, loan.block.offset);
      this.#loan = loan;
    }
  }

  #use(memory: TypedArray | undefined, buffer = memory?.buffer, byteOffset = memory?.byteOffset ?? 0): void {
    this.#memory = memory;
    this.buffer = buffer;
    this.byteOffset = byteOffset;
    this.#loan = undefined;
    this.#snapshot = undefined;
    this.#elements = undefined;
  }

  /** Room for the items of a `string` or `bytes` array, all empty. */
  static allocateTexts(count: number): Storage {
    if (count > MAX_LIST_LENGTH) {
      throw new LimitError(
        `an array of text may have ${MAX_LIST_LENGTH} items, but this would have ${count}`,
      );
    }
    const storage = Storage.allocate(0);
    storage.#texts = new Array(count).fill("");
    return storage;
  }

  /** Shares memory that is the caller's. */
  static wrap(memory: TypedArray): Storage {
    const storage = new Storage(memory.byteLength);
    storage.#use(memory);
    storage.isExposed = true;
    return storage;
  }

  get isDisposed(): boolean {
    return this.#memory === undefined;
  }

  get isUnfilled(): boolean {
    return this.#memory === UNFILLED;
  }

  /** The items of a `string` or `bytes` array, as values/texts.ts stores them. */
  get texts(): string[] {
    if (this.#texts !== undefined) return this.#texts;
    throw this.isDisposed ? disposedError() : new DTypeError("expected an array of text, received numbers");
  }

  settle(): void {
    this.pending?.(this, true);
  }

  /** The array that the pool watches. It may hold other arrays' bytes too, so it must never reach a user. */
  get memory(): TypedArray {
    this.settle();
    if (this.isUnfilled) this.#reserve();
    const memory = this.#memory;
    if (memory === undefined) throw disposedError();
    if (this.isExposed && memory.byteLength < this.byteLength) {
      throw new DisposedError("the array's buffer has been freed, transferred or shrunk");
    }
    return memory;
  }

  /** What the addon receives. It opens a buffer more quickly than a view, but cannot open a shared one. */
  get handle(): ArrayBuffer | DataView {
    const { memory, buffer } = this;
    return buffer instanceof ArrayBuffer ? buffer : new DataView(memory.buffer);
  }

  /** A storage that keeps the present bytes. It shares them until this one is written to, and must not be exposed. */
  snapshot(): Storage {
    if (this.#snapshot === undefined) {
      this.#snapshot = new Storage(this.byteLength);
      this.#snapshot.#use(this.#memory, this.buffer, this.byteOffset);
      this.#snapshot.pending = this.pending;
    }
    return this.#snapshot;
  }

  /** Whatever writes through `memory` calls this first. */
  prepareToWrite(): void {
    this.settle();
    const snapshot = this.#snapshot;
    if (snapshot === undefined || this.isUnfilled) return;
    const carrier = this.#carrier;
    snapshot.#reserve();
    snapshot.elements(carrier).set(this.readElements(carrier));
    this.#snapshot = undefined;
  }

  /** The dtype in which to copy the bytes. Node 20 limits the length of a typed array. */
  get #carrier(): "int32" | "uint8" {
    return this.byteLength % 4 === 0 ? "int32" : "uint8";
  }

  /**
   * Just these bytes, as the typed array of `dtype`, for loops written in TypeScript. It keeps the bytes
   * from being recycled, but its subarrays and its buffer do not. Read it again after calling user code,
   * or an elementwise function, which `fuse` may put off.
   */
  elements<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
    this.prepareToWrite();
    return this.readElements(dtype);
  }

  /** As {@link elements}, for a loop that only reads. */
  readElements<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
    const { memory } = this;
    this.#elements ??= {};
    let elements = this.#elements[dtype];
    if (elements === undefined) {
      elements = typedOver(dtype, this.buffer as ArrayBufferLike, this.byteOffset, this.byteLength);
      // The pool watches only `memory`.
      (elements as { pinned?: TypedArray }).pinned = memory;
      this.#elements[dtype] = elements;
    }
    return elements as TypedArrayOf<D>;
  }

  /** Moves the bytes to a buffer of their exact size that is never recycled, so that a user may see it. */
  expose(): void {
    if (this.isExposed) return;
    const carrier = this.#carrier;
    const bytes = typedOver(carrier, newBuffer(this.byteLength), 0, this.byteLength);
    bytes.set(this.readElements(carrier));
    this.dispose();
    this.#use(bytes);
    this.isExposed = true;
  }

  /** Ends the storage and gives its buffer away, unless other arrays or threads have bytes in that buffer. */
  surrender(dtype: NumericDType): TypedArray | undefined {
    this.prepareToWrite();
    const { buffer } = this.memory;
    const { byteOffset } = this;
    const isWhole = this.isExposed && buffer instanceof ArrayBuffer && buffer.byteLength === this.byteLength;
    // A buffer that C has used in a call refuses to be transferred, through a method of its own.
    if (Object.hasOwn(buffer, "transfer")) return undefined;
    if (this.isSharedWithC || (this.#loan === undefined && !isWhole)) return undefined;
    const items = typedOver(dtype, buffer, byteOffset, this.byteLength);
    if (this.#loan !== undefined) forget(this.#loan);
    this.#loan = undefined;
    // The rest of a block still holds what earlier arrays left there.
    new Uint8Array(buffer, 0, byteOffset).fill(0);
    new Uint8Array(buffer, byteOffset + this.byteLength).fill(0);
    this.dispose();
    return items;
  }

  dispose(): void {
    this.pending?.(this, false);
    this.pending = undefined;
    // A snapshot may still be using the block, which then goes back only when that dies.
    if (this.#loan !== undefined && this.#snapshot === undefined) repay(this.#loan);
    this.#use(undefined);
    this.#texts = undefined;
    const { onDispose } = this;
    this.onDispose = undefined;
    onDispose?.();
  }
}
