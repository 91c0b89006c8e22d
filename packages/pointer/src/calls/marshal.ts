// How a value of a C type passes between JavaScript and koffi.
import type { Pins } from "../memory/memory.ts";
import type { ScalarCodec } from "../scalars.ts";

export type AnyFunction = (...args: unknown[]) => unknown;

/** A number or an address within a value. */
export interface Field {
  readonly offset: number;
  readonly size: number;
  readonly isFloat: boolean;
}

/** How a type lies in memory, which decides the registers that it is passed in. */
export interface Footprint {
  readonly size: number;
  readonly alignment: number;
  fields(): Field[];
}

export interface Marshal extends Footprint {
  /** The type's name in koffi. Types that C cannot tell apart have the same one. */
  native(): string;
  /** Checks a value, pins any memory that it has, and returns what koffi takes. `where` opens an error's message. */
  toC(value: unknown, where: string): unknown;
  /** With the result of a call comes what that call was `given`. */
  fromC(value: unknown, given?: Pins): unknown;
  /** Only a number or a bool has one. */
  readonly scalar?: ScalarCodec;
  /** For a struct, what koffi takes for one whose bytes are all 0. */
  zero?(): unknown;
}

export function singleField(size: number, isFloat = false): Footprint {
  return { size, alignment: size, fields: () => [{ offset: 0, size, isFloat }] };
}
