// Strings that C may return a pointer into, as `strchr` does with its result and `strtol` with its `char **`.
// koffi's own copy of a string is overwritten by the next call, so these are given bytes that such a pointer can keep.
import { POINTER_SIZE } from "../koffi.ts";
import { argumentAt } from "../memory/arguments.ts";
import { type Pins, pins } from "../memory/memory.ts";
import { storeAddress } from "../pointers/links.ts";
import { Pointer, placeOf } from "../pointers/pointer.ts";
import { scalars } from "../scalars.ts";
import { encodeText } from "../text.ts";
import type { Marshal } from "./marshal.ts";
import { dataMarshalOf, stringMarshal } from "./marshals.ts";
import type { Prototype } from "./prototypes.ts";

interface Strings {
  /** What to convert the arguments with. */
  readonly args: readonly Marshal[];
  /** To be run once C has returned. */
  linkOutputs?(given: Pins, ...values: unknown[]): void;
}

function toOwnBytes(value: unknown, where: string): Uint8Array | null {
  if (value === null) return null;
  const bytes = encodeText(where, value);
  pins.add(bytes);
  return bytes;
}

/** If C has stored the address of an argument at the pointer's position, the pointer keeps that argument alive. */
function linkOutput(given: Pins, output: unknown): void {
  if (!(output instanceof Pointer) || output.isNull()) return;
  const place = placeOf(output);
  if (place.memory.isFreed || place.bytesLeft("result") < POINTER_SIZE) return;
  const offset = place.locate("result", 0, POINTER_SIZE);
  const address = place.memory.read(scalars.uint64, offset) as bigint;
  const memory = argumentAt(given, Number(address));
  if (memory !== undefined) storeAddress(place.memory, offset, { address, memory });
}

export function stringsOf({ args, returns }: Prototype): Strings {
  const output = dataMarshalOf("result", "pointer*");
  if (!args.includes(stringMarshal) || !("toPointer" in returns || args.includes(output))) return { args };
  return {
    args: args.map((type) => (type === stringMarshal ? { ...type, toC: toOwnBytes } : type)),
    linkOutputs(given, ...values) {
      for (const [i, type] of args.entries()) if (type === output) linkOutput(given, values[i]);
    },
  };
}
