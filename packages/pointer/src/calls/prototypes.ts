// Checks signatures, and declares them to koffi.
import { ArgumentError, checkOptions, DTypeError, describe, LimitError } from "@ndkit/primitives";
import { koffi } from "../koffi.ts";
import { isFloatList, locate } from "./abi.ts";
import type { Marshal } from "./marshal.ts";
import type { Signature } from "./signature.ts";

/** A signature that has been checked. */
export interface Prototype {
  readonly args: readonly Marshal[];
  readonly returns: Marshal;
}

const MAX_ARGUMENTS = 64;

export const voidMarshal: Marshal = {
  size: 0,
  alignment: 1,
  fields: () => [],
  native: () => "void",
  toC: () => undefined,
  fromC: () => undefined,
};

/** koffi would put such a struct in registers, where System V on x64 has it in memory. */
function checkPassable(where: string, type: Marshal): Marshal {
  const isSysV = process.arch === "x64" && process.platform !== "win32";
  const unaligned =
    isSysV && type.size <= 16 && type.fields().find(({ offset, size }) => offset % size !== 0);
  if (!unaligned) return type;
  throw new DTypeError(
    `${where}: expected aligned members in a struct of up to 16 bytes that is passed by value, but one of ` +
      `${unaligned.size} bytes is at offset ${unaligned.offset}; pass a pointer to it`,
  );
}

/** @throws unless `signature` is `{ args, returns }`, with no other keys than `extras`. */
export function checkSignature(
  where: string,
  signature: unknown,
  extras: string[],
  marshalOf: (where: string, type: unknown) => Marshal,
): Prototype {
  checkOptions(where, signature, ["args", "returns", ...extras]);
  const { args, returns } = (signature ?? {}) as Signature;
  if (!Array.isArray(args))
    throw new ArgumentError(`${where}: args must be a list of C types, received ${describe(args)}`);
  if (args.length > MAX_ARGUMENTS) {
    throw new LimitError(
      `${where}: a function may have ${MAX_ARGUMENTS} arguments, but this has ${args.length}`,
    );
  }
  const passed = (where: string, type: unknown) => checkPassable(where, marshalOf(where, type));
  return {
    args: Array.from(args, (type) => passed(where, type)),
    returns: returns === "void" ? voidMarshal : passed(`${where}: returns`, returns),
  };
}

/** On arm64, koffi gives only one word of the stack to a struct of floats for which no registers are left. */
export function checkKoffiCanPass(where: string, { args, returns }: Prototype): void {
  if (process.arch !== "arm64") return;
  const misplaced = locate(args, returns).args.findIndex(
    ({ at, isIndirect }, i) =>
      typeof at === "number" && !isIndirect && args[i].size > 8 && isFloatList(args[i]),
  );
  if (misplaced < 0) return;
  throw new DTypeError(
    `${where}: argument ${misplaced + 1} is a struct of floats that does not fit in what is left of the 8 float ` +
      "registers, which cannot be passed by value here; pass a pointer to it",
  );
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
