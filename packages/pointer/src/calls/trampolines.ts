// The addon's callbacks. An address is never used twice, and gives C zeros once it is closed or its thread has ended.
import type { Mailbox } from "@ndkit/native/ffi";
import { LimitError } from "@ndkit/primitives";
import { type Addon, addon } from "../addon.ts";
import { koffi, programsKoffi, STACK_BYTES } from "../koffi.ts";
import { addressAsNumber } from "../memory/addresses.ts";
import { closedError, reportFailure } from "./failures.ts";
import { type FrameCodec, frameCodec } from "./frames.ts";
import { takeSlot } from "./koffi-callbacks.ts";
import type { AnyFunction } from "./marshal.ts";
import { formatPrototype, nativePrototype, type Prototype, voidMarshal } from "./prototypes.ts";

const ACTION: Prototype = { args: [], returns: voidMarshal };

function reserved(op: string, first: bigint | undefined): bigint {
  if (first !== undefined) return first;
  throw new LimitError(`${op}: a callback needs executable memory, but the system refused it`);
}

class Trampolines {
  readonly #addon: Addon;
  readonly #mailbox: Mailbox;
  readonly #frame: DataView;
  readonly #open = new Map<number, { codec: FrameCodec; relay: AnyFunction }>();
  readonly #codecs = new Map<string, FrameCodec>();
  /** The unused addresses, by the size of a result in memory, which a closed callback still has to clear. */
  readonly #unused = new Map<number, bigint[]>();

  constructor(op: string, native: Addon) {
    const answer = () => this.#answer();
    const entranceOf = (library: ReturnType<typeof koffi>) =>
      takeSlot(op, answer, library.proto("void", []) as never, {
        library,
        onEnd: () => mailbox?.setEntrance(0n),
      });
    const entrance = entranceOf(koffi());
    const mailbox = native.openMailbox(answer);
    if (mailbox === undefined) throw new LimitError(`${op}: there is no memory left for a callback`);
    mailbox.setEntrance(entrance);
    // Node waits for its thread pool as it exits, where a call may be waiting for the event loop.
    const { isMainThread } = process.getBuiltinModule("node:worker_threads");
    process.prependListener("exit", () => mailbox.close(isMainThread));
    this.#addon = native;
    this.#mailbox = mailbox;
    this.#frame = new DataView(mailbox.frame);
    if (programsKoffi === undefined) return;
    // Each instance of koffi has a stack of its own, from which only its own callbacks lead back to JavaScript.
    const top = this.#topOfStack(op);
    mailbox.setOtherEntrance(entranceOf(programsKoffi), top - BigInt(STACK_BYTES), top);
  }

  /** The top of our koffi's stack. It is found by calling a callback directly, which notes where its arguments would lie. */
  #topOfStack(op: string): bigint {
    let top = 0n;
    const note = () => (top = this.#frame.getBigUint64(this.#addon.FRAME.stackArguments, true));
    const address = this.open(op, ACTION, note, false);
    koffi().call(address, nativePrototype(ACTION));
    this.close(address);
    return top;
  }

  /** The address of code that calls `relay`. The deleter of loans has a kind of its own. */
  open(op: string, prototype: Prototype, relay: AnyFunction, isDeleter: boolean): bigint {
    const key = formatPrototype(prototype);
    const codec = this.#codecs.get(key) ?? frameCodec(this.#frame, this.#addon.FRAME, prototype);
    this.#codecs.set(key, codec);
    const address = isDeleter
      ? reserved(op, this.#mailbox.reserveDeleter())
      : this.#nextAddress(op, codec.resultBytes);
    this.#open.set(addressAsNumber(address), { codec, relay });
    return address;
  }

  close(address: bigint): void {
    this.#open.delete(addressAsNumber(address));
  }

  #nextAddress(op: string, resultBytes: number): bigint {
    const next = this.#unused.get(resultBytes)?.pop();
    if (next !== undefined) return next;
    const first = reserved(op, this.#mailbox.reserveCallbacks(resultBytes));
    const { count, stride } = this.#addon.RANGE;
    const rest = Array.from({ length: count - 1 }, (_, i) => first + BigInt((i + 1) * stride));
    this.#unused.set(resultBytes, rest);
    return first;
  }

  #answer(): void {
    const at = this.#addon.FRAME.trampoline;
    const callback = this.#open.get(
      this.#frame.getUint32(at + 4, true) * 2 ** 32 + this.#frame.getUint32(at, true),
    );
    if (callback === undefined) reportFailure(undefined, { error: closedError() });
    else callback.codec.answer(callback.relay);
  }
}

let ofThread: Trampolines | undefined;

/** This thread's trampolines, or undefined without the addon. */
export function trampolines(op: string): Trampolines | undefined {
  const native = addon();
  ofThread ??= native && new Trampolines(op, native);
  return ofThread;
}

const clearing = new Map<bigint, bigint>();

/** The function at `target`, preceded by `errno = 0` on whichever thread calls it. It takes the addon. */
export function clearingErrno(target: bigint): bigint {
  const address = clearing.get(target) ?? addon()?.clearingErrno(target) ?? target;
  clearing.set(target, address);
  return address;
}
