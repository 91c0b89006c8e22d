// One pass that folds the items of each group and counts them. A scatter could only add, and would count in a second.
import {
  apply,
  castView,
  composite,
  contiguous,
  gatherAlong,
  host,
  immediate,
  mapRow,
  type Op,
  routine,
  scatter,
  type View,
  zerosView,
} from "@ndkit/engine";
import { widestOfKind } from "@ndkit/ndarray/internal";
import { integerRange, isComplexDType, isInexact, type NumericDType } from "@ndkit/primitives";
import { checkLimits, sizeOf } from "@ndkit/shape";

const op = "reduceByGroup";

/** Lanes that lie side by side take turns after this many labels, so that they find the same lines in the cache. */
const BLOCK = 512;

export interface Folding {
  readonly fold: keyof typeof loops;
  readonly axis: number;
  readonly groups: number;
}

/** The items may be bigints, which add and compare just as numbers do. */
interface Arrays {
  readonly items: Float64Array;
  readonly labels: Int32Array;
  readonly totals: Float64Array;
  readonly counts: Int32Array;
  /** From one item of a lane to the next, and from one of its totals to the next. */
  readonly step: number;
}

/** Folds the items from `from` on, whose labels lie from `first` up to `end`, into the totals from `base` on. */
type Loop = (arrays: Arrays, first: number, end: number, from: number, base: number) => void;

const loops = {
  sum({ items, labels, totals, counts, step }, first, end, from, base) {
    for (let i = first; i < end; i++, from += step) {
      const to = base + labels[i] * step;
      counts[to]++;
      totals[to] += items[from];
    }
  },
  // NaN fails every comparison, so it enters, and only the second test keeps it there.
  min({ items, labels, totals, counts, step }, first, end, from, base) {
    for (let i = first; i < end; i++, from += step) {
      const to = base + labels[i] * step;
      counts[to]++;
      if (!(items[from] >= totals[to]) && !Number.isNaN(totals[to])) totals[to] = items[from];
    }
  },
  max({ items, labels, totals, counts, step }, first, end, from, base) {
    for (let i = first; i < end; i++, from += step) {
      const to = base + labels[i] * step;
      counts[to]++;
      if (!(items[from] <= totals[to]) && !Number.isNaN(totals[to])) totals[to] = items[from];
    }
  },
} satisfies Record<string, Loop>;

/** The value that no item loses to. */
function worstOf(dtype: NumericDType, fold: "min" | "max"): number | bigint {
  if (isInexact(dtype)) return fold === "min" ? Infinity : -Infinity;
  return integerRange(dtype as "int64")[fold === "min" ? "max" : "min"];
}

const foldOp: Op<Folding, View[]> = routine(
  op,
  ([view, positions], { fold, axis, groups }: Folding) => {
    const dtype = view.dtype as "float64";
    const shape = checkLimits(op, view.shape.with(axis, groups));
    const results = [zerosView(dtype, shape), zerosView("int32", shape)];
    const [length, step] = [positions.size, sizeOf(shape.slice(axis + 1))];
    const arrays = {
      items: host.read(view, dtype),
      labels: host.read(positions, "int32"),
      totals: host.write(results[0], dtype),
      counts: host.write(results[1], "int32"),
      step,
    };
    if (fold !== "sum") arrays.totals.fill(worstOf(dtype, fold) as number);
    const loop = loops[fold];
    for (let outer = 0; outer * length * step < view.size; outer++) {
      for (let done = 0; done < length; done += BLOCK) {
        const first = positions.offset + done;
        const end = first + Math.min(BLOCK, length - done);
        const from = view.offset + (outer * length + done) * step;
        for (let lane = 0; lane < step; lane++)
          loop(arrays, first, end, from + lane, outer * groups * step + lane);
      }
    }
    return results;
  },
  {
    gradient: {
      save: ([x, labels], [totals]) => [labels, x, totals],
      pull([g], [labels, x, totals], folding) {
        const spread = (view: View) => gatherAlong(op, view, folding.axis, labels);
        if (folding.fold === "sum") return [spread(g)];
        // Ties share it equally, as they do in `max`.
        const isBest = mapRow(
          "logicalOr",
          "bool",
          mapRow("equal", "float64", x, spread(totals)),
          mapRow("isnan", "float64", x),
        );
        const shares = mapRow(
          "divide",
          "float64",
          g,
          foldGroups(isBest, labels, { ...folding, fold: "sum" }).totals,
        );
        return [mapRow("where", "float64", isBest, spread(shares), immediate("float64", 0))];
      },
    },
  },
);

/**
 * The sum or the extreme of each group, in the widest dtype of the items' kind, and its int32 count, in the same shape.
 *
 * @param labels int32, and in range.
 */
export function foldGroups(view: View, labels: View, folding: Folding): { totals: View; counts: View } {
  if (isComplexDType(view.dtype)) {
    const [real, imag] = (["real", "imag"] as const).map((part) =>
      foldGroups(mapRow(part, view.dtype, view), labels, folding),
    );
    return { totals: mapRow("complex", "float64", real.totals, imag.totals), counts: real.counts };
  }
  const items = contiguous(castView(view, widestOfKind(view.dtype)));
  const [totals, counts] = apply(foldOp, [items, contiguous(labels)], folding);
  return { totals, counts };
}

const scatterOp = composite(op, ([view, labels], { axis, groups }: Omit<Folding, "fold">) => {
  const totals = zerosView("float64", checkLimits(op, view.shape.with(axis, groups)));
  return scatter(totals, castView(view, "float64"), [labels], {
    op,
    axes: [axis],
    place: axis,
    action: "add",
  });
});

/** The sums alone, as {@link foldGroups} gives them. Those of real floats are a scatter, which the addon has. */
export function sumGroups(view: View, labels: View, { axis, groups }: Omit<Folding, "fold">): View {
  if (widestOfKind(view.dtype) !== "float64")
    return foldGroups(view, labels, { fold: "sum", axis, groups }).totals;
  return apply(scatterOp, [view, labels], { axis, groups });
}
