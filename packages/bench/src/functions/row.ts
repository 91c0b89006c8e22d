// A row of the table of functions: one call in ndkit, and the same in Python.
import * as nd from "ndkit";
import { type Inputs, makeInputs } from "./inputs.ts";
import type { Size } from "./sizes.ts";

/** For results that may rightly differ: what to compare instead. */
export interface Digest {
  ndkit(result: never): unknown;
  /** An expression in `result`. */
  readonly python: string;
}

export interface FunctionRow {
  /** The function, as `add`, `linalg.solve`, `NDArray.at` or `Generator.normal`, then any call form after a comma. */
  readonly name: string;
  inputs(size: Size): Inputs;
  call(inputs: Inputs): unknown;
  /** The idiomatic Python statements that do the same. The quickest counts. */
  readonly peers: readonly string[];
  readonly digest?: Digest;
}

export function row(
  name: string,
  call: FunctionRow["call"],
  peer: string | string[],
  digest?: Digest,
): FunctionRow {
  const peers = [peer].flat();
  return { name, inputs: (size) => makeInputs(peers, size), call, peers, digest };
}

/** The inputs that are arrays. */
export type ArrayName = {
  [Name in keyof Inputs]: Inputs[Name] extends nd.NDArray ? Name : never;
}[keyof Inputs];

type Untyped = (...args: unknown[]) => unknown;

/** An export, for a family of rows whose signatures differ too much to be called as a union. */
export const exported = (name: keyof typeof nd) => ({ ...nd })[name] as Untyped;

/** Looked up once, since `x[name]()` is slower than the `x.name()` of a real program. */
export const method = (name: keyof nd.NDArray) => nd.zeros(1)[name] as Untyped;

/** NumPy's name for one of our functions. */
export const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * A row of a family, on one or two inputs given by name. They are picked before the timed call, in which a
 * lookup by name would be megamorphic.
 */
export function rowOn(
  name: string,
  operands: readonly ArrayName[],
  call: (x: nd.NDArray, y: nd.NDArray) => unknown,
  peer: string | string[],
  digest?: Digest,
): FunctionRow {
  const plain = row(name, ({ a, b }) => call(a, b), peer, digest);
  return {
    ...plain,
    inputs(size) {
      const inputs = plain.inputs(size);
      return { ...inputs, a: inputs[operands[0]], b: inputs[operands[1]] };
    },
  };
}
