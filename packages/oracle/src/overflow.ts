// NumPy lets int32 wrap, where ndkit throws. NumPy still decides which calls those are, by making them again in floats.
import type { NumPy } from "./numpy.ts";

/** How a function treats an int32 result that does not fit. */
export interface Int32Rule {
  /** Whether `{ dtype: "int32" }` asks it for NumPy's wrapped answer. */
  readonly canWrap: boolean;
  /** A Python expression for a function that gives all that has to fit, if that is more than the result. */
  readonly steps?: string;
}

// Unlike int64, a long double neither wraps in a large power nor in a long sum of products.
const definitions = `
def leaves_int32(function):
    def widen(x):
        return x.astype(np.longdouble) if isinstance(x, np.ndarray) and x.dtype.kind in "iu" else x
    def run(*arguments, **options):
        exact = function(*map(widen, arguments), **{name: widen(x) for name, x in options.items()})
        return not np.all((exact >= -2**31) & (exact < 2**31))
    return run
`;

/** Whether the true result of a call, in NumPy's spelling, lies outside int32. */
export async function overflows(
  numpy: NumPy,
  source: string,
  args: readonly unknown[],
  options: object,
): Promise<boolean> {
  await numpy.setup(definitions);
  const answer = await numpy.ask(`leaves_int32(${source})`, args, options);
  if (answer.refusal === undefined) return answer.value as boolean;
  throw new Error(`NumPy refused ${source} in floats: ${answer.refusal}`);
}
