// A snippet is straight-line vector code on virtual registers. The addon joins snippets into a loop, and encodes that.
import { type Field, mask, memory, type Opcode } from "./opcodes.ts";

export interface Isa {
  readonly name: "avx512" | "avx2";
  readonly vectorBytes: number;
}

export const ISAS: readonly Isa[] = [
  { name: "avx512", vectorBytes: 64 },
  { name: "avx2", vectorBytes: 32 },
];

/** The bytes in a lane. A loop's lanes are at least as wide as the widest scalar in it. */
export const WIDTHS = [1, 2, 4, 8];

/** A snippet's inputs have the first numbers, and each instruction's result has the next. */
export type Register = number;

/** A source in the field of the result is overwritten, so the addon first copies it if it is still needed. */
export interface Operands extends Readonly<Partial<Record<Field, Register>>> {
  readonly immediate?: number;
  /** The rm field names the memory so many bytes past the first item. */
  readonly displacement?: number;
  /** The rm field names memory that holds these bytes. */
  readonly constant?: readonly number[];
}

export interface Instruction extends Operands {
  readonly opcode: Opcode;
  readonly isEvex: boolean;
  /** 0, 1 or 2, for 16, 32 or 64 bytes. */
  readonly length: number;
}

export interface Snippet {
  readonly inputCount: number;
  readonly instructions: readonly Instruction[];
  /** The one or two parts of the item that it gives. A store has none. */
  readonly results: readonly Register[];
}

/** Thrown where an instruction set has no short way to do something, or the lanes are too narrow. */
export class NoSnippet extends Error {}

export function littleEndian(size: number, bits: bigint): number[] {
  return Array.from({ length: size }, (_, i) => Number((bits >> BigInt(8 * i)) & 0xffn));
}

/** Values narrower than a lane are packed at the low end of a register, and the bytes after them may hold anything. */
export class SnippetBuilder {
  readonly isa: Isa;
  readonly width: number;
  readonly lanes: number;
  /** AVX-512 also has the mask registers. */
  readonly isEvex: boolean;
  readonly #inputCount: number;
  readonly #instructions: Instruction[] = [];
  readonly #known = new Map<Opcode, Map<string, Register>>();

  constructor(isa: Isa, width: number, inputCount: number) {
    this.isa = isa;
    this.width = width;
    this.lanes = isa.vectorBytes / width;
    this.isEvex = isa.name === "avx512";
    this.#inputCount = inputCount;
  }

  has(opcode: Opcode | undefined): opcode is Opcode {
    return opcode !== undefined && opcode.w[this.#usesEvex(opcode) ? "evex" : "vex"] !== undefined;
  }

  #usesEvex(opcode: Opcode): boolean {
    return this.isEvex && opcode.length === undefined;
  }

  /** Adds an instruction on a vector of items of `size` bytes, unless the same one has been added already. */
  emit(opcode: Opcode | undefined, size: number, operands: Operands): Register {
    if (!this.has(opcode) || size > this.width) throw new NoSnippet();
    const length = opcode.length ?? Math.max(0, Math.log2((this.lanes * size) / 16));
    const known = this.#known.get(opcode) ?? new Map<string, Register>();
    const key = JSON.stringify([length, operands]);
    if (!known.has(key)) {
      this.#known.set(opcode, known.set(key, this.#inputCount + this.#instructions.length));
      this.#instructions.push({ ...operands, opcode, length, isEvex: this.#usesEvex(opcode) });
    }
    return known.get(key) as Register;
  }

  /** A whole register in which `bytes` repeat. */
  constant(bytes: readonly number[]): Register {
    const constant = Array.from({ length: this.isa.vectorBytes }, (_, i) => bytes[i % bytes.length]);
    return this.emit(memory.load, this.width, { constant });
  }

  splat(size: number, bits: bigint): Register {
    return this.constant(littleEndian(size, bits));
  }

  constantMask(isSet: boolean): Register {
    const byte = isSet ? 0xff : 0;
    return this.isEvex ? this.emit(mask.load, 1, { constant: Array(8).fill(byte) }) : this.constant([byte]);
  }

  isConstant(register: Register): boolean {
    return this.#instructions[register - this.#inputCount]?.constant !== undefined;
  }

  finish(results: readonly Register[]): Snippet {
    return { inputCount: this.#inputCount, instructions: this.#instructions, results };
  }
}
