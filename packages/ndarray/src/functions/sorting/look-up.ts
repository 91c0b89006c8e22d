// Whether integers are in a set of them, by a table with a place for every value from its least to its greatest.
import {
  apply,
  castView,
  composite,
  gatherAlong,
  immediate,
  mapRow,
  scatter,
  type View,
  zerosView,
} from "@ndkit/engine";
import { canCastSafely } from "@ndkit/primitives";
import { extremesOf } from "../../values/exact.ts";

const op = "isin";

/** A table may have this many places for each item, beyond which sorting is the cheaper way. */
const PLACES_PER_ITEM = 8;
const MAX_PLACES = 2 ** 29;

/** The last place is never marked. An item below `least` wraps around, and reads that as one beyond the table does. */
const lookUpOp = composite(op, ([sought, set, least], places: number) => {
  const placesOf = (items: View) => {
    const distances = mapRow("subtract", "uint32", items, least);
    return castView(mapRow("minimum", "uint32", distances, immediate("uint32", places - 1)), "int32");
  };
  const marking = { op, axes: [0], place: 0, action: "write" } as const;
  const isMember = scatter(zerosView("bool", [places]), immediate("bool", 1), [placesOf(set)], marking);
  return gatherAlong(op, isMember, 0, placesOf(sought));
});

/** Gives undefined unless both hold integers that fit int32, and those of the set lie close together. */
export function lookUp(sought: View, set: View): View | undefined {
  if (!canCastSafely(sought.dtype, "int32") || !canCastSafely(set.dtype, "int32") || set.size === 0)
    return undefined;
  const [greatest, least] = extremesOf(set).map(Number);
  const values = greatest - least + 1;
  if (values >= Math.min(PLACES_PER_ITEM * (sought.size + set.size), MAX_PLACES)) return undefined;
  // A power of two, so that few lengths need a plan.
  const places = 2 ** (32 - Math.clz32(values));
  return apply(lookUpOp, [sought, set, immediate("int32", least)], places);
}
