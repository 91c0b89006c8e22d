// Binary search by the items' true values, whatever their dtypes.
import { apply, contiguous, host, routine, View } from "@ndkit/engine";
import { Complex, isComplexDType } from "@ndkit/primitives";
import { readNumbers } from "../../values/indices.ts";
import { itemReader, type Scalar } from "../../values/items.ts";
import type { Source } from "../../values/operands.ts";

type Real = Exclude<Scalar, Complex>;

/** From this magnitude on, a float64 may stand for several integers. */
const ROUNDED = 2 ** 53;
/** A search that reads items as they are takes about as long as converting this many to float64. */
const ITEMS_PER_SEARCH = 1000;

const nanRank = (value: Real) => +Number.isNaN(value);

/** JavaScript compares numbers, bigints and booleans with one another exactly. */
const compareReals = (a: Real, b: Real) => +(a > b) - +(a < b);

const realOf = (value: Scalar) => (value instanceof Complex ? value.real : value);
const imagOf = (value: Scalar) => (value instanceof Complex ? value.imag : 0);

/** 0 for a number, and more the later that its NaN parts put it. */
const nanClass = (value: Scalar) => 2 * nanRank(realOf(value)) + nanRank(imagOf(value));

/** Negative, 0 or positive, as `a` comes before `b` in the order of `sort`, ties with it, or comes after it. */
export function compareItems(a: Scalar, b: Scalar): number {
  return (
    nanClass(a) - nanClass(b) || compareReals(realOf(a), realOf(b)) || compareReals(imagOf(a), imagOf(b))
  );
}

/** Reads items by their row-major index. */
function readerOf(source: Source): (index: number) => Scalar {
  if (!(source instanceof View)) return (index) => source.values[index];
  const view = source.ndim === 1 ? source : contiguous(source);
  const stride = source.ndim === 1 ? source.strides[0] : 1;
  const read = itemReader(view);
  return (index) => read(view.offset + index * stride) as Scalar;
}

function approximate(source: Source): Float64Array {
  if (!(source instanceof View)) return Float64Array.from(source.values, Number);
  return readNumbers(source);
}

const isComplex = (source: Source) =>
  source instanceof View ? isComplexDType(source.dtype) : source.kind === "Complex";

interface Search {
  readonly sorted: Source;
  readonly sought: Source;
  readonly side: "left" | "right";
}

/**
 * All the searches take each step together, and without a branch, so that their reads from memory overlap.
 * Most steps are settled by float64 approximations, and only their ties by the items themselves.
 */
const searchOp = routine("searchsorted", (_, { sorted, sought, side }: Search) => {
  const result = { places: host.allocate("int32", sought.shape), found: host.allocate("bool", sought.shape) };
  const places = host.write(result.places, "int32").fill(0);
  const found = host.write(result.found, "bool").fill(0);
  const [length] = sorted.shape;
  const [readSorted, readSought] = [sorted, sought].map(readerOf);
  const approximates = places.length * ITEMS_PER_SEARCH >= length && ![sorted, sought].some(isComplex);
  const [nearSorted, nearSought] = approximates ? [sorted, sought].map(approximate) : [];
  const afterTies = +(side === "right");

  const step = (half: number, advance: number) => {
    for (let i = 0; i < places.length; i++) {
      const at = places[i] + half;
      const a = approximates ? nearSorted[at] : ROUNDED;
      const b = approximates ? nearSought[i] : ROUNDED;
      let precedes = afterTies;
      if (Math.abs(a - b) > 0) precedes = +(a < b);
      else if (a === b && Math.abs(a) < ROUNDED) found[i] = 1;
      else {
        const item = readSought(i);
        const order = compareItems(readSorted(at), item);
        if (order !== 0) precedes = +(order < 0);
        else if (nanClass(item) === 0) found[i] = 1;
      }
      places[i] += advance & -precedes;
    }
  };
  for (let size = length; size > 0; size >>= 1) step(size >> 1, size - (size >> 1));
  return result;
});

/** For each of `sought`, its int32 place in the 1-d `sorted`, and whether an equal item is there, as NaN never is. */
export function locate(sorted: Source, sought: Source, side: Search["side"]): { places: View; found: View } {
  const arrays = [sorted, sought].filter((source) => source instanceof View);
  return apply(searchOp, arrays, { sorted, sought, side });
}
