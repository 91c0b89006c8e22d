// Binary search as kernels, for items that float64 holds exactly.
import {
  along,
  castView,
  composite,
  contiguous,
  gatherAlong,
  immediate,
  mapAuxiliary,
  mapRow,
  type View,
} from "@ndkit/engine";
import { BISECTIONS } from "@ndkit/kernels";
import { mapRowIn } from "../elementwise/compose.ts";

/** The place before equal items, the place after them, or whether there are any. */
export type Wanted = "left" | "right" | "presence";

/**
 * For each item, the int32 position of the last of the ascending float64 `points` that is at or before it, or 0 if
 * none is. All the searches take each step together, so that their reads from memory overlap.
 */
export function lastAtOrBefore(points: View, items: View): View {
  let positions = immediate("int32", 0);
  for (let size = points.size; size > 1; size = Math.ceil(size / 2 ** BISECTIONS)) {
    positions = mapAuxiliary("bisect", "float64", items, positions, immediate("int32", size), points);
  }
  return positions;
}

/** Its inputs are a vector in the order of `sort`, which has items, and the items to look for. */
export const bisectOp = composite(
  "searchsorted",
  ([sorted, given], wanted: Wanted) => {
    const row = mapRowIn("float64");
    const [least, greatest] = [immediate("float64", -Infinity), immediate("float64", Infinity)];
    const points = contiguous(castView(sorted, "float64"));
    const sought = castView(given, "float64");
    // What comes before an item is at or before the float below it, and every number comes before NaN.
    const limits =
      wanted === "left"
        ? row("where", row("isnan", sought), greatest, row("nextafter", sought, least))
        : sought;
    const last = lastAtOrBefore(points, limits);
    if (wanted === "presence") return row("equal", gatherAlong("isin", points, 0, last), sought);

    const integer = (value: number) => immediate("int32", value);
    const choose = (...inputs: View[]) => mapRow("where", "int32", ...inputs);
    const hasAny = row("lessEqual", along(points, 0, 0), limits);
    const places = choose(hasAny, mapRow("add", "int32", last, integer(1)), integer(0));
    return wanted === "left"
      ? choose(row("equal", sought, least), integer(0), places)
      : choose(row("isnan", sought), integer(points.size), places);
  },
  { gradient: "constant" },
);
