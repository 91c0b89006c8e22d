import { ArgumentError, checkFlag, checkOptions, DTypeError, describe } from "@ndkit/primitives";
import { LibraryError } from "../errors.ts";
import { koffi } from "../koffi.ts";
import { Memory } from "../memory/memory.ts";
import { Place } from "../pointers/place.ts";
import { pointerAt } from "../pointers/pointer.ts";
import { checkText } from "../text.ts";
import { bindAsync, bindSync } from "./call.ts";
import { type Arguments, type FromC, FunctionPointer, marshalOf, prototypeOf } from "./function-pointer.ts";
import { nativePrototype } from "./prototypes.ts";
import type { PointerType, Signature } from "./signature.ts";
import { clearingErrno } from "./trampolines.ts";

/** A function for {@link loadLibrary} to bind. */
export interface Declaration extends Signature {
  /** The function's name in the library, if that is not its key. */
  readonly symbol?: string;
  /** Makes each result `{ value, errno }`. errno is 0 unless the function set it. */
  readonly errno?: boolean;
}

/** The options of {@link loadLibrary}. */
export interface LoadLibraryOptions {
  /** Lets libraries that are loaded later see this one's symbols, as plugins need. It is `RTLD_GLOBAL`. */
  readonly global?: boolean;
}

type Result<S extends Declaration> = S["errno"] extends true
  ? { value: FromC<S["returns"]>; errno: number }
  : FromC<S["returns"]>;

/** A C function that {@link loadLibrary} has bound. */
export interface CFunction<S extends Declaration> {
  /**
   * Calls it on this thread.
   *
   * @throws before C runs if an argument does not suit its type, and afterwards whatever a callback threw.
   */
  (...args: Arguments<S>): Result<S>;
  /** Runs it on Node's thread pool. Its arguments' memory is kept until it returns. */
  async(...args: Arguments<S>): Promise<Result<S>>;
  /** Its address, to give to C. */
  readonly pointer: FunctionPointer<S>;
}

/** What {@link loadLibrary} gives: a function for each declaration, and a pointer for each variable. */
export type Library<Symbols> = {
  readonly [Name in keyof Symbols]: Symbols[Name] extends Declaration
    ? CFunction<Symbols[Name]>
    : FromC<Symbols[Name]>;
};

const OP = "loadLibrary";

type Handle = ReturnType<ReturnType<typeof koffi>["load"]>;

/** None is ever unloaded, since any pointer from C may lead into its code or its data. */
const handles = new Map<string, Handle>();

const RTLD_LAZY = 1;

/** koffi closes its libraries when a worker or the process ends, though their threads may still be running. */
function openForGood(path: string): void {
  const { load } = koffi();
  if (process.platform === "win32") load("kernel32.dll").func("void *LoadLibraryW(str16)")(path);
  else load(null).func("void *dlopen(const char *, int)")(path, RTLD_LAZY);
}

function open(path: string | null, global: boolean): Handle {
  const { load } = koffi();
  const key = JSON.stringify([path, global]);
  const known = handles.get(key);
  if (known !== undefined) return known;
  try {
    const handle = load(path, { global });
    if (path !== null) openForGood(path);
    handles.set(key, handle);
    return handle;
  } catch (cause) {
    throw new LibraryError(`${OP}: cannot load ${path}: ${(cause as Error).message}`, { cause });
  }
}

function addressOf(handle: Handle, path: string | null, symbol: string): bigint {
  checkText(OP, symbol);
  try {
    return handle.symbol(symbol);
  } catch (cause) {
    throw new LibraryError(`${OP}: ${path ?? "this process"} has no symbol ${describe(symbol)}`, { cause });
  }
}

function bindFunction(handle: Handle, path: string | null, name: string, declaration: Declaration): unknown {
  const where = `${OP}: ${name}`;
  const prototype = prototypeOf(where, declaration, ["symbol", "errno"]);
  const { args, returns, symbol = name, errno } = declaration;
  const address = addressOf(handle, path, symbol);
  const code = pointerAt(new Place(new Memory("code", address)));
  const types = prototype.args.map((type) => type.native());
  // An address is returned in the same way as an integer, for which koffi need not allocate a bigint.
  const result = "toPointer" in prototype.returns ? "uint64" : prototype.returns.native();
  const native = handle.func(symbol, result, types);
  const callee = { ...prototype, name, native, reportsErrno: checkFlag(where, "errno", errno) };
  // A thread of the pool still has the errno of whatever it ran last.
  const onPool = callee.reportsErrno
    ? koffi().decode(clearingErrno(address), nativePrototype(prototype))
    : native;
  return Object.defineProperties(bindSync(callee), {
    name: { value: name },
    async: { value: bindAsync({ ...callee, native: onPool }) },
    pointer: { value: FunctionPointer.from({ args, returns }, code) },
  });
}

function bindVariable(handle: Handle, path: string | null, name: string, type: unknown): unknown {
  const marshal = marshalOf(`${OP}: ${name}`, type);
  if ("toPointer" in marshal) return marshal.fromC(addressOf(handle, path, name));
  throw new DTypeError(`${OP}: ${name}: expected a signature or a pointer type, received ${describe(type)}`);
}

/**
 * Binds the functions of a shared library, or with `null`, those that this process already has. A pointer type in
 * the place of a signature gives the address of a variable.
 *
 * Arguments are checked against their C types. Typed arrays and contiguous ndkit arrays are passed as they are,
 * so that C reads and writes their own memory.
 *
 * @throws {@link LibraryError} if the library or a symbol is missing.
 * @example
 * import { loadLibrary } from "@ndkit/pointer";
 * const libc = loadLibrary(null, { strlen: { args: ["string"], returns: "size_t" } });
 * libc.strlen("héllo"); // => 6n
 * await libc.strlen.async("hello"); // => 5n
 */
export function loadLibrary<const Symbols extends Record<string, Declaration | PointerType>>(
  path: string | null,
  symbols: Symbols,
  options?: LoadLibraryOptions,
): Library<Symbols> {
  checkOptions(OP, options, ["global"]);
  if (path === "" || (path !== null && typeof path !== "string")) {
    throw new ArgumentError(`${OP}: expected a library's name or path, or null, received ${describe(path)}`);
  }
  if (typeof symbols !== "object" || symbols === null || Array.isArray(symbols)) {
    throw new ArgumentError(`${OP}: expected an object of signatures by name, received ${describe(symbols)}`);
  }
  const handle = open(path === null ? null : checkText(OP, path), checkFlag(OP, "global", options?.global));
  const bound = Object.entries(symbols).map(([name, entry]) => [
    name,
    typeof entry === "object"
      ? bindFunction(handle, path, name, entry)
      : bindVariable(handle, path, name, entry),
  ]);
  return Object.freeze(Object.fromEntries(bound));
}
