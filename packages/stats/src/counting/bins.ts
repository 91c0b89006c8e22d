// Which bin each item is in. Bins are counted from 1, and an item in none gets 0.

import { along, castView, immediate, iota, mapAuxiliary, mapRow, reduce, type View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { isWideInteger, lastAtOrBefore, viewOf } from "@ndkit/ndarray/internal";
import type { DType } from "@ndkit/primitives";
import { span } from "@ndkit/shape";

/** Gives a new int32 array of the bin of each item of a vector. */
type Placer = (items: View) => View;

function byEstimate(edges: View): Placer {
  const halfOf = (at: number) =>
    mapRow("multiply", "float64", along(edges, 0, at), immediate("float64", 0.5));
  const halfRange = mapRow("subtract", "float64", halfOf(-1), halfOf(0));
  const scale = mapRow("divide", "float64", immediate("float64", edges.size - 1), halfRange);
  return (items) => mapAuxiliary("equalBin", "float64", items, scale, edges);
}

function bySearch(edges: View): Placer {
  return (items) => mapAuxiliary("bin", "float64", items, lastAtOrBefore(edges, items), edges);
}

/** Slower, but right for 64-bit integers, such as instants in nanoseconds, that float64 would round. */
function byExactSearch(edges: NDArray): Placer {
  return (view) => {
    const items = new NDArray(view);
    const places = nd.searchsorted(edges.slice(":-1"), items, { side: "right" });
    return viewOf(nd.where(items.lessEqual(edges.at(-1)), places, 0n));
  };
}

/**
 * A 0-d bool that says whether every item's bin can be estimated from these float64 edges, which rounding may have left
 * uneven. The estimate grows with the item, so it is enough to try the first and the last float of each bin.
 */
export function canEstimateBins(edges: View): View {
  const [starts, ends] = [along(edges, 0, span(0, -1)), along(edges, 0, span(1))];
  const bins = iota(starts.size, immediate("int32", 1), immediate("int32", 1));
  const place = byEstimate(edges);
  const areRight = [starts, mapRow("nextafter", "float64", ends, starts)].map((items) =>
    mapRow("equal", "int32", place(items), bins),
  );
  return reduce("all", "bool", [mapRow("logicalAnd", "bool", ...areRight)], [0], []);
}

/** @param areEven What {@link canEstimateBins} says of the edges. */
export function placerFor(dtype: DType, edges: View, areEven: boolean): Placer {
  if (isWideInteger(dtype) && isWideInteger(edges.dtype)) return byExactSearch(new NDArray(edges));
  const doubles = castView(edges, "float64");
  const place = areEven ? byEstimate(doubles) : bySearch(doubles);
  return isWideInteger(dtype)
    ? (items) => place(mapAuxiliary("binnable", dtype, items, along(doubles, 0, -1)))
    : place;
}
