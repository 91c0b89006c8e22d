// JavaScript, called from C.
import { ArgumentError } from "@ndkit/primitives";
import { POINTER_SIZE } from "../koffi.ts";
import { Memory, pins } from "../memory/memory.ts";
import { calls, closedError, type Failure, reportFailure } from "./failures.ts";
import { retireSlot, takeSlot } from "./koffi-callbacks.ts";
import type { AnyFunction, Marshal } from "./marshal.ts";
import { dataMarshalOf, stringMarshal } from "./marshals.ts";
import { checkKoffiCanPass, nativePrototype, type Prototype, voidMarshal } from "./prototypes.ts";
import { trampolines } from "./trampolines.ts";

/** What C gets from a callback that has failed. koffi's own answer is whatever the last one returned. */
function zeroOf(type: Marshal): unknown {
  if (type.native() === "bool") return false;
  return type.zero?.() ?? (type.native() === "void *" ? null : 0);
}

function closed(): never {
  throw closedError();
}

/** Code that calls `target`, with one reference. It lives until it is freed, since only C may know of it. */
export function openCallback(
  op: string,
  prototype: Prototype,
  target: AnyFunction,
  isDeleter = false,
): Memory {
  const { args: types, returns } = prototype;
  if (returns === stringMarshal) {
    throw new ArgumentError(
      `${op}: a callback cannot return "string", whose bytes nothing would keep; return "int8*"`,
    );
  }
  const where = `${op}: the callback's result`;
  const relay = (...args: unknown[]) => {
    // The calls that `target` makes have failures of their own.
    const earlier = calls.failure;
    calls.failure = undefined;
    const mark = pins.count;
    let failure: Failure | undefined;
    try {
      // `target` may close or transfer what the calls below it were given.
      pins.pinAll();
      for (let i = 0; i < types.length; i++) args[i] = types[i].fromC(args[i]);
      return returns.toC(target(...args), where);
    } catch (error) {
      failure = { error };
      return zeroOf(returns);
    } finally {
      pins.releaseDownTo(mark);
      calls.failure = earlier;
      if (failure !== undefined) reportFailure(memory, failure);
    }
  };
  const own = trampolines(op);
  if (own === undefined) checkKoffiCanPass(op, prototype);
  const address =
    own?.open(op, prototype, relay, isDeleter) ?? takeSlot(op, relay, nativePrototype(prototype));
  const memory = new Memory("code", address, POINTER_SIZE);
  memory.own(memory, POINTER_SIZE, () => {
    target = closed;
    if (own === undefined) retireSlot(address);
    else own.close(address);
  });
  memory.keep();
  return memory;
}

/**
 * The address of a `void (void *)` by which C gives back the blocks of `allocateLoan`. It is never closed. Another thread
 * does not wait for `target`, and once this one has ended, the block is freed without it.
 */
export function openLoanDeleter(op: string, target: (block: bigint) => void): bigint {
  const prototype = { args: [dataMarshalOf(op, "uint64")], returns: voidMarshal };
  const deleter = openCallback(op, prototype, target as AnyFunction, true);
  deleter.disown();
  return deleter.address;
}
