import { foldRows, type SearchName, searchKernels } from "@ndkit/kernels";
import { isComplexDType, isNumeric, type NumericDType } from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";
import { castView } from "../../engine/compute.ts";
import { reduce } from "../../engine/reduce.ts";
import type { View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import type { ReduceFunction } from "../../typing.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { rankTexts } from "../../values/texts.ts";
import { checkCountable, fold, type ReduceOptions, type Reduction, readReduction } from "./reduction.ts";

/** The options of {@link argmax} and {@link argmin}. */
export interface SearchOptions extends Omit<ReduceOptions, "axis"> {
  /** The axis to search along. By default the index counts through all items, in row-major order. */
  readonly axis?: number | null;
}

/** A reduction of numbers that have the order of the items. `restore` turns some of them back into items. */
function asContest(reduction: Reduction) {
  const { op, view, axes, count } = reduction;
  if (count === 0) {
    throw new ShapeError(
      `${op}: there are no items along axes ${formatShape(axes)} of ${formatShape(view.shape)}`,
    );
  }
  if (isNumeric(view.dtype)) return { ...reduction, restore: (best: View) => castView(best, view.dtype) };
  const { ranks, textsOf } = rankTexts(op, [view]);
  return { ...reduction, view: ranks[0], restore: textsOf };
}

/** The best items, and their positions. */
function search(name: SearchName, { view, axes, shape }: Reduction): View[] {
  const { first, merge } = searchKernels(name, view.dtype as NumericDType);
  return reduce(first, merge, view, axes, shape);
}

function applyExtreme(op: "max" | "min", x: Operand, options?: ReduceOptions): NDArray {
  const contest = asContest(readReduction(op, x, options));
  const dtype = contest.view.dtype as NumericDType;
  // Complex items that hold NaN are not all alike, and only a search gives the first.
  const best = isComplexDType(dtype) ? search(foldRows[op].search, contest)[0] : fold(op, contest, dtype);
  return deliver(op, contest.restore(best), options?.out);
}

function applySearch(op: SearchName, x: Operand, options?: SearchOptions): NDArray {
  const contest = asContest(readReduction(op, x, options, [], false));
  checkCountable(contest);
  return deliver(op, search(op, contest)[1], options?.out);
}

/**
 * The greatest item, or NaN if there is one. Complex items are ordered by their real parts and then their
 * imaginary ones, and text by its code points or bytes.
 *
 * @throws {@link ShapeError} if there are no items to compare.
 * @example
 * import { max } from "@ndkit/ndarray";
 * max([[1, 9], [7, 2]], { axis: 0 }).toArray(); // => [7, 9]
 * max(["pear", "apple"]).item(); // => "pear"
 */
export const max: ReduceFunction<"same", ReduceOptions> = (x, options) => applyExtreme("max", x, options);

/** The least item, with the same rules as {@link max}. */
export const min: ReduceFunction<"same", ReduceOptions> = (x, options) => applyExtreme("min", x, options);

/**
 * The int32 index of the first greatest item, or of the first NaN. Items are ordered as for {@link max}.
 *
 * @throws {@link ShapeError} if there are no items to compare.
 * @example
 * import { argmax } from "@ndkit/ndarray";
 * argmax([[1, 9, 9], [7, 2, 3]], { axis: 1 }).toArray(); // => [1, 0]
 */
export const argmax: ReduceFunction<"index", SearchOptions> = (x, options) =>
  applySearch("argmax", x, options);

/** The int32 index of the first least item, or of the first NaN. */
export const argmin: ReduceFunction<"index", SearchOptions> = (x, options) =>
  applySearch("argmin", x, options);
