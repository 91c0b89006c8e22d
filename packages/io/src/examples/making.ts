// Calls the user's function that makes an example, and says which example it was if that fails.
import { type DType, describe } from "@ndkit/primitives";
import { ShapeError } from "@ndkit/shape";
import { DecodeError } from "../errors.ts";

/** Calls `make`, and reads its result as soon as there is one. */
export async function makeExample<T, R>(make: () => T | PromiseLike<T>, read: (made: T) => R): Promise<R> {
  const made = make();
  // A function that answers at once may use its memory again before an await would return.
  return read("then" in Object(made) ? await made : (made as T));
}

/** @param subject Says which example could not be made. */
export async function asDecodeError<T>(subject: () => string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    throw new DecodeError(`${subject()}: ${cause instanceof Error ? cause.message : describe(cause)}`, {
      cause,
    });
  }
}

/** What must be the same in every example for one of its arrays to be stacked. */
export function formOf(name: string | undefined, dtype: DType, lengths: readonly (number | "any")[]): string {
  return `${name === undefined ? "" : `${describe(name)}: `}${dtype} [${lengths.join(", ")}]`;
}

/** @throws {@link ShapeError} unless an example has the form of the first. */
export function checkForm(op: string, form: string, firstForm: string, advice = ""): void {
  if (form === firstForm) return;
  throw new ShapeError(
    `${op}: expected ${firstForm}, as for the first example, but it returned ${form}${advice}`,
  );
}
