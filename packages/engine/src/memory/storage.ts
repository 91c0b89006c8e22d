import {
  DTypeError,
  LimitError,
  type NumericDType,
  type TypedArray,
  type TypedArrayOf,
} from "@ndkit/primitives";
import { DisposedError, disposedError, notOnHost } from "../errors.ts";
import { NEVER_USED, newBuffer } from "./blocks.ts";
import { DeviceAllocation, type DeviceMemory } from "./device-memory.ts";
import { checkHeap } from "./heap.ts";
import { abandon, allocateBlock, allocateUnwatched, free, type Owner } from "./pool.ts";
import { cutFromSlab, MAX_PIECE_BYTES, type Slab } from "./slabs.ts";
import { register, registerWords, typedOver } from "./typed-arrays.ts";

/** V8 keeps a longer list that is made all at once as a hash table, which can exhaust the heap. */
export const MAX_LIST_LENGTH = 2 ** 25;

/** This many bytes are kept in the storage object itself, and travel with each job as an immediate. */
export const MAX_IMMEDIATE_BYTES = 8;

/** The queue's interest in a storage: its items have yet to be computed, or calls that read them have yet to run. */
export interface Pending {
  beforeRead(): void;
  /** These two end it. */
  beforeWrite(): void;
  beforeRelease(): void;
}

/** Asynchronous work's interest in a storage: tasks have yet to read or write its bytes, through a twin. */
export interface StorageFence {
  /** Once there is none, the bytes are the fence's to free. */
  storage: Storage | undefined;
  /** These two run the tasks that must come first. */
  beforeRead(): void;
  beforeWrite(): void;
}

/** What a storage knows of a `Device`. One without memory of its own serves the host's. */
export interface Place {
  readonly name: string;
  readonly memory?: DeviceMemory;
}

/** A hold on memory that is not the pool's and that no user sees, such as a part of a mapped file. */
export interface Lease {
  /** What has become of the bytes, once they are gone. */
  readonly loss: string | undefined;
  release(): void;
}

let beforeSharedWrite: ((storage: Storage) => void) | undefined;

/** Sets what is called before each write to a SharedArrayBuffer. */
export function guardSharedWrites(guard: typeof beforeSharedWrite): void {
  beforeSharedWrite = guard;
}

/** What few storages have. Keeping it apart keeps the others small, and a single test tells that there is none. */
class Extras {
  texts: string[] | undefined;
  /** Just the bytes, once a user can see them. It shrinks if they are taken away. */
  exposed: TypedArray | undefined;
  /** The addon cannot open a SharedArrayBuffer, except through a view. */
  sharedHandle: DataView | undefined;
  onDispose: (() => void) | undefined;
  fence: StorageFence | undefined;
  lease: Lease | undefined;
  deviceAllocation: DeviceAllocation | undefined;
  isSharedWithC = false;
  isProtected = false;
  wasCopiedOnWrite = false;
}

/** The extras of every storage that has been disposed. */
const DISPOSED = new Extras();

/** The bytes, or the texts, that an array and all its views share. */
export class Storage {
  readonly byteLength: number;
  /** The `Device` whose memory this is. Without one it is the host's, which the addon and WebAssembly both serve. */
  device: Place | undefined;
  /** Whether it was made as zeros, or to be filled. */
  wasBlank = false;
  /** How many times it has been written to by ndkit. Writes through exposed memory cannot be counted. */
  version = 0;
  /** Whether an `NDArray` owns it yet. Any later one is a view. */
  isClaimed = false;
  /** Where the bytes lie, after `prepareToRead`. An immediate has no buffer, and holds them as two words. */
  buffer: ArrayBufferLike | undefined;
  byteOffset = 0;
  low = 0;
  high = 0;
  pending: Pending | undefined;
  /** Keeps the block from being reused. A slab's is shared by all its pieces. */
  #owner: Owner | undefined;
  #extras: Extras | undefined;
  /** The typed array that was asked for last. */
  #elements: (TypedArray & { dtype: NumericDType; owner: Owner | undefined }) | undefined;

