import { checkOptions, type DType } from "@ndkit/primitives";
import { readOut } from "./output.ts";

/** A function's options as the params of its composite, which sees only the dtype of `out`. */
export type Params<Options> = Omit<Options, "out"> & { readonly out?: DType };

/**
 * Checks the keys of `options`, and readies them for a composite. That checks their values, once for each plan.
 *
 * @throws {@link ArgumentError} for an unknown key.
 */
export function paramsOf<Options extends object>(
  op: string,
  options: Options | undefined,
  known: readonly string[],
): Params<Options> | undefined {
  if (options === undefined) return undefined;
  checkOptions(op, options, known);
  const given = options as Record<string, unknown>;
  if (given.out === undefined && listsAll(given, known)) return options as Params<Options>;
  const params: Record<string, unknown> = {};
  for (const name of known) if (given[name] !== undefined) params[name] = given[name];
  if (params.out !== undefined) params.out = readOut(op, params.out)?.dtype;
  return params as Params<Options>;
}

/** Whether a plan's key, which holds what `for…in` lists, would miss none of the options. A class's getter is not listed. */
function listsAll(options: Record<string, unknown>, known: readonly string[]): boolean {
  let unlisted = 0;
  for (let i = 0; i < known.length; i++) if (options[known[i]] !== undefined) unlisted++;
  for (const name in options) if (options[name] !== undefined) unlisted--;
  return unlisted === 0;
}
