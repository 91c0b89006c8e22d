// C, called from JavaScript.
import { ArgumentError } from "@ndkit/primitives";
import { Semaphore } from "@ndkit/primitives/internal";
import { koffi } from "../koffi.ts";
import { type Memory, type Pins, pins } from "../memory/memory.ts";
import { type AsyncCall, calls } from "./failures.ts";
import type { AnyFunction, Marshal } from "./marshal.ts";
import { checkKoffiCanPass, type Prototype } from "./prototypes.ts";
import { stringsOf } from "./strings.ts";

/** A function as koffi binds it. */
interface NativeFunction extends AnyFunction {
  async(...args: unknown[]): void;
}

export interface Callee extends Prototype {
  readonly name: string;
  readonly native: NativeFunction;
  /** Whether a result comes as `{ value, errno }`. Read any later, errno may be Node's own. */
  readonly reportsErrno?: boolean;
  /** The function's own memory, if that can be freed. */
  readonly code?: Memory;
}

/** Each asynchronous call has a stack of its own from the moment it starts, and koffi refuses more than 256. */
const asyncCalls = new Semaphore(128);

const argumentNames = ({ name, args }: Callee) => args.map((_, i) => `${name}: argument ${i + 1}`);

function wrongCount({ name, args }: Callee, received: number): ArgumentError {
  const expected = `${args.length} argument${args.length === 1 ? "" : "s"}`;
  return new ArgumentError(`${name}: expected ${expected}, received ${received}`);
}

function withErrno({ native, returns }: Callee): Pick<Callee, "native" | "returns"> {
  const { errno } = koffi();
  const clearAndCall = (...args: unknown[]) => {
    // Some functions, such as strtol, report failure in no other way, and leave errno alone on success.
    errno(0);
    return { value: native(...args), errno: errno() };
  };
  const fromC = (result: unknown, given?: Pins) => {
    const { value, errno } = result as { value: unknown; errno: number };
    return { value: returns.fromC(value, given), errno };
  };
  return { native: clearAndCall as NativeFunction, returns: { ...returns, fromC } };
}

/**
 * Converts the arguments and calls, as in `(a0, a1) => native(toC0(a0, names[0]), toC1(a1, names[1]))`. Each function
 * gets code of its own, in which V8 can inline its converters and call koffi directly. Shared code can do neither.
 */
function converting(native: AnyFunction, converters: Marshal["toC"][], names: string[]): AnyFunction {
  const list = (write: (i: number) => string) => converters.map((_, i) => write(i));
  const source = `return (${list((i) => `a${i}`)}) => native(${list((i) => `toC${i}(a${i}, names[${i}])`)});`;
  const { compileFunction } = process.getBuiltinModule("node:vm");
  const make = compileFunction(source, ["native", "names", ...list((i) => `toC${i}`)]);
  return make(native, names, ...converters);
}

export function bindSync(callee: Callee): AnyFunction {
  checkKoffiCanPass(callee.name, callee);
  const { native, returns } = callee.reportsErrno ? withErrno(callee) : callee;
  const { fromC } = returns;
  const count = callee.args.length;
  const { args: types, linkOutputs } = stringsOf(callee);
  const call = converting(
    native,
    types.map(({ toC }) => toC),
    argumentNames(callee),
  );
  return (...args) => {
    if (args.length !== count) throw wrongCount(callee, args.length);
    const mark = pins.count;
    calls.depth++;
    try {
      const result = call(...args);
      if (calls.failure !== undefined) throw calls.failure.error;
      linkOutputs?.(pins, ...args);
      return fromC(result, pins);
    } finally {
      calls.depth--;
      calls.failure = undefined;
      if (pins.count > mark) pins.releaseDownTo(mark);
    }
  };
}

/** Runs the function on Node's thread pool. Its callbacks still run on this thread, through the event loop. */
export function bindAsync(callee: Callee): (...args: unknown[]) => Promise<unknown> {
  const { native, returns, reportsErrno, code } = callee;
  const names = argumentNames(callee);
  const { args: types, linkOutputs } = stringsOf(callee);
  return async (...args) => {
    if (args.length !== names.length) throw wrongCount(callee, args.length);
    const mark = pins.count;
    let converted: unknown[];
    try {
      if (code !== undefined) pins.add(code);
      converted = types.map(({ toC }, i) => toC(args[i], names[i]));
    } catch (error) {
      pins.releaseDownTo(mark);
      throw error;
    }
    const call: AsyncCall = { pins: pins.splitAt(mark), failure: undefined };
    const permit = asyncCalls.acquire();
    if (permit !== undefined) await permit;
    calls.running.add(call);
    try {
      const [result, errno] = await new Promise<[unknown, number]>((resolve, reject) => {
        const finish = (error: unknown, result: unknown) =>
          error ? reject(error) : resolve([result, koffi().errno()]);
        native.async(...converted, finish);
      });
      if (call.failure !== undefined) throw call.failure.error;
      linkOutputs?.(call.pins, ...args);
      const value = returns.fromC(result, call.pins);
      return reportsErrno ? { value, errno } : value;
    } finally {
      calls.running.delete(call);
      asyncCalls.release();
      call.pins.releaseDownTo(0);
    }
  };
}
