// Pointers to functions, after JavaCPP's FunctionPointer and the CustomFunctionDelFunc of its MXNet presets.
// A signature may name function pointers, which have signatures, so all that is recursive in C's types is here.
import { ArgumentError, DTypeError, describe, LimitError } from "@ndkit/primitives";
import { BoundsError, NullPointerError } from "../errors.ts";
import { koffi, POINTER_SIZE } from "../koffi.ts";
import { pins } from "../memory/memory.ts";
import { Place } from "../pointers/place.ts";
import { Pointer, placeOf, takeReference } from "../pointers/pointer.ts";
import { bindAsync, bindSync, type Callee } from "./call.ts";
import { openCallback } from "./callbacks.ts";
import type { AnyFunction, Marshal } from "./marshal.ts";
import { dataMarshalOf, type PointerMarshal, pointerMarshal } from "./marshals.ts";
import { checkSignature, formatPrototype, nativePrototype, type Prototype } from "./prototypes.ts";
import type { CType, DataFromC, Signature, ToC } from "./signature.ts";

/** What a value of a C type is when it comes from C. A NULL pointer is a pointer whose `isNull()` is true. */
export type FromC<T> = T extends Signature ? FunctionPointer<T> : DataFromC<T>;

/** An argument may also be a function, which is a callback for the length of the call. */
type Argument<T> = T extends Signature ? ToC<T> | Callback<T> : ToC<T>;

type EachArgument<Types extends readonly CType[]> = { -readonly [I in keyof Types]: Argument<Types[I]> };
type EachFromC<Types extends readonly CType[]> = { -readonly [I in keyof Types]: FromC<Types[I]> };

/** What JavaScript passes to a C function. */
export type Arguments<S extends Signature> = EachArgument<S["args"]>;

/** A JavaScript function that C can call with this signature. */
export type Callback<S extends Signature> = (...args: EachFromC<S["args"]>) => ToC<S["returns"]>;

let prototypeOfPointer: (pointer: FunctionPointer) => Prototype;

/**
 * A pointer to a function: one of C's, to be called from JavaScript, or a JavaScript one that C can call.
 * Make one with {@link FunctionPointer.from}, or declare a subclass with a static `signature`.
 *
 * A callback lives until it is closed, whether or not JavaScript still refers to it. If it throws, C gets 0,
 * and the call that led to it throws the error once C returns.
 */
// biome-ignore lint/suspicious/noExplicitAny: a plain `FunctionPointer` has to stand for one of any signature.
export class FunctionPointer<S extends Signature = any> extends Pointer {
  /** Spelt out, since bundlers rename a class that refers to itself. */
  static override readonly name: string = "FunctionPointer";
  /** A subclass's signature, which its constructor uses unless it is given another. */
  static readonly signature: Signature | undefined;

  readonly #signature: S;
  readonly #prototype: Prototype;
  /** Whether C's calls come to this object's `call`, which therefore has to be an override. */
  readonly #forwards: boolean;
  #bound: { address: bigint; call: AnyFunction; callAsync: ReturnType<typeof bindAsync> } | undefined;

  static {
    prototypeOfPointer = (pointer) => pointer.#prototype;
  }