  protected constructor(byteLength: number) {
    this.byteLength = byteLength;
  }

  /** The bytes may be those of a dead array, so all of them must be written before any is read. */
  static allocate(bytes: number): Storage {
    return new Storage(bytes).reserve();
  }

  /** For a caller that will dispose of it. */
  static allocateTemporary(bytes: number, place?: Place): Storage {
    if (place?.memory !== undefined) return Storage.withoutMemory(bytes, place).#allocateOnDevice(true);
    if (bytes <= MAX_PIECE_BYTES) return Storage.allocate(bytes);
    const storage = new Storage(bytes);
    storage.#useBlock(allocateUnwatched(bytes));
    return storage;
  }

  /** It gets memory from {@link reserve}. */
  static withoutMemory(bytes: number, place?: Place): Storage {
    const storage = new Storage(bytes);
    if (place?.memory !== undefined) storage.device = place;
    return storage;
  }

  /** Room for the items of a `string` or `bytes` array, all empty. */
  static allocateTexts(count: number): Storage {
    if (count > MAX_LIST_LENGTH) {
      throw new LimitError(
        `an array of text may have ${MAX_LIST_LENGTH} items, but this would have ${count}`,
      );
    }
    checkHeap("allocate", 8 * count);
    const storage = new Storage(0);
    storage.#rare.texts = new Array(count).fill("");
    return storage;
  }

  /** An immediate of the first bytes in {@link register}. */
  static fromRegister(bytes: number): Storage {
    const storage = new Storage(bytes);
    storage.low = registerWords[0];
    storage.high = registerWords[1];
    return storage;
  }

  /** Shares memory that is the caller's. */
  static wrap(memory: TypedArray): Storage {
    const storage = new Storage(memory.byteLength);
    storage.#useExposed(memory);
    return storage;
  }

  /** Memory that lasts as long as the thread, and that no user sees. */
  static reserved(buffer: ArrayBuffer, byteOffset: number, bytes: number): Storage {
    const storage = new Storage(bytes);
    storage.#use(buffer, byteOffset, undefined);
    return storage;
  }

  static leased(buffer: ArrayBuffer, byteOffset: number, bytes: number, lease: Lease): Storage {
    const storage = Storage.reserved(buffer, byteOffset, bytes);
    storage.#rare.lease = lease;
    return storage;
  }

  get #rare(): Extras {
    if (this.#extras === DISPOSED) throw disposedError();
    this.#extras ??= new Extras();
    return this.#extras;
  }

