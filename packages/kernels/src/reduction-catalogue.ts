// The kernels that combine many items into one: folds, searches and products.
import { dtypes, isNumeric, type NumericDType } from "@ndkit/primitives";
import { accepts, cached, elementwiseKernel } from "./catalogue.ts";
import type { Kernel, ProductKernel, ReduceKernel } from "./language/templates.ts";
import { partsOf, termOf } from "./language/term.ts";
import type { Scalar } from "./language/value.ts";
import { isHalf } from "./ops/casts.ts";
import { type ElementwiseName, elementwiseRows } from "./ops/elementwise.ts";
import {
  type FoldName,
  type FoldRow,
  foldRows,
  keepBest,
  type SearchName,
  searchRows,
} from "./ops/reductions.ts";

export const foldKernel = cached((op: FoldName, dtype: NumericDType): ReduceKernel => {
  const { folds, identity }: FoldRow = foldRows[op];
  const step = elementwiseKernel(folds, dtype);
  return {
    template: "reduce",
    name: `${op}_${dtype}`,
    inputs: [dtype],
    outputs: [dtype],
    // NumPy's sums begin at 0, so a sum of negative zeros is positive.
    start: ([item]) => [identity === 0 ? termOf(partsOf(item).map((part) => part.add(0))) : item],
    combine: ([a], [b]) => [step.body([a, b])],
  };
});

/** `first` finds the best item and position of each tile, and `merge` the best among those. */
export const searchKernels = cached((op: SearchName, dtype: NumericDType) => {
  const first: ReduceKernel = {
    template: "reduce",
    name: `${op}_${dtype}`,
    inputs: [dtype],
    outputs: [dtype, "int32"],
    start: ([item], position) => [item, position],
    combine: (a, b) => keepBest(searchRows[op], a, b),
  };
  const merge: ReduceKernel = {
    ...first,
    name: `${first.name}_merge`,
    inputs: first.outputs,
    start: (best) => best,
  };
  return { first, merge };
});

function productKernel(type: Scalar): ProductKernel {
  return { template: "product", name: `matmul_${type}`, inputs: [type, type], outputs: [type], type };
}

/** Integer products wrap, so these two integer types give the right low bits for all the others. */
export const productKernels = {
  int32: productKernel("int32"),
  int64: productKernel("int64"),
  float32: productKernel("float32"),
  float64: productKernel("float64"),
};

/** Every kernel here that can be requested, in families. */
export function reductionFamilies(): Map<string, Kernel[]> {
  const acceptedBy = (op: ElementwiseName) =>
    dtypes.filter(isNumeric).filter((dtype) => !isHalf(dtype) && accepts(elementwiseRows[op], dtype));
  const families = new Map<string, Kernel[]>([["matmul", Object.values(productKernels)]]);
  for (const op of Object.keys(foldRows) as FoldName[]) {
    families.set(
      op,
      acceptedBy(foldRows[op].folds).map((dtype) => foldKernel(op, dtype)),
    );
  }
  for (const op of Object.keys(searchRows) as SearchName[]) {
    families.set(
      op,
      acceptedBy("maximum")
        .filter((dtype) => !dtype.startsWith("complex"))
        .flatMap((dtype) => Object.values(searchKernels(op, dtype))),
    );
  }
  return families;
}
