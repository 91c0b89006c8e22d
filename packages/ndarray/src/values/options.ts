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
  const isPlain = Object.getPrototypeOf(options) === Object.prototype;
  if (isPlain && given.out === undefined) return options as Params<Options>;
  const params = isPlain ? { ...given } : Object.fromEntries(known.map((name) => [name, given[name]]));
  if (params.out !== undefined) params.out = readOut(op, params.out)?.dtype;
  return params as Params<Options>;
}
