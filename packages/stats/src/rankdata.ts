import {
  along,
  apply,
  composite,
  contiguous,
  gather,
  host,
  immediate,
  mapRow,
  positionsUpTo,
  reduce,
  reshapeView,
  routine,
  swapAxes,
  unlikely,
  type View,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { asOneRow, type Result, sortRows, toView } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkChoice, checkOptions } from "@ndkit/primitives";
import { checkLimits, normalizeAxis, span } from "@ndkit/shape";
import { checkReals } from "./arguments.ts";

const op = "rankdata";
const OPTIONS = ["method", "axis", "nanPolicy"];
const METHODS = ["average", "min", "max", "dense", "ordinal"] as const;
const POLICIES = ["propagate", "omit", "raise"] as const;

/** The options of {@link rankdata}. */
export interface RankOptions {
  /**
   * What equal items get: the `"average"` of their ranks, which is the default, the `"min"` or the `"max"` of them,
   * one more than the rank before (`"dense"`), or each its own, in the order that they come (`"ordinal"`).
   */
  readonly method?: (typeof METHODS)[number];
  /** The axis to rank along. By default all the items are ranked together, and the result is a vector. */
  readonly axis?: number | null;
  /** Whether a NaN makes all the ranks beside it NaN, which is the default, makes only its own so, or throws. */
  readonly nanPolicy?: (typeof POLICIES)[number];
}

type Ranking = Required<Omit<RankOptions, "axis">>;

/** For a matrix: the indices that sort each row, whether each sorted item equals the next, and each row's count of NaN. */
const orderOp = composite(
  op,
  ([rows], nanPolicy: Ranking["nanPolicy"]): View[] => {
    const { dtype, shape } = rows;
    const missing = reduce("count", "bool", [mapRow("isnan", dtype, rows)], [1], [shape[0]]);
    if (nanPolicy === "raise" && unlikely(mapRow("greater", "int32", missing, immediate("int32", 0)))) {
      throw new ArgumentError(`${op}: expected no NaN, since nanPolicy is "raise", but received some`);
    }
    const order = sortRows(op, rows, "indices");
    const sorted =
      shape[0] === 1
        ? gather(along(rows, 0, 0), [order], { op, axes: [0], place: 0 })
        : gather(rows, [reshapeView(positionsUpTo(shape[0]), [shape[0], 1]), order], {
            op,
            axes: [0, 1],
            place: 0,
          });
    return [order, mapRow("equal", dtype, along(sorted, 1, span(0, -1)), along(sorted, 1, span(1))), missing];
  },
  { gradient: "constant" },
);

/** Walks each row in order, a run of equal items at a time. Its inputs are what `orderOp` gives. */
const assignOp = routine(op, (inputs, { method, nanPolicy }: Ranking) => {
  const [rows, length] = inputs[0].shape;
  const order = host.read(inputs[0], "int32");
  const ties = host.read(inputs[1], "bool");
  const missing = host.read(inputs[2], "int32");
  const result = host.allocate("float64", [rows, length]);
  const ranks = host.write(result, "float64");
  const [joinsTies, isDense] = [method !== "ordinal", method === "dense"];
  const towardsLast = method === "average" ? 0.5 : method === "max" ? 1 : 0;
  for (let row = 0; row < rows; row++) {
    const [at, tiesAt] = [row * length, row * (length - 1)];
    if (missing[row] > 0) ranks.fill(Number.NaN, at, at + length);
    // NaN sorts last.
    const count = missing[row] > 0 && nanPolicy === "propagate" ? 0 : length - missing[row];
    for (let first = 0, run = 1; first < count; run++) {
      let last = first;
      while (joinsTies && last + 1 < count && ties[tiesAt + last] !== 0) last++;
      const rank = isDense ? run : first + 1 + towardsLast * (last - first);
      for (; first <= last; first++) ranks[at + order[at + first]] = rank;
    }
  }
  return result;
});

/**
 * The place of each item in ascending order, counted from 1, as float64.
 *
 * @example
 * import { rankdata } from "@ndkit/stats";
 * rankdata([40, 10, 40, 20]).toArray(); // => [3.5, 1, 3.5, 2]
 * rankdata([40, 10, NaN, 40], { method: "dense", nanPolicy: "omit" }).toArray(); // => [2, 1, NaN, 2]
 */
export function rankdata(x: Operand, options?: RankOptions): Result<"float64"> {
  checkArity(op, arguments, 2);
  checkOptions(op, options, OPTIONS);
  const { method = "average", axis = null, nanPolicy = "propagate" } = options ?? {};
  checkChoice(op, "method", method, METHODS);
  checkChoice(op, "nanPolicy", nanPolicy, POLICIES);
  const given = checkReals(op, "x", toView(op, x));
  const view = axis === null ? asOneRow(op, given) : given;
  const [ranked, last] = [normalizeAxis(op, axis ?? 0, view.ndim), view.ndim - 1];
  const lanes = swapAxes(view, ranked, last);
  const length = view.shape[ranked];
  const rows = reshapeView(lanes, checkLimits(op, [view.size / length || 0, length]));
  const ranks = apply(assignOp, apply(orderOp, [rows], nanPolicy), { method, nanPolicy });
  return new NDArray(contiguous(swapAxes(reshapeView(ranks, lanes.shape), ranked, last)));
}
