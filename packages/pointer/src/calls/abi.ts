// Where a C function finds its arguments and leaves its result: System V on x64, and AAPCS64 on arm64.

import { roundUp } from "@ndkit/primitives/internal";
import type { Footprint } from "./marshal.ts";

const WORD = 8;

/** The bytes of a value that one register holds. */
export interface Part {
  readonly bank: "integers" | "floats";
  readonly register: number;
  readonly offset: number;
  readonly size: number;
}

export interface ArgumentLocation {
  /** The registers, or the offset among the arguments on the stack. */
  readonly at: Part[] | number;
  /** Whether what is there is the address of a copy. */
  readonly isIndirect: boolean;
}

export interface Locations {
  readonly args: ArgumentLocation[];
  /** Undefined if it is returned through memory that the caller provides. */
  readonly result: Part[] | undefined;
}

type Piece = Omit<Part, "register">;

const ADDRESS: Piece[] = [{ bank: "integers", offset: 0, size: WORD }];

function words(size: number, bankOf: (offset: number) => Part["bank"]): Piece[] {
  return Array.from({ length: Math.ceil(size / WORD) }, (_, i) => {
    const offset = i * WORD;
    return { bank: bankOf(offset), offset, size: Math.min(WORD, size - offset) };
  });
}

/** Each word of a small value goes in a float register if it holds nothing but floats. */
function classifySysV({ size, fields }: Footprint): Piece[] | undefined {
  if (size > 2 * WORD) return undefined;
  const integers = fields().filter(({ isFloat }) => !isFloat);
  return words(size, (start) =>
    integers.some(({ offset }) => offset >= start && offset < start + WORD) ? "integers" : "floats",
  );
}

/** Whether it is up to four floats of one size, which AAPCS64 calls a homogeneous floating-point aggregate. */
export function isFloatList({ size, fields }: Footprint): boolean {
  const all = size <= 4 * WORD ? fields() : [];
  return (
    all.length > 0 && all.length <= 4 && all.every((field) => field.isFloat && field.size === all[0].size)
  );
}

/** Those floats go in a register each. Any other small value goes in integer registers. */
function classifyAapcs(type: Footprint): Piece[] | undefined {
  if (isFloatList(type)) return type.fields().map(({ offset, size }) => ({ bank: "floats", offset, size }));
  return type.size <= 2 * WORD ? words(type.size, () => "integers") : undefined;
}

function assign(pieces: Piece[], next: Record<Part["bank"], number>): Part[] {
  return pieces.map((piece) => ({ ...piece, register: next[piece.bank]++ }));
}

export function locate(args: readonly (Footprint & { zero?: unknown })[], returns: Footprint): Locations {
  const isArm = process.arch === "arm64";
  const classify = isArm ? classifyAapcs : classifySysV;
  const registers = { integers: isArm ? 8 : 6, floats: 8 };
  const returned = classify(returns);
  // On x64 the address of a result in memory is a hidden first argument. arm64 has a register for it.
  let next = { integers: returned === undefined && !isArm ? 1 : 0, floats: 0 };
  let stack = 0;
  const located = args.map((type) => {
    const direct = classify(type);
    const isIndirect = isArm && direct === undefined;
    const pieces = isIndirect ? ADDRESS : direct;
    if (pieces !== undefined) {
      const after = { ...next };
      const at = assign(pieces, after);
      if (at.every(({ bank, register }) => register < registers[bank])) {
        next = after;
        return { at, isIndirect };
      }
      // On arm64 no later argument may use the registers that this one left over.
      if (isArm) next[pieces[0].bank] = registers[pieces[0].bank];
    }
    // Apple packs scalars and lists of floats. Everything else takes whole words.
    const isPacked =
      isArm && process.platform === "darwin" && (type.zero === undefined || pieces?.[0].bank === "floats");
    const at = roundUp(stack, isPacked ? type.alignment : WORD);
    stack = at + (isIndirect ? WORD : roundUp(type.size, isPacked ? 1 : WORD));
    return { at, isIndirect };
  });
  return { args: located, result: returned && assign(returned, { integers: 0, floats: 0 }) };
}
