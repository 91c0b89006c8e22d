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

/** The bytes, or the texts, that an array and all its views share. */
export class Storage {
  readonly byteLength: number;
  /** Where the bytes begin within `memory`. Both change when the storage is exposed. */
  byteOffset: number;
  /** Whether code outside ndkit can see these bytes, and so may have wrapped them a second time. */
  isExposed = false;
  /** Whether an `NDArray` owns it yet. Any later one is a view. */
  isClaimed = false;
  /** Whether C may have the address of these bytes, so that they must not be given to another thread. */
  isSharedWithC = false;
  /** Lets go of bytes that are a pointer's. */
  onDispose: (() => void) | undefined;
  #memory: TypedArray | undefined;
  #loan: Loan | undefined;
  #texts: string[] | undefined;
  #elements: Partial<Record<NumericDType, TypedArray>> | undefined;

  private constructor(memory: TypedArray, byteOffset: number, byteLength: number, loan?: Loan) {
    this.#memory = memory;
    this.byteOffset = byteOffset;
    this.byteLength = byteLength;
    this.#loan = loan;
  }

  /** The bytes may be those of a dead array, so all of them must be written before any is read. */
  static allocate(bytes: number): Storage {
    if (bytes <= MAX_SLAB_ITEM_BYTES) {
      const { memory, byteOffset } = cutFromSlab(bytes);
      return new Storage(memory, byteOffset, bytes);
    }
    const { memory, loan } = borrow(bytes);
    return new Storage(memory, 0, bytes, loan);
  }

  /** Room for the items of a `string` or `bytes` array, all empty. */
  static allocateTexts(count: number): Storage {
    if (count > MAX_LIST_LENGTH) {
      throw new LimitError(
        `an array of text may have ${MAX_LIST_LENGTH} items, but this would have ${count}`,
      );
    }
    const storage = new Storage(new Uint8Array(), 0, 0);
    storage.#texts = new Array(count).fill("");
    return storage;
  }

  /** Shares memory that is the caller's. */
  static wrap(memory: TypedArray): Storage {
    const storage = new Storage(memory, 0, memory.byteLength);
    storage.isExposed = true;
    return storage;
  }

  get isDisposed(): boolean {
    return this.#memory === undefined;
  }

  /** The items of a `string` or `bytes` array, as values/texts.ts stores them. */
  get texts(): string[] {
    if (this.#texts !== undefined) return this.#texts;
    throw this.isDisposed ? disposedError() : new DTypeError("expected an array of text, received numbers");
  }

  /** What kernels receive. It may hold other arrays' bytes too, so it must never reach a user. */
  get memory(): TypedArray {
    const memory = this.#memory;
    if (memory === undefined) throw disposedError();
    if (this.isExposed && memory.byteLength < this.byteLength) {
      throw new DisposedError("the array's buffer has been freed, transferred or shrunk");
    }
    return memory;
  }

  /**
   * Just these bytes, as the typed array of `dtype`, for loops written in TypeScript. It keeps the bytes
   * from being recycled, but its subarrays and its buffer do not. Read it again after calling user code.
   */
  elements<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
    const { memory } = this;
    this.#elements ??= {};
    let elements = this.#elements[dtype];
    if (elements === undefined) {
      elements = typedOver(dtype, memory.buffer, memory.byteOffset + this.byteOffset, this.byteLength);
      // The pool watches only `memory`.
      (elements as { pinned?: TypedArray }).pinned = memory;
      this.#elements[dtype] = elements;
    }
    return elements as TypedArrayOf<D>;
  }

  /** Moves the bytes to a buffer of their exact size that is never recycled, so that a user may see it. */
  expose(): void {
    if (this.isExposed) return;
    const carrier = this.byteLength % 4 === 0 ? "int32" : "uint8";
    const bytes = typedOver(carrier, newBuffer(this.byteLength), 0, this.byteLength);
    bytes.set(this.elements(carrier));
    this.dispose();
    this.#memory = bytes;
    this.byteOffset = 0;
    this.isExposed = true;
  }

  /** Ends the storage and gives its buffer away, unless other arrays or threads have bytes in that buffer. */
  surrender(dtype: NumericDType): TypedArray | undefined {
    const { buffer, byteOffset } = this.memory;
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
    if (this.#loan !== undefined) repay(this.#loan);
    this.#memory = undefined;
    this.#loan = undefined;
    this.#elements = undefined;
    this.#texts = undefined;
    const { onDispose } = this;
    this.onDispose = undefined;
    onDispose?.();
  }
}