  get #ownsBlock(): boolean {
    return this.#owner !== undefined && this.byteLength > MAX_PIECE_BYTES;
  }

  #use(buffer: ArrayBufferLike | undefined, byteOffset: number, owner: Owner | undefined): void {
    this.buffer = buffer;
    this.byteOffset = byteOffset;
    this.#owner = owner;
    this.#elements = undefined;
    if (this.#extras !== undefined) this.#extras.lease = this.#extras.deviceAllocation = undefined;
  }

  #useBlock(owner: Owner): void {
    const { buffer, offset } = owner.allocation.block;
    this.#use(buffer, offset, owner);
  }

  #useExposed(memory: TypedArray): void {
    const { buffer, byteOffset } = memory;
    this.#use(buffer, byteOffset, undefined);
    this.#rare.exposed = memory;
    if (!(buffer instanceof ArrayBuffer)) this.#rare.sharedHandle = new DataView(buffer);
  }

  #usePiece(): Slab {
    const slab = cutFromSlab(Math.max(this.byteLength, MAX_IMMEDIATE_BYTES));
    this.#use(slab.buffer, slab.byteOffset, slab.owner);
    return slab;
  }

  #reserve(): void {
    if (this.byteLength > MAX_PIECE_BYTES) this.#useBlock(allocateBlock(this.byteLength));
    else this.#usePiece();
  }

  /** Its memory on another device, after `prepareToRead`. */
  get deviceAllocation(): DeviceAllocation | undefined {
    return this.#extras?.deviceAllocation;
  }

  get #memory(): DeviceMemory {
    return this.device?.memory as DeviceMemory;
  }

  get #handle(): object {
    return (this.deviceAllocation as DeviceAllocation).handle;
  }

  #allocateOnDevice(isTemporary: boolean): this {
    this.#rare.deviceAllocation ??= new DeviceAllocation(this.#memory, this.byteLength, isTemporary);
    return this;
  }

  /** Gives it memory, as {@link allocate} does, unless it has some. */
  reserve(): this {
    if (this.device !== undefined) return this.#allocateOnDevice(false);
    if (this.buffer === undefined && this.byteLength > MAX_IMMEDIATE_BYTES) this.#reserve();
    return this;
  }

  /** Gives it its first memory, as zeros. Pages that are fresh from the system are left untouched. */
  reserveZeros(): this {
    const bytes = this.byteLength;
    if (this.device !== undefined) {
      this.#memory.clear(this.#allocateOnDevice(false).#handle, bytes);
    } else if (bytes > MAX_PIECE_BYTES) {
      const owner = allocateBlock(bytes);
      const { buffer, offset, freedIn } = owner.allocation.block;
      // Every block ends on a whole word.
      if (freedIn !== NEVER_USED) new Int32Array(buffer, offset, Math.ceil(bytes / 4)).fill(0);
      this.#useBlock(owner);
    } else if (bytes > MAX_IMMEDIATE_BYTES) {
      this.#usePiece().clear(bytes);
    }
    return this;
  }

  /** Whether its bytes are {@link low} and {@link high}, after `prepareToRead`. */
  get isImmediate(): boolean {
    return this.buffer === undefined && this.device === undefined;
  }

  get isDisposed(): boolean {
    return this.#extras === DISPOSED || this.loss !== undefined;
  }

  /** Why it counts as disposed, if its bytes were leased and are gone. */
  get loss(): string | undefined {
    return this.#extras?.lease?.loss;
  }

  /** What it keeps alive. Each text is at least a pointer. */
  get heldBytes(): number {
    return this.byteLength + 8 * (this.#extras?.texts?.length ?? 0);
  }

  get wasCopiedOnWrite(): boolean {
    return this.#extras?.wasCopiedOnWrite === true;
  }

  /** Whether code outside ndkit can see these bytes, and so may have wrapped them a second time. */
  get isExposed(): boolean {
    return this.#extras?.exposed !== undefined;
  }

  /** Whether C may have the address of these bytes, so that they must not be given to another thread. */
  get isSharedWithC(): boolean {
    return this.#extras?.isSharedWithC === true;
  }

  set isSharedWithC(isShared: boolean) {
    this.#rare.isSharedWithC = isShared;
  }

  /** Whether a write would be a fault, so that no typed array over these bytes may reach a user. */
  get isProtected(): boolean {
    return this.#extras?.isProtected === true;
  }

  set isProtected(isProtected: boolean) {
    this.#rare.isProtected = isProtected;
  }

  /** Lets go of bytes that are a pointer's. */
  set onDispose(release: () => void) {
    this.#rare.onDispose = release;
  }

  get fence(): StorageFence | undefined {
    return this.#extras?.fence;
  }

  set fence(fence: StorageFence | undefined) {
    this.#rare.fence = fence;
  }

  /** Whatever reads the bytes calls this first. It throws if they are gone. */
  prepareToRead(): void {
    this.pending?.beforeRead();
    if (this.#extras === undefined) return;
    this.#extras.fence?.beforeRead();
    this.#checkStillThere();
  }

  #checkStillThere(): void {
    if (this.loss !== undefined) throw disposedError(this.loss);
    const { exposed } = this.#rare;
    if (exposed !== undefined && exposed.byteLength < this.byteLength) {
      throw new DisposedError("the array's buffer has been freed, transferred or shrunk");
    }
  }

  /** Whatever writes to the bytes calls this first. */
  prepareToWrite(): void {
    this.pending?.beforeWrite();
    if (this.#extras !== undefined) {
      this.#extras.fence?.beforeWrite();
      if (this.#extras.sharedHandle !== undefined) beforeSharedWrite?.(this);
      this.#checkStillThere();
    }
    this.version++;
  }

  /** What the addon receives. It opens a buffer more quickly than a view of one. */
  get handle(): ArrayBufferLike | DataView {
    return this.#extras?.sharedHandle ?? (this.buffer as ArrayBufferLike);
  }

  /** The items of a `string` or `bytes` array, each as a JavaScript string. */
  get texts(): string[] {
    this.prepareToRead();
    const texts = this.#extras?.texts;
    if (texts !== undefined) return texts;
    throw new DTypeError("expected an array of text, received numbers");
  }

  /**
   * Just these bytes, as the typed array of `dtype`. It keeps them from being reused, but its subarrays and its buffer
   * do not, and hold other arrays' bytes too. So it must never reach a user. Ask again after calling user code.
   */
  read<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
    this.prepareToRead();
    if (this.#elements?.dtype === dtype) return this.#elements as TypedArray as TypedArrayOf<D>;
    if (this.buffer === undefined) this.#leaveImmediate();
    const elements = typedOver(
      dtype as NumericDType,
      this.buffer as ArrayBufferLike,
      this.byteOffset,
      this.byteLength,
    );
    const pinning = elements as TypedArray & { dtype: NumericDType; owner: Owner | undefined };
    pinning.dtype = dtype;
    pinning.owner = this.#owner;
    this.#elements = pinning;
    return elements as TypedArrayOf<D>;
  }

  /** As {@link read}, for a loop that writes. */
  write<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
    this.prepareToWrite();
    return this.read(dtype);
  }

  /** As {@link read}, but valid only until the engine is next used, which spares an immediate from getting memory. */
  peek<D extends NumericDType>(dtype: D): TypedArrayOf<D> {
    this.prepareToRead();
    if (!this.isImmediate) return this.read(dtype);
    registerWords[0] = this.low;
    registerWords[1] = this.high;
    return register(dtype);
  }

  #leaveImmediate(): void {
    if (this.device !== undefined) throw notOnHost("read", this.device.name);
    this.#reserve();
    const words = new Int32Array(this.buffer as ArrayBufferLike, this.byteOffset, 2);
    words[0] = this.low;
    words[1] = this.high;
  }

  /** Another storage with the same few bytes. This one has no buffer. */
  copyOfImmediate(): Storage {
    const copy = new Storage(this.byteLength);
    copy.low = this.low;
    copy.high = this.high;
    return copy;
  }

  /** Takes all the bytes of another storage of its length. Both have memory. */
  copyFrom(source: Storage): void {
    const carrier = this.#carrier === "int32" ? source.#carrier : "uint8";
    if (this.device === undefined) this.read(carrier).set(source.read(carrier));
    else this.#memory.copy(source.#handle, this.#handle, this.byteLength);
  }

  /** Whether zeros would do for its items, so that they need not be copied. */
  get isStillBlank(): boolean {
    return this.wasBlank && this.version === 0 && this.#extras === undefined;
  }

  /** Gives it its first memory on its device, with the bytes that a host storage has from `byteOffset` on. */
  upload(source: Storage, byteOffset: number): this {
    if (source.isStillBlank) return this.reserveZeros();
    // This may collect, and so comes before there is a subarray.
    const handle = this.#allocateOnDevice(false).#handle;
    this.#memory.write(handle, source.peek("uint8").subarray(byteOffset, byteOffset + this.byteLength));
    return this;
  }

  /** A storage on another device, with the bytes of this host one. */
  copyTo(place: Place): Storage {
    return Storage.withoutMemory(this.byteLength, place).upload(this, 0);
  }

  /** Takes its bytes from the host to another device. Calls that have read it keep the old ones. */
  moveTo(place: Place): void {
    const moved = this.copyTo(place);
    this.discard();
    this.adopt(moved);
  }

  /** A storage that keeps the present bytes, which are about to be written to. */
  copyOnWrite(): Storage {
    this.prepareToRead();
    if (this.isImmediate) return this.copyOfImmediate();
    const copy = Storage.withoutMemory(this.byteLength, this.device).reserve();
    copy.copyFrom(this);
    this.#rare.wasCopiedOnWrite ||= this.byteLength > MAX_PIECE_BYTES && this.device === undefined;
    return copy;
  }

  /** Another storage over the same bytes, with nothing pending. Only one of the two may free them. */
  twin(): Storage {
    const twin = new Storage(this.byteLength);
    twin.adopt(this);
    return twin;
  }

  /** Takes the bytes of its twin. */
  adopt(twin: Storage): void {
    this.#use(twin.buffer, twin.byteOffset, twin.#owner);
    this.device = twin.device;
    if (twin.deviceAllocation !== undefined) this.#rare.deviceAllocation = twin.deviceAllocation;
    this.low = twin.low;
    this.high = twin.high;
    if (twin.#extras?.lease !== undefined) this.#rare.lease = twin.#extras.lease;
  }

  /** A storage that takes this one's memory, if it has any. */
  handOver(): Storage {
    const heir = this.twin();
    this.#moveFenceTo(heir);
    this.#use(undefined, 0, undefined);
    return heir;
  }

  /** Gives false if it has none. */
  #moveFenceTo(heir: Storage | undefined): boolean {
    const { fence } = this;
    if (fence === undefined) return false;
    this.fence = undefined;
    fence.storage = heir;
    if (heir !== undefined) heir.fence = fence;
    return true;
  }

  /** Gives up its memory, since the queue is going to compute all its items anew. */
  discard(): void {
    this.#release();
    this.version++;
  }

  /** The dtype in which to copy the bytes. Node 20 limits the length of a typed array, and a file's may lie anywhere. */
  get #carrier(): "int32" | "uint8" {
    return this.byteLength % 4 === 0 && this.byteOffset % 4 === 0 ? "int32" : "uint8";
  }

  /** The bytes, in a buffer that is never reused, so that a user may see them. The first call moves them there. */
  expose(): TypedArray {
    this.prepareToRead();
    if (!this.isExposed) {
      const carrier = this.#carrier;
      const bytes = typedOver(carrier, newBuffer(this.byteLength), 0, this.byteLength);
      bytes.set(this.read(carrier));
      this.#release();
      this.#useExposed(bytes);
    }
    return this.#rare.exposed as TypedArray;
  }

  /** Ends the storage and gives its buffer away, unless other arrays or threads have bytes in that buffer. */
  surrender(dtype: NumericDType): TypedArray | undefined {
    this.prepareToWrite();
    const { buffer, byteOffset, byteLength } = this;
    if (!(buffer instanceof ArrayBuffer) || this.isSharedWithC) return undefined;
    // A buffer that C has used in a call refuses to be transferred, through a method of its own.
    if (Object.hasOwn(buffer, "transfer")) return undefined;
    if (this.#ownsBlock) abandon((this.#owner as Owner).allocation);
    else if (!this.isExposed || buffer.byteLength !== byteLength) return undefined;
    this.#owner = undefined;
    // The rest of a block still holds what earlier arrays left there.
    new Uint8Array(buffer, 0, byteOffset).fill(0);
    new Uint8Array(buffer, byteOffset + byteLength).fill(0);
    this.dispose();
    return typedOver(dtype, buffer, byteOffset, byteLength);
  }

  #release(): void {
    this.pending?.beforeRelease();
    if (!this.#moveFenceTo(undefined)) {
      if (this.#ownsBlock) free((this.#owner as Owner).allocation);
      this.#extras?.lease?.release();
    }
    this.deviceAllocation?.free();
    this.#use(undefined, 0, undefined);
  }

  dispose(): void {
    if (this.#extras === DISPOSED) return;
    const onDispose = this.#extras?.onDispose;
    this.#release();
    this.#extras = DISPOSED;
    onDispose?.();
  }
}
