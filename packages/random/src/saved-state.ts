// A generator as JSON. Users store this, so what is written today must always be read.

import { checkChoice } from "@ndkit/primitives";
import { invalidArgument } from "@ndkit/primitives/internal";
import type { Pcg64State } from "./bits/pcg64.ts";
import type { SeedSequence } from "./bits/seed-sequence.ts";

/** What `JSON.stringify` writes for a generator. */
export interface GeneratorJSON extends SeedSequence {
  /** The bit generator that the state is for. */
  readonly algorithm: "PCG64";
  /** 128 bits, in decimal. */
  readonly state: string;
  /** 128 bits, in decimal. It is odd. */
  readonly increment: string;
  /** The unused half of a 64-bit draw. */
  readonly spare: number | null;
  /** How many children it has had. */
  readonly spawned: number;
}

export interface SavedState {
  readonly bits: Pcg64State;
  readonly seedSequence: SeedSequence;
  readonly spawned: number;
}

export function writeState({ bits, seedSequence, spawned }: SavedState): GeneratorJSON {
  return {
    algorithm: "PCG64",
    state: String(bits.state),
    increment: String(bits.increment),
    spare: bits.spare,
    entropy: [...seedSequence.entropy],
    spawnKey: [...seedSequence.spawnKey],
    spawned,
  };
}

export function readState(op: string, json: GeneratorJSON): SavedState {
  const readLong = (name: string, text: unknown) => {
    if (typeof text === "string" && /^\d{1,39}$/.test(text) && BigInt(text) < 2n ** 128n) return BigInt(text);
    throw invalidArgument(op, name, "a string of decimal digits below 2^128", text);
  };
  const readWord = (name: string, value: unknown) => {
    if (typeof value === "number" && value >>> 0 === value) return value;
    throw invalidArgument(op, name, "a whole number below 2^32", value);
  };
  const readWords = (name: string, list: unknown) => {
    if (Array.isArray(list)) return Array.from(list, (word, i) => readWord(`${name}[${i}]`, word));
    throw invalidArgument(op, name, "a list", list);
  };

  if (typeof json !== "object" || json === null) {
    throw invalidArgument(op, "the state", "the object that toJSON() or JSON.parse gives", json);
  }
  checkChoice(op, "algorithm", json.algorithm, ["PCG64"]);
  const increment = readLong("increment", json.increment);
  // With an even one, the stream could stick at a value that every distribution rejects.
  if (increment % 2n === 0n) throw invalidArgument(op, "increment", "odd", json.increment);
  const spare = json.spare === null ? null : readWord("spare", json.spare);
  return {
    bits: { state: readLong("state", json.state), increment, spare },
    seedSequence: {
      entropy: readWords("entropy", json.entropy),
      spawnKey: readWords("spawnKey", json.spawnKey),
    },
    spawned: readWord("spawned", json.spawned),
  };
}
