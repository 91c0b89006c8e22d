// Checks what a caller asks to have saved.

import type { Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { ArgumentError, checkChoice, describe, LimitError } from "@ndkit/primitives";
import { entriesByName } from "../arguments.ts";
import { toUtf8 } from "../bytes/strings.ts";
import { MAX_ARRAYS, MAX_HEADER_BYTES, tooManyArrays } from "./contents.ts";
import type { Outgoing } from "./outgoing.ts";
import type { FileFormat } from "./recognise.ts";

/** Arrays by name, or a list of arrays that have none. */
export type NamedArrays =
  Readonly<Record<string, Operand>> | ReadonlyMap<string, Operand> | readonly Operand[];

function checkText(op: string, what: string, value: unknown): string {
  if (typeof value === "string" && value.isWellFormed()) return value;
  throw new ArgumentError(`${op}: ${what} must be a well-formed string, received ${describe(value)}`);
}

/** @throws {@link LimitError} for a list too long to load again. */
function checkTotalLength(op: string, what: string, texts: readonly string[]): void {
  let bytes = 0;
  for (const text of texts) {
    bytes += toUtf8(text).length;
    if (bytes > MAX_HEADER_BYTES)
      throw new LimitError(`${op}: ${what} may take ${MAX_HEADER_BYTES} bytes in all`);
  }
}

export function checkNamedArrays(op: string, arrays: unknown): Outgoing[] {
  const entries = Array.isArray(arrays) ? arrays : entriesByName(arrays);
  if (entries === undefined) {
    throw new ArgumentError(
      `${op}: expected an object, a Map or a list of arrays, received ${describe(arrays)}`,
    );
  }
  if (entries.length > MAX_ARRAYS) throw tooManyArrays(op);
  if (Array.isArray(arrays))
    return Array.from(arrays, (array, i) => ({ view: toView(`${op}: array ${i}`, array) }));
  const names = entries.map(([name]) => checkText(op, "a name", name));
  checkTotalLength(op, "the names", names);
  return names.map((name, i) => ({ name, view: toView(`${op}: ${describe(name)}`, entries[i][1]) }));
}

export function checkMetadata(op: string, metadata: unknown): Record<string, string> | undefined {
  if (metadata === undefined) return undefined;
  const entries = entriesByName(metadata)?.map(([key, value]) => [
    checkText(op, "a key of the metadata", key),
    checkText(op, `the metadata ${describe(key)}`, value),
  ]);
  if (entries === undefined) {
    throw new ArgumentError(`${op}: metadata must be an object of strings, received ${describe(metadata)}`);
  }
  checkTotalLength(op, "the metadata", entries.flat());
  return Object.fromEntries(entries);
}

const endings: [FileFormat, RegExp][] = [
  ["npy", /\.npy$/i],
  ["npz", /\.npz$/i],
  ["safetensors", /\.safetensors$/i],
  ["params", /\.(params|nd)$/i],
  // MNIST's own names end as "-idx3-ubyte" does.
  ["idx", /[.-]idx(\d+-\w+)?$/i],
];

function formatOfPath(path: string): FileFormat | undefined {
  const inner = path.replace(/\.gz$/i, "");
  return endings.find(([, ending]) => ending.test(inner))?.[0];
}

/**
 * The format that the option names, or else the path's extension. With no path, it is the first choice.
 *
 * @param otherwise The function that writes the formats which are not among the choices.
 */
export function chooseFormat<F extends FileFormat>(
  op: string,
  option: unknown,
  path: string | undefined,
  choices: readonly F[],
  otherwise: string,
): F {
  if (option !== undefined) return checkChoice(op, "format", option, choices);
  const format = path === undefined ? choices[0] : formatOfPath(path);
  if (choices.includes(format as F)) return format as F;
  const advice = format === undefined ? "give the option format" : `${otherwise} writes ${format}`;
  const expected = choices.map((choice) => `.${choice}`).join(", ");
  throw new ArgumentError(
    `${op}: expected a name that ends in one of ${expected}, received ${JSON.stringify(path)}; ${advice}`,
  );
}
