// What @ndkit/pointer needs beyond koffi: callbacks that outlive their thread, and references to a buffer's bytes.
// It changes without notice. The functions that take an address trust it.
import { type Addon, loadAddon } from "./addon.ts";

/** The offsets in `Frame` of `c/ffi.h`, which holds one call of a trampoline. Each register takes 8 bytes. */
export const FRAME = {
  integers: 0,
  floats: 72,
  stackArguments: 136,
  trampoline: 144,
  resultIntegers: 152,
  resultFloats: 168,
  isAnswered: 200,
};

/** A reserved range has this many trampolines, this far apart. */
export const RANGE = { count: 256, stride: 16 };

/** One thread's end of its trampolines. A reservation is undefined if the system refuses executable memory. */
export interface Mailbox {
  /** The call to be answered. A call that is made meanwhile overwrites it. */
  readonly frame: ArrayBuffer;
  /** The first address of a new range. `resultBytes` is the size of a result that is returned through memory. */
  reserveCallbacks(resultBytes: number): bigint | undefined;
  /**
   * A `void (void *block)` for blocks from {@link Ffi.lend}. Another thread that calls it does not wait, and once
   * this thread has ended, it frees the block itself.
   */
  reserveDeleter(): bigint | undefined;
  /** The `void (void)` through which calls on this thread reach JavaScript. While it is 0, they give zeros. */
  setEntrance(address: bigint): void;
  /** The same for calls from any other stack than that between `low` and `high`. */
  setOtherEntrance(address: bigint, low: bigint, high: bigint): void;
  /** Gives zeros to the other threads that are waiting, and to all that call later. */
  close(isMainThread: boolean): void;
}

/** A reference to the bytes of a buffer. It ends when it is released or collected, or with its thread. */
export interface Hold {
  readonly brand?: "Hold";
}

/** What `c/callbacks.c` and `c/v8.c` export. */
export interface Ffi {
  /** `answer` is run on the event loop for each call from another thread. */
  openMailbox(answer: () => void): Mailbox | undefined;
  /** A function that clears errno, and then is the one at `target`. */
  clearingErrno(target: bigint): bigint | undefined;
  collectGarbage(): void;
  /** Has glibc's malloc give its free pages back to the system. */
  trimHeap(): void;
  /** Checks that the runtime's buffers can be held. Until it has passed, none is. */
  enableHolds(): void;
  hold(bytes: Uint8Array): Hold | undefined;
  /** Whether an ArrayBuffer, on any thread, or another hold still has these bytes. */
  isShared(hold: Hold): boolean;
  release(hold: Hold): void;
  /** For Node 20, which has no `transfer`. Later Nodes abort if the buffer is marked as untransferable. */
  detach(buffer: ArrayBuffer): void;
  /** A zeroed block on C's heap, which holds the buffer of `kept`. Both outlive this thread. */
  lend(bytes: number, kept: Uint8Array): bigint | undefined;
  freeLoan(block: bigint): void;
}

/** The addon's part in pointers. */
export type PointerAddon = Ffi & Pick<Addon, "watch" | "watched">;

/**
 * An instance of its own, or undefined on a platform that has no trampolines, or a runtime that only imitates Node.
 *
 * @throws as {@link loadAddon} does.
 */
export function loadPointerAddon(): PointerAddon | undefined {
  if (process.versions.bun || process.versions.deno) return undefined;
  const { ffi, watch, watched } = loadAddon() as Addon & { ffi?: Ffi };
  ffi?.enableHolds();
  return ffi && Object.assign(ffi, { watch, watched });
}
