// JavaScript, called from C.
import { ArgumentError } from "@ndkit/primitives";
import { FreedError } from "../errors.ts";
import { POINTER_SIZE } from "../koffi.ts";
import { Memory } from "../memory/memory.ts";
import { pins } from "../memory/pins.ts";
import { calls, type Failure, reportFailure } from "./failures.ts";
import { type Marshal, stringMarshal } from "./marshals.ts";
import { nativePrototype, type Prototype } from "./prototypes.ts";
import { retireSlot, takeSlot } from "./slots.ts";

export type AnyFunction = (...args: unknown[]) => unknown;

/** What C gets from a callback that has failed. koffi's own answer is whatever the last one returned. */
function zeroOf(type: Marshal): unknown {
  if (type.native() === "bool") return false;
  return type.zero?.() ?? (type.native() === "void *" ? null : 0);
}

function closed(): never {
  throw new FreedError("C called a callback that has been closed");
}

/** Code that calls `target`, with one reference. It lives until it is freed, since only C may know of it. */
export function openCallback(op: string, prototype: Prototype, target: AnyFunction): Memory {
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
  const memory = new Memory("code", takeSlot(op, relay, nativePrototype(prototype)), POINTER_SIZE);
  const action = () => {
    target = closed;
    retireSlot(memory.address);
  };
  memory.own(memory, { bytes: POINTER_SIZE, action });
  memory.keep();
  return memory;
}
