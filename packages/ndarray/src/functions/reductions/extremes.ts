import {
  castView,
  immediate,
  inMemoryOrder,
  mapRow,
  needsRescue,
  reduce,
  search,
  type View,
} from "@ndkit/engine";
import { foldRows, type SearchName } from "@ndkit/kernels";
import { isComplexDType, isInexact, isNumeric, type NumericDType } from "@ndkit/primitives";
import type { ReduceFunction } from "../../typing.ts";
import { rankTexts } from "../../values/texts.ts";
import {
  checkCountable,
  checkHasItems,
  defineReduction,
  type ReduceOptions,
  type Reduction,
} from "./reduction.ts";

/** The options of {@link argmax} and {@link argmin}. */
export interface SearchOptions extends Omit<ReduceOptions, "axis"> {
  /** The axis to search along. By default the index counts through all items, in row-major order. */
  readonly axis?: number | null;
}

/** The same reduction over numbers: text is replaced by its ranks. `restore` turns a result back into items. */
function overOrderedItems(reduction: Reduction) {
  const { op, view } = reduction;
  checkHasItems(reduction);
  if (isNumeric(view.dtype)) return { ...reduction, restore: (best: View) => castView(best, view.dtype) };
  const { ranks, textsOf } = rankTexts(op, [view]);
  return { ...reduction, view: ranks[0], restore: textsOf };
}

/** For a smaller array, reading it out of order costs less than the check that reordering needs. */
const MIN_REORDERED_ITEMS = 4096;

/** The order of floats decides only between two zeros or two NaNs. So any other extreme may be found in memory's order. */
function extremeOfReals(op: "max" | "min", { view, axes, shape }: Reduction): View {
  const dtype = view.dtype as NumericDType;
  const ordered = isInexact(dtype) && view.size >= MIN_REORDERED_ITEMS ? inMemoryOrder(view, axes) : view;
  const best = reduce(op, dtype, [ordered], axes, shape);
  if (ordered === view) return best;
  const isCertain = mapRow("greater", best.dtype, mapRow("abs", best.dtype, best), immediate("float32", 0));
  return needsRescue(mapRow("logicalNot", "bool", isCertain)) ? reduce(op, dtype, [view], axes, shape) : best;
}

function defineExtreme(op: "max" | "min") {
  return defineReduction(op, [], (reduction) => {
    const ordered = overOrderedItems(reduction);
    const { view, axes, shape, restore } = ordered;
    // Complex items that hold NaN are not all alike, and only a search gives the first.
    return restore(
      isComplexDType(view.dtype)
        ? search(foldRows[op].search, view, axes, shape)[0]
        : extremeOfReals(op, ordered),
    );
  });
}

function defineSearch(op: SearchName) {
  const find = (reduction: Reduction) => {
    const { view, axes, shape } = overOrderedItems(reduction);
    checkCountable(reduction);
    return search(op, view, axes, shape)[1];
  };
  return defineReduction(op, [], find, { isSearch: true, gradient: "constant" });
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
export const max: ReduceFunction<"same", ReduceOptions> = defineExtreme("max");

/** The least item, with the same rules as {@link max}. */
export const min: ReduceFunction<"same", ReduceOptions> = defineExtreme("min");

/**
 * The int32 index of the first greatest item, or of the first NaN. Items are ordered as for {@link max}.
 *
 * @throws {@link ShapeError} if there are no items to compare.
 * @example
 * import { argmax } from "@ndkit/ndarray";
 * argmax([[1, 9, 9], [7, 2, 3]], { axis: 1 }).toArray(); // => [1, 0]
 */
export const argmax: ReduceFunction<"index", SearchOptions> = defineSearch("argmax");

/** The int32 index of the first least item, or of the first NaN. */
export const argmin: ReduceFunction<"index", SearchOptions> = defineSearch("argmin");
