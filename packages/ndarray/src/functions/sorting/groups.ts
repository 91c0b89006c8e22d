// Groups equal items, or equal sub-arrays, by sorting them. The unique functions and the set operations rest on this.
import {
  along,
  apply,
  castView,
  checkHeap,
  composite,
  compress,
  concatViews,
  contiguous,
  copyInto,
  gatherAlong,
  host,
  immediate,
  mapRow,
  nonzeroPositions,
  permute,
  reduce,
  reshapeView,
  routine,
  scan,
  scatter,
  type View,
  zerosView,
} from "@ndkit/engine";
import { isComplexDType, isInexact, isNumeric } from "@ndkit/primitives";
import { allAxes, checkLimits, otherAxes, sizeOf, span } from "@ndkit/shape";
import { asOneRow } from "../../values/axes.ts";
import { isWideInteger } from "../../values/dtypes.ts";
import { rankTexts } from "../../values/texts.ts";
import { orderByKeys, sortRows } from "./rows.ts";

/** The groups in ascending order. Each part is worked out only if it is asked for. */
export interface Groups {
  /** The first member of each. */
  values(): View;
  counts(): View;
  /** Where the first member of each lies. */
  indices(): View;
  /** The group of each member. */
  inverse(): View;
}

interface Grouping {
  readonly op: string;
  readonly equalNan: boolean;
}

/** Whether each of the sorted items, or each sorted row of a matrix, differs from the one before. */
function findFirsts(sorted: View, equalNan: boolean): View {
  const { dtype } = sorted;
  const [later, earlier] = [along(sorted, 0, span(1)), along(sorted, 0, span(0, -1))];
  let differs = mapRow("notEqual", dtype, later, earlier);
  if (equalNan && isInexact(dtype)) {
    const areNan = mapRow(
      "logicalAnd",
      "bool",
      mapRow("isnan", dtype, later),
      mapRow("isnan", dtype, earlier),
    );
    differs = mapRow("greater", "bool", differs, areNan);
  }
  const isFirst = zerosView("bool", [sorted.shape[0]]);
  copyInto(along(isFirst, 0, span(0, 1)), immediate("bool", 1));
  copyInto(
    along(isFirst, 0, span(1)),
    sorted.ndim === 1 ? differs : reduce("any", "bool", [differs], [1], [later.shape[0]]),
  );
  return isFirst;
}

const sortItemsOp = composite("groups", ([keys], { op, equalNan }: Grouping) => {
  const sorted = sortRows(op, keys, "items");
  return [sorted, findFirsts(sorted, equalNan)];
});

const firstRowsOp = composite("rowGroups", ([rows, order], { op, equalNan }: Grouping) =>
  findFirsts(gatherAlong(op, rows, 0, order), equalNan),
);

/** Its inputs are where each group starts, and the number of members. */
const countsOp = composite("groupCounts", ([starts, size], op: string) => {
  const ends = concatViews(op, [starts, reshapeView(size, [1])], 0, "int32");
  return mapRow("subtract", "int32", along(ends, 0, span(1)), starts);
});

const inverseOp = composite("groupInverse", ([order, isFirst], op: string) => {
  const counted = scan(isFirst, { name: "sum", dtype: "int32", axis: 0, includeInitial: false });
  const groups = mapRow("subtract", "int32", counted, immediate("int32", 1));
  return scatter(zerosView("int32", order.shape), groups, [order], {
    op,
    axes: [0],
    place: 0,
    action: "write",
  });
});

/** @param findOrder Gives the indices that sort the members. */
function groupsFrom(op: string, isFirst: View, findOrder: () => View) {
  let known: View | undefined;
  const order = () => {
    known ??= findOrder();
    return known;
  };
  return {
    counts: () => apply(countsOp, [nonzeroPositions(op, isFirst), immediate("int32", isFirst.size)], op),
    indices: () => compress(op, order(), isFirst),
    inverse: () => apply(inverseOp, [order(), isFirst], op),
  };
}

/** The items of an array of any shape, counted in row-major order. */
export function groupItems(op: string, view: View, equalNan: boolean): Groups {
  const items = asOneRow(op, view);
  const texts = isNumeric(items.dtype) ? undefined : rankTexts(op, [items]);
  const keys = texts?.ranks[0] ?? items;
  const [sorted, isFirst] = apply(sortItemsOp, [keys], { op, equalNan });
  const { counts, indices, inverse } = groupsFrom(op, isFirst, () => sortRows(op, keys, "indices"));
  return {
    values() {
      const values = compress(op, sorted, isFirst);
      return texts?.textsOf(values) ?? values;
    },
    counts,
    indices,
    inverse: () => reshapeView(inverse(), view.shape),
  };
}

/** The heap that a comparison sort takes for each item. */
const SORTED_BYTES = 16;
const MIN_ROWS_PER_COLUMN = 8;

/**
 * The indices that put the rows of a matrix in lexicographic order, with NaN last. A comparison stops at the first
 * difference, where a radix sort would make a pass for every column.
 */
const orderRowsOp = routine(
  "orderRows",
  ([rows], op: string) => {
    const [count, width] = rows.shape;
    checkHeap(op, SORTED_BYTES * count);
    const matrix = contiguous(castView(rows, "float64"));
    const items = host.read(matrix, "float64");
    const result = host.allocate("int32", [count]);
    const order = host.write(result, "int32");
    for (let i = 0; i < count; i++) order[i] = i;
    order.sort((first, second) => {
      for (let i = 0; i < width; i++) {
        const a = items[matrix.offset + first * width + i];
        const b = items[matrix.offset + second * width + i];
        if (a < b) return -1;
        if (a > b) return 1;
        if (Number.isNaN(a) !== Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1;
      }
      return first - second;
    });
    return result;
  },
  { gradient: "constant" },
);

/** The same order, by a sort of each column. */
const orderByColumnsOp = composite(
  "orderRows",
  ([rows], op: string) =>
    orderByKeys(
      op,
      allAxes(rows.shape[1]).map((column) => along(rows, 1, -1 - column)),
    ),
  { gradient: "constant" },
);

/** Comparing rows takes about log₂ n slow steps for each, and a radix sort a quick one for each item. */
const hasFewColumns = ({ shape: [count, width] }: View) =>
  width > 0 && count >= MIN_ROWS_PER_COLUMN * width && width <= 2 * Math.log2(count);

/** The sub-arrays along an axis. */
export function groupSubarrays(op: string, view: View, axis: number, equalNan: boolean): Groups {
  const shape = checkLimits(op, [view.shape[axis], sizeOf(view.shape.toSpliced(axis, 1))]);
  const rows = reshapeView(permute(view, [axis, ...otherAxes(view.ndim, [axis])]), shape);
  // What float64 cannot hold is replaced by its rank.
  const isRanked = !isNumeric(view.dtype) || isComplexDType(view.dtype) || isWideInteger(view.dtype);
  const keys = isRanked ? groupItems(op, rows, equalNan).inverse() : rows;
  const order = apply(hasFewColumns(keys) ? orderByColumnsOp : orderRowsOp, [keys], op);
  const isFirst = apply(firstRowsOp, [keys, order], { op, equalNan });
  const { counts, indices, inverse } = groupsFrom(op, isFirst, () => order);
  return { values: () => gatherAlong(op, view, axis, indices()), counts, indices, inverse };
}
