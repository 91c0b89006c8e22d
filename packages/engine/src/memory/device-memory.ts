// Memory that lies on another device. The engine knows it only as a handle, and gives that back when its array goes.
//
// The pool's watcher finds dead arrays where there is one. Otherwise finalizers do, which run only between tasks and
// after a major collection.
import { type Foreign, forgetForeign, makeRoomForForeign, watchForeign } from "./pool.ts";
import { SMALL_BYTES } from "./watcher.ts";

/** What a device with memory of its own does with it. Each call takes effect after the jobs that came before it. */
export interface DeviceMemory<Handle extends object = object> {
  /** @throws {@link LimitError} for more than it can ever hold in one piece. */
  checkSize(bytes: number): void;
  /**
   * At least `bytes`, uninitialised. It calls `makeRoom`, which may free other handles, before it grows.
   *
   * @throws as `checkSize` does.
   */
  allocate(bytes: number, makeRoom: () => void): Handle;
  free(handle: Handle): void;
  clear(handle: Handle, bytes: number): void;
  copy(source: Handle, target: Handle, bytes: number): void;
  /** It has done with `bytes` when it returns. */
  write(handle: Handle, bytes: Uint8Array): void;
  /**
   * Lends the bytes to `take`. It rejects if any work has failed since the last read, or if these bytes follow from work
   * that has.
   */
  read<T>(handle: Handle, byteOffset: number, length: number, take: (bytes: Uint8Array) => T): Promise<T>;
  /** Notes that these bytes are right only if the latest checks pass. */
  doubt(handle: Handle): void;
}

const BALLAST_BYTES = 2 ** 20;
/** V8 looks for garbage after each so many, and a browser limits the total. */
const MAX_BALLAST_BYTES = 2 ** 26;

let finalizers: FinalizationRegistry<DeviceBlock> | undefined;
/** The bytes that finalizers look after, and that no ballast stands for yet. */
let unweighed = 0;

/** The memory behind a `DeviceAllocation`. It does not hold that, and so can be freed once that has been collected. */
class DeviceBlock implements Foreign {
  readonly memory: DeviceMemory;
  readonly handle: object;
  readonly bytes: number;
  /** The watcher would lose count of a smaller one, and each is an object of the driver's, whatever its size. */
  readonly block: { readonly capacity: number };
  slot: number | undefined;
  collectionsSurvived = 0;
  #hasFinalizer = false;

  constructor(memory: DeviceMemory, bytes: number) {
    const capacity = Math.max(bytes, SMALL_BYTES);
    this.memory = memory;
    this.handle = memory.allocate(bytes, () => makeRoomForForeign(capacity));
    this.bytes = capacity;
    this.block = { capacity };
  }

  end(): void {
    forgetForeign(this);
    if (this.#hasFinalizer) finalizers?.unregister(this);
    this.memory.free(this.handle);
  }

  leaveTo(owner: object): void {
    finalizers ??= new FinalizationRegistry((block) => block.end());
    finalizers.register(owner, this, this);
    this.#hasFinalizer = true;
    unweighed += this.bytes;
    if (unweighed < BALLAST_BYTES) return;
    (owner as DeviceAllocation).ballast = new ArrayBuffer(Math.min(unweighed, MAX_BALLAST_BYTES));
    unweighed = 0;
  }
}

/** The memory is not reused for as long as this is reachable. */
export class DeviceAllocation {
  readonly handle: object;
  /** V8 cannot see a device's memory, and so would see no need to collect. It counts this, whose pages stay untouched. */
  ballast: ArrayBuffer | undefined;
  readonly #block: DeviceBlock;

  /** @param isTemporary Whether the caller will free it, so that nothing has to watch it. */
  constructor(memory: DeviceMemory, bytes: number, isTemporary: boolean) {
    this.#block = new DeviceBlock(memory, bytes);
    this.handle = this.#block.handle;
    if (!isTemporary) watchForeign(this.#block, this);
  }

  free(): void {
    this.#block.end();
  }
}
