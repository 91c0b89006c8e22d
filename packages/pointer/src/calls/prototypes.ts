// Checks signatures, and declares them to koffi.
import { ArgumentError, checkOptions, describe, LimitError } from "@ndkit/primitives";
import { koffi } from "../koffi.ts";
import { type Marshal, marshalOf } from "./marshals.ts";
import type { Signature } from "./signature.ts";

/** A signature that has been checked. */
export interface Prototype {
  readonly args: readonly Marshal[];
  readonly returns: Marshal;
}

const MAX_ARGUMENTS = 64;
const MAX_NESTING = 16;

const voidMarshal: Marshal = { native: () => "void", toC: () => undefined, fromC: () => undefined };

/** @throws unless `signature` is `{ args, returns }`, with no other keys than `extras`. */
export function prototypeOf(where: string, signature: unknown, extras: string[] = [], depth = 0): Prototype {
  checkOptions(where, signature, ["args", "returns", ...extras]);
  const { args, returns } = (signature ?? {}) as Signature;
  if (!Array.isArray(args))
    throw new ArgumentError(`${where}: args must be a list of C types, received ${describe(args)}`);
  if (args.length > MAX_ARGUMENTS) {
    throw new LimitError(
      `${where}: a function may have ${MAX_ARGUMENTS} arguments, but this has ${args.length}`,
    );
  }
  if (depth > MAX_NESTING)
    throw new LimitError(`${where}: signatures may be nested ${MAX_NESTING} deep, but this is deeper`);
  return {
    args: Array.from(args, (type) => marshalOf(where, type, depth)),
    returns: returns === "void" ? voidMarshal : marshalOf(`${where}: returns`, returns, depth),
  };
}

/** The prototype as C would write it. */
export function formatPrototype({ args, returns }: Prototype): string {
  return `${returns.native()} (${args.map((type) => type.native()).join(", ")})`;
}

const nativePrototypes = new Map<string, unknown>();

/** koffi never frees a type, so each is made once. */
export function nativePrototype(prototype: Prototype): never {
  const key = formatPrototype(prototype);
  if (!nativePrototypes.has(key)) {
    const args = prototype.args.map((type) => type.native());
    nativePrototypes.set(key, koffi().proto(prototype.returns.native(), args));
  }
  return nativePrototypes.get(key) as never;
}
