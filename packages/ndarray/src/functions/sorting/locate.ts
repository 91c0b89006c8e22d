// Binary search by the items' true values, whatever their dtypes.
import { apply, contiguous, host, immediate, routine, View } from "@ndkit/engine";
import { Complex, isComplexDType } from "@ndkit/primitives";
import { isExactInFloat64 } from "../../values/dtypes.ts";
import { readNumbers } from "../../values/indices.ts";
import { itemReader, type Scalar } from "../../values/items.ts";
import type { Source } from "../../values/operands.ts";
import { bisectOp, type Wanted } from "./bisect.ts";

type Real = Exclude<Scalar, Complex>;

/** From this magnitude on, a float64 may stand for several integers. */
const ROUNDED = 2 ** 53;
/** A search that reads items as they are takes about as long as converting this many to float64. */
const ITEMS_PER_SEARCH = 1000;
/** A bisection takes at least as long as this many steps of a merge. */
const STEPS_PER_SEARCH = 4;
/** For fewer searches, a loop in JavaScript is quicker than starting the kernels. */
const MIN_KERNEL_SEARCHES = 64;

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

const isView = (source: Source) => source instanceof View;

const isComplex = (source: Source) =>
  source instanceof View ? isComplexDType(source.dtype) : source.kind === "Complex";

interface Search {
  readonly sorted: Source;
  readonly sought: Source;
  readonly wanted: Wanted;
}

/** Whether the sorted item at `at` comes before the sought item `i`, by the items themselves. */
type ExactOrder = (at: number, i: number) => boolean;

/** 1 if the sorted item comes first, and otherwise 0. Their float64 approximations `a` and `b` decide, unless they tie. */
function precedence(
  a: number,
  b: number,
  afterTies: boolean,
  exactOrder: ExactOrder,
  at: number,
  i: number,
): number {
  let precedes = +(a < b);
  if (!(Math.abs(a - b) > 0)) precedes = +(a === b && Math.abs(a) < ROUNDED ? afterTies : exactOrder(at, i));
  return precedes;
}

/** All the searches take each step together, and without a branch, so that their reads from memory overlap. */
function bisect(
  places: Int32Array,
  length: number,
  sorted: Float64Array,
  sought: Float64Array,
  afterTies: boolean,
  exactOrder: ExactOrder,
): void {
  for (let i = 0; i < places.length; i++) places[i] = 0;
  for (let size = length; size > 0; size >>= 1) {
    const half = size >> 1;
    for (let i = 0; i < places.length; i++) {
      const at = places[i] + half;
      const a = sorted.length === 0 ? Number.NaN : sorted[at];
      const b = sorted.length === 0 ? Number.NaN : sought[i];
      places[i] += (size - half) & -precedence(a, b, afterTies, exactOrder, at, i);
    }
  }
}

/** Strictly, since equal approximations do not show the order of their items. */
function isAscending(items: Float64Array): boolean {
  for (let i = 1; i < items.length; i++) if (!(items[i - 1] < items[i])) return false;
  return true;
}

/** As {@link bisect}, where the sought items ascend, so that each search goes on from where the last one ended. */
function merge(
  places: Int32Array,
  sorted: Float64Array,
  sought: Float64Array,
  afterTies: boolean,
  exactOrder: ExactOrder,
): void {
  for (let at = 0, i = 0; i < places.length; ) {
    places[i] = at;
    const precedes = at < sorted.length ? precedence(sorted[at], sought[i], afterTies, exactOrder, at, i) : 0;
    at += precedes;
    i += 1 - precedes;
  }
}

const NO_NUMBERS = new Float64Array(0);

/** It gives the places, or else whether an equal item is at each, as NaN never is. */
const searchOp = routine(
  "searchsorted",
  (_, { sorted, sought, wanted }: Search) => {
    const result = host.allocate("int32", sought.shape);
    const places = host.write(result, "int32");
    const length = sorted.shape[0];
    const approximates =
      places.length * ITEMS_PER_SEARCH >= length && !isComplex(sorted) && !isComplex(sought);
    const nearSorted = approximates ? approximate(sorted) : NO_NUMBERS;
    const nearSought = approximates ? approximate(sought) : NO_NUMBERS;
    let readers: ReturnType<typeof readerOf>[] | undefined;
    const itemOf = (which: 0 | 1, index: number) => {
      readers ??= [readerOf(sorted), readerOf(sought)];
      return readers[which](index);
    };
    const order = (at: number, i: number) => compareItems(itemOf(0, at), itemOf(1, i));
    const afterTies = wanted === "right";
    const exactOrder: ExactOrder = (at, i) => order(at, i) < +afterTies;
    const merges = approximates && places.length * STEPS_PER_SEARCH >= length && isAscending(nearSought);
    if (merges) merge(places, nearSorted, nearSought, afterTies, exactOrder);
    else bisect(places, length, nearSorted, nearSought, afterTies, exactOrder);
    if (wanted !== "presence") return result;

    const presence = host.allocate("bool", sought.shape);
    const found = host.write(presence, "bool");
    for (let i = 0; i < places.length; i++) {
      const at = places[i];
      if (at === length) found[i] = 0;
      else if (approximates && Math.abs(nearSought[i]) < ROUNDED)
        found[i] = +(nearSorted[at] === nearSought[i]);
      else found[i] = +(order(at, i) === 0 && nanClass(itemOf(1, i)) === 0);
    }
    host.free(result);
    return presence;
  },
  { gradient: "constant" },
);

/** The place of one number. The sorted items are read where they lie, so each is already its own value. */
const placeOp = routine(
  "searchsorted",
  (inputs, afterTies: boolean) => {
    const sought = host.peek(inputs[1], inputs[1].dtype as "float64")[inputs[1].offset];
    const sorted = inputs[0];
    const items = host.peek(sorted, sorted.dtype as "float64");
    const stride = sorted.strides[0];
    let place = 0;
    for (let size = sorted.size; size > 0; size >>= 1) {
      const item = items[sorted.offset + (place + (size >> 1)) * stride];
      const precedes = Number.isNaN(sought)
        ? afterTies || !Number.isNaN(item)
        : item < sought || (afterTies && item === sought);
      if (precedes) place += size - (size >> 1);
    }
    return immediate("int32", place);
  },
  { gradient: "constant" },
);

const holdsNumbers = ({ dtype }: View) => dtype === "float64" || dtype === "float32" || dtype === "int32";

/** For each of `sought`, its int32 place in the 1-d `sorted`, or whether it is there. */
export function locate(sorted: Source, sought: Source, wanted: Wanted): View {
  if (sorted instanceof View && sought instanceof View) {
    if (sought.ndim === 0 && wanted !== "presence" && holdsNumbers(sorted) && holdsNumbers(sought))
      return apply(placeOp, [sorted, sought], wanted === "right");
    const areMany = sought.size >= Math.max(MIN_KERNEL_SEARCHES, sorted.size / ITEMS_PER_SEARCH);
    if (areMany && sorted.size > 1 && isExactInFloat64(sorted.dtype) && isExactInFloat64(sought.dtype))
      return apply(bisectOp, [sorted, sought], wanted);
  }
  return apply(searchOp, [sorted, sought].filter(isView), { sorted, sought, wanted });
}
