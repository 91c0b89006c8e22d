import { ArgumentError } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";

/** The option of every variance and covariance. */
export interface CorrectionOptions {
  /** Taken from the count before dividing: 0 for a population, and 1 for a sample. The default is 0, but 1 in `cov`. */
  readonly correction?: number;
  /** NumPy's name for `correction`. */
  readonly ddof?: number;
}

export function readCorrection(op: string, options: CorrectionOptions | undefined, fallback: number): number {
  const { ddof = fallback, correction = ddof } = options ?? {};
  if (options?.correction !== undefined && options.ddof !== undefined) {
    throw new ArgumentError(`${op}: expected correction or ddof, which mean the same, but received both`);
  }
  return checkNumber(op, "correction", correction, "finite");
}