  /**
   * - With nothing, a callback that runs the subclass's own `call`.
   * - With a function, a callback that runs that.
   * - With a pointer or an address, a cast. With null, a null pointer.
   */
  constructor(source?: Callback<S> | Pointer | bigint | null, signature?: S) {
    const op = new.target.name;
    const chosen =
      signature ??
      new.target.signature ??
      (source instanceof FunctionPointer ? source.#signature : undefined);
    if (chosen === undefined) {
      throw new ArgumentError(
        `${op}: expected a signature, received none; use FunctionPointer.from(signature, target)`,
      );
    }
    const prototype = prototypeOf(op, chosen);
    const forward: AnyFunction = (...args) => this.call(...(args as never));
    const target = source === undefined ? forward : source;
    if (typeof target === "function") {
      super(new Place(openCallback(op, prototype, target as AnyFunction)).bound(1) as never);
    } else if (target === null || target instanceof Pointer || typeof target === "bigint") {
      super(typeof target === "bigint" ? new Pointer(target) : target);
    } else {
      throw new ArgumentError(
        `${op}: expected a function, a pointer or an address, received ${describe(source)}`,
      );
    }
    if (typeof target === "function") takeReference(this);
    placeOf(this).isCode = true;
    this.#signature = chosen as S;
    this.#prototype = prototype;
    this.#forwards = source === undefined;
  }

  /**
   * A callback that runs `target`, or a way to call the C function at `target`.
   *
   * @example
   * import { FunctionPointer } from "@ndkit/pointer";
   * const signature = { args: ["int32"], returns: "int32" } as const;
   * using twice = FunctionPointer.from(signature, (x) => 2 * x);
   * FunctionPointer.from(signature, twice.address()).call(21); // => 42
   */
  static from<const S extends Signature>(
    signature: S,
    target: Callback<S> | Pointer | bigint | null,
  ): FunctionPointer<S> {
    if (target !== undefined) return new FunctionPointer(target, signature);
    throw new ArgumentError(
      "FunctionPointer: expected a function, a pointer or an address, received undefined",
    );
  }

  /** 8, the bytes in an address. */
  override sizeof(): number {
    return POINTER_SIZE;
  }

  /**
   * Calls the function, and gives its result.
   *
   * @throws {@link NullPointerError} if the pointer is null or closed, or no function is bound to it.
   */
  call(...args: Arguments<S>): FromC<S["returns"]> {
    if (this.#forwards)
      throw new NullPointerError(`call: no function is bound; ${this.constructor.name} must override call`);
    return this.#bind("call").call(...(args as unknown[])) as never;
  }

  /** As {@link call}, on Node's thread pool. */
  async callAsync(...args: Arguments<S>): Promise<FromC<S["returns"]>> {
    return this.#bind("callAsync").callAsync(...(args as unknown[])) as never;
  }

  #bind(op: string) {
    const { memory } = placeOf(this);
    const offset = placeOf(this).locate(op, 0, 0);
    // Of the memory that is known here, only the very start of a function can be run.
    if (memory.kind === "code" && offset !== 0) {
      throw new BoundsError(
        `${op}: expected the start of a function, but the pointer is ${offset} bytes from it`,
      );
    }
    if (memory.kind !== "code" && memory.size < Infinity) {
      throw new ArgumentError(`${op}: expected a pointer to a function, but this one points to data`);
    }
    const address = memory.addressAt(offset);
    if (this.#bound?.address !== address) {
      const native = koffi().decode(address, nativePrototype(this.#prototype));
      const callee: Callee = { ...this.#prototype, name: this.constructor.name, native, code: memory };
      this.#bound = { address, call: bindSync(callee), callAsync: bindAsync(callee) };
    }
    return this.#bound;
  }
}

/** For a C type that is given as a signature. */
function functionMarshal(signature: Signature, prototype: Prototype): PointerMarshal {
  const refuse = (where: string, received: string) =>
    new DTypeError(
      `${where}: expected a pointer to a function ${formatPrototype(prototype)}, received ${received}`,
    );
  const check = (value: unknown, where: string) => {
    if (value === null || typeof value === "bigint") return value;
    if (!(value instanceof Pointer)) throw refuse(where, describe(value));
    const { memory } = placeOf(value);
    if (memory.kind !== "code" && memory.size < Infinity) throw refuse(where, "a pointer to data");
    if (!(value instanceof FunctionPointer)) return value;
    const received = formatPrototype(prototypeOfPointer(value));
    if (received === formatPrototype(prototype)) return value;
    throw refuse(where, `one to ${received}`);
  };
  const marshal = pointerMarshal({ check, cast: (pointer) => new FunctionPointer(pointer, signature) });
  return {
    ...marshal,
    toPointer: (value, where) => marshal.toPointer(check(value, where), where),
    toC(value, where) {
      if (typeof value !== "function") return marshal.toC(check(value, where), where);
      // It is freed as soon as the call lets go of it.
      const callback = openCallback(where, prototype, value as AnyFunction);
      pins.add(callback);
      callback.free();
      return callback.address;
    },
  };
}

const MAX_NESTING = 16;

/** @throws {@link DTypeError} unless `type` is a C type. */
export function marshalOf(where: string, type: unknown, depth = 0): Marshal {
  if (typeof type !== "object" || type === null || !("args" in type)) return dataMarshalOf(where, type);
  if (depth === MAX_NESTING)
    throw new LimitError(`${where}: signatures may be nested ${MAX_NESTING} deep, but this is deeper`);
  return functionMarshal(type as Signature, prototypeOf(where, type, [], depth + 1));
}

/** @throws unless `signature` is `{ args, returns }`, with no other keys than `extras`. */
export function prototypeOf(where: string, signature: unknown, extras: string[] = [], depth = 0): Prototype {
  return checkSignature(where, signature, extras, (where, type) => marshalOf(where, type, depth));
}

const DELETER = { args: ["pointer"], returns: "int32" } as const;

/**
 * C's `int (*)(void *state)`, which MXNet calls once to destroy the state of a custom function. A result other than 0
 * means success. It can also be the deallocator of any pointer.
 *
 * @example
 * import { CustomFunctionDelFunc, Pointer } from "@ndkit/pointer";
 * class FreeState extends CustomFunctionDelFunc {
 *   override call(state: Pointer) {
 *     Pointer.free(state);
 *     return 1;
 *   }
 * }
 * using deleter = new FreeState();
 * using state = Pointer.malloc(16).deallocator(deleter);
 */
export class CustomFunctionDelFunc extends FunctionPointer<typeof DELETER> {
  /** Takes a pointer, and returns an int32. */
  static override readonly signature = DELETER;

  /** Runs the function on `state`, which may be null. */
  override call(state: Pointer | null): number {
    return super.call(state);
  }
}
