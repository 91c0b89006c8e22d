// Turns the rows of the op tables into kernels. A kernel is made on first request and then kept, so
// backends can hang their compiled code on its identity.
import { type DType, dtypeInfo, dtypes, isNumeric, type NumericDType, realDType } from "@ndkit/primitives";
import type { Kernel, MapKernel } from "./language/templates.ts";
import type { Term } from "./language/term.ts";
import type { Value } from "./language/value.ts";
import { cast, isHalf } from "./ops/casts.ts";
import { exactOrder } from "./ops/comparison.ts";
import { type ElementwiseName, elementwiseRows } from "./ops/elementwise.ts";
import type { ElementwiseRow } from "./ops/row.ts";

export function cached<A, B, K>(make: (a: A, b: B) => K): (a: A, b: B) => K {
  const made = new Map<A, Map<B, K>>();
  return (a, b) => {
    const known = made.get(a)?.get(b);
    if (known !== undefined) return known;
    const kernel = make(a, b);
    made.set(a, (made.get(a) ?? new Map()).set(b, kernel));
    return kernel;
  };
}

/** The dtype in which the items of `dtype` are computed. */
export function workingDType(dtype: NumericDType): NumericDType {
  return isHalf(dtype) ? "float32" : dtype;
}

/** Whether a row has a body for this dtype. */
export function accepts(row: ElementwiseRow, dtype: DType): dtype is NumericDType {
  const { kind } = dtypeInfo[dtype];
  return kind === "complex" ? row.complex !== undefined : row.kinds.includes(kind);
}

/** The dtype of a row's result, given that of its operands. */
export function resultDType(row: ElementwiseRow, dtype: NumericDType): NumericDType {
  if (row.result === "bool") return "bool";
  return row.result === "real" ? realDType(dtype) : dtype;
}

/** `dtype` must be a working dtype that the row accepts. */
export const elementwiseKernel = cached((op: ElementwiseName, dtype: NumericDType): MapKernel => {
  const row: ElementwiseRow = elementwiseRows[op];
  const body = (dtypeInfo[dtype].kind === "complex" ? row.complex : row.body) as (...items: Term[]) => Term;
  return {
    template: "map",
    name: `${op}_${dtype}`,
    inputs: Array.from({ length: row.body.length }, (_, i) => (i === 0 && row.conditional ? "bool" : dtype)),
    outputs: [resultDType(row, dtype)],
    body: (items) => body(...items),
  };
});

export const castKernel = cached(
  (from: NumericDType, to: NumericDType): MapKernel => ({
    template: "map",
    name: `cast_${from}_${to}`,
    inputs: [from],
    outputs: [to],
    body: ([item]) => cast(item, from, to),
  }),
);

const orderedDTypes = ["int64", "uint64", "float64"] as const;
export type OrderedDType = (typeof orderedDTypes)[number];

/** Gives a float64 with the sign of `a − b`, for two different 64-bit dtypes. */
export const orderKernel = cached(
  (a: OrderedDType, b: OrderedDType): MapKernel => ({
    template: "map",
    name: `order_${a}_${b}`,
    inputs: [a, b],
    outputs: ["float64"],
    body: (items) => exactOrder(items[0] as Value, items[1] as Value),
  }),
);

/** Every map kernel that can be requested, in families: what has to be compiled ahead of time. */
export function mapFamilies(): Map<string, Kernel[]> {
  const numeric = dtypes.filter(isNumeric);
  const acceptedBy = (op: ElementwiseName) =>
    numeric.filter((dtype) => !isHalf(dtype) && accepts(elementwiseRows[op], dtype));
  const between = <D>(choices: readonly D[], make: (a: D, b: D) => Kernel) =>
    choices.flatMap((a) => choices.filter((b) => a !== b).map((b) => make(a, b)));

  const families = new Map<string, Kernel[]>([
    ["cast", between(numeric, castKernel)],
    ["order", between(orderedDTypes, orderKernel)],
  ]);
  const add = <Name extends string>(rows: Record<Name, unknown>, kernelsOf: (op: Name) => Kernel[]) => {
    for (const op of Object.keys(rows) as Name[]) families.set(op, kernelsOf(op));
  };
  add(elementwiseRows, (op) => acceptedBy(op).map((dtype) => elementwiseKernel(op, dtype)));
  return families;
}
