// Finds the gradient of any op. The engine's own are here, and those of other packages are traits of their ops.
import { type Gradient, type Op, ops, type View } from "@ndkit/engine";
import { isInexact } from "@ndkit/primitives";
import { convolveRule } from "./convolve.ts";
import { gemmRule, quantizedGemmRule } from "./gemm.ts";
import { concatRule, gatherRule, gradientOfAssign, scatterRule, sortRule } from "./indexing.ts";
import { gradientOfMap } from "./maps.ts";
import { gradientOfReduction, gradientOfScan } from "./reductions.ts";

/** Undefined stands for an op's own composition. */
type Choose<Params, Result> = (
  params: Params,
  inputs: readonly View[],
) => Gradient<Params, Result> | undefined;

type Rules = {
  [Name in keyof typeof ops]: (typeof ops)[Name] extends Op<infer Params, infer Result>
    ? Choose<Params, Result> | "is a view" | "has no inputs"
    : never;
};

const rules: Rules = {
  // A variable's cotangent is laid out as its storage is.
  reshape: "is a view",
  permute: "is a view",
  slice: "is a view",
  broadcast: "is a view",
  window: "is a view",
  bitcast: "is a view",

  constant: "has no inputs",
  // An input would only say where it is to lie.
  zeros: () => "constant",
  empty: "has no inputs",
  iota: () => ({ refusal: "arange: has no gradient" }),

  map: gradientOfMap,
  guard: () => "constant",
  reduce: gradientOfReduction,
  scan: gradientOfScan,
  gemm: (dtype) => (isInexact(dtype) ? gemmRule : "constant"),
  quantizedGemm: () => quantizedGemmRule,
  convolve: ({ dtype }) => (isInexact(dtype) ? convolveRule : "constant"),
  gather: () => gatherRule,
  concat: ({ dtype }) => (isInexact(dtype) ? concatRule : "constant"),
  // It is a concat for each axis, whose cotangents are views.
  pad: () => undefined,

  assign: gradientOfAssign,
  scatter: () => scatterRule,

  sort: ({ givesIndices }) => (givesIndices ? "constant" : sortRule),
  nonzero: () => "constant",
};

const byOp = new Map<unknown, unknown>(
  Object.entries(ops).map(([name, op]) => [op, rules[name as keyof Rules]]),
);

/** Gives undefined for a composite that is differentiated through its composition. */
export function gradientOf<Params, Result>(
  op: Op<Params, Result>,
  inputs: readonly View[],
  params: Params,
): Gradient<Params, Result> | undefined {
  const choose = byOp.get(op);
  if (typeof choose === "function") return (choose as Choose<Params, Result>)(params, inputs);
  return (
    op.traits.gradient ?? (op.kind === "composite" ? undefined : { refusal: `${op.name}: has no gradient` })
  );
}
