// The kernels that combine many items into one: folds, scans and searches.
import {
  dtypeInfo,
  dtypes,
  isComplexDType,
  isHalf,
  isInexact,
  isNumeric,
  type NumericDType,
} from "@ndkit/primitives";
import { inline } from "../language/loop.ts";
import type { Kernel, ReduceKernel, ScanKernel } from "../language/templates.ts";
import { partsOf, selectTerm, type Term, termOf } from "../language/term.ts";
import { select, type Value } from "../language/value.ts";
import { cast } from "../ops/casts.ts";
import { elementwiseRows } from "../ops/elementwise.ts";
import {
  type FoldName,
  type FoldRow,
  foldRows,
  inexactDTypes,
  type SearchName,
  type SummandName,
  searchRows,
  summandRows,
} from "../ops/reductions.ts";
import { cached } from "./cached.ts";
import { accepts, elementwiseKernel, termKernel, workingDType } from "./maps.ts";

export const foldKernel = cached((op: FoldName, dtype: NumericDType): ReduceKernel => {
  const step = elementwiseKernel(foldRows[op].folds, dtype);
  return {
    template: "reduce",
    name: `${op}_${dtype}`,
    inputs: [dtype],
    outputs: [dtype],
    // Which of two zeros or two NaNs is the greatest depends on their order.
    isIdempotent: op !== "sum" && op !== "prod" && !isInexact(dtype),
    // NumPy's sums begin at 0, so a sum of negative zeros is positive.
    start: ([item]) => [op === "sum" ? termOf(partsOf(item).map((part) => part.add(0))) : item],
    // `maximum` tests its first operand for NaN. If that is the new item, the test need not wait for the state.
    combine: ([a], [b]) => [op === "max" || op === "min" ? inline(step, b, a) : inline(step, a, b)],
  };
});

/** `first` sums the terms of each tile, and `merge` those sums. */
export const summandKernels = cached((op: SummandName, dtype: NumericDType) => {
  const term = termKernel(op, dtype);
  const merge = foldKernel("sum", term.outputs[0]);
  const first: ReduceKernel = {
    ...merge,
    name: `${op}_${dtype}`,
    inputs: term.inputs,
    // A square is never a negative zero, so it can start a sum as it is.
    start: (items, position) =>
      summandRows[op].result === "real"
        ? [inline(term, ...items)]
        : merge.start([inline(term, ...items)], position),
  };
  return { first, merge };
});

const searchKernelsIn = cached((op: SearchName, dtype: NumericDType) => {
  const [noBetter, differs] = [searchRows[op], "notEqual" as const].map((row) =>
    elementwiseKernel(row, dtype),
  );
  // Nothing beats NaN, so that the position found is that of the item `max` or `min` gives.
  const yields = (a: Term, b: Term) => (inline(noBetter, a, b) as Value).or(inline(differs, b, b) as Value);
  const first: ReduceKernel = {
    template: "reduce",
    name: `${op}_${dtype}`,
    inputs: [dtype],
    outputs: [dtype, "int32"],
    isIdempotent: true,
    start: ([item], position) => [item, position],
    combine: (a, b, inOrder) => {
      // A tie goes to the earlier position.
      let keepsA = yields(b[0], a[0]);
      if (!inOrder) keepsA = select((b[1] as Value).less(a[1] as Value), yields(a[0], b[0]).not(), keepsA);
      return a.map((term, i) => selectTerm(keepsA, term, b[i]));
    },
  };
  const merge: ReduceKernel = {
    ...first,
    name: `${first.name}_merge`,
    inputs: first.outputs,
    start: (best) => best,
  };
  return { first, merge };
});

/** Searches take long to compile, so narrow dtypes share the kernels of wider ones that hold them exactly. */
function searchedDType(dtype: NumericDType): NumericDType {
  if (dtype === "complex64") return "complex128";
  return dtypeInfo[workingDType(dtype)].itemSize < 4 ? "int32" : workingDType(dtype);
}

/**
 * `first` finds the best item and position of each tile, and `merge` the best among those. The item may come
 * back in a wider dtype.
 */
export function searchKernels(op: SearchName, dtype: NumericDType) {
  return searchKernelsIn(op, searchedDType(dtype));
}

/** Carried in single precision, a running sum would drift, and stall at 2^24 times its items. */
const carriers: Partial<Record<NumericDType, NumericDType>> = { float32: "float64", complex64: "complex128" };

/** `running` gives the total after each item, and `last` only the final one. */
export const scanKernels = cached((op: FoldName, dtype: NumericDType) => {
  const carrier = (op === "sum" && carriers[dtype]) || dtype;
  const step = elementwiseKernel(foldRows[op].folds, carrier);
  const running: ScanKernel = {
    template: "scan",
    name: `running_${op}_${dtype}`,
    inOrder: "inOrder" in foldRows[op] && isInexact(dtype),
    inputs: [dtype],
    outputs: [dtype, carrier],
    start: (item) => cast(item, dtype, carrier),
    combine: (a, b) => inline(step, a, b),
    finish: (total) => cast(total, carrier, dtype),
  };
  const last: ScanKernel = { ...running, name: `${op}_${dtype}`, outputs: [carrier], finish: undefined };
  return { running, last };
});

function foldFamily(op: FoldName, working: NumericDType[]): Kernel[] {
  const { folds, widens, inOrder, isInexact, search }: FoldRow = foldRows[op];
  // Integer totals wrap, so int64 gives the right low bits for all the others.
  const scanned = ["int64", ...inexactDTypes] as const;
  const scans = widens ? scanned.map((dtype) => scanKernels(op, dtype)) : [];
  // The best complex item is found by a search.
  const folded = (isInexact ? inexactDTypes : working).filter(
    (dtype) => accepts(elementwiseRows[folds], dtype) && !(search && isComplexDType(dtype)),
  );
  return [
    ...(inOrder ? scans.map(({ last }) => last) : folded.map((dtype) => foldKernel(op, dtype))),
    ...scans.map(({ running }) => running),
  ];
}

/** Every kernel here that can be requested, in families. */
export function reductionFamilies(): Map<string, Kernel[]> {
  const working = dtypes.filter(isNumeric).filter((dtype) => !isHalf(dtype));
  const families = new Map<string, Kernel[]>();
  const add = <Name extends string>(rows: Record<Name, unknown>, kernelsOf: (op: Name) => Kernel[]) => {
    for (const op of Object.keys(rows) as Name[]) families.set(op, kernelsOf(op));
  };
  add(foldRows, (op) => foldFamily(op, working));
  add(summandRows, (op) => summandRows[op].dtypes.map((dtype) => summandKernels(op, dtype).first));
  const searched = [...new Set(working.map(searchedDType))];
  add(searchRows, (op) => searched.flatMap((dtype) => Object.values(searchKernels(op, dtype))));
  return families;
}
