// Whether integers are in a set of them, by a table with a place for every value from its least to its greatest.
import { apply, castView, contiguous, host, routine, type View } from "@ndkit/engine";
import { canCastSafely } from "@ndkit/primitives";

/** A table may have this many places for each item, beyond which sorting is the cheaper way. */
const PLACES_PER_ITEM = 8;

const lookUpOp = routine("isin", (inputs): View | undefined => {
  const [sought, set] = inputs.map((view) => contiguous(castView(view, "int32")));
  const members = host.read(set, "int32");
  let least = members[set.offset];
  let greatest = least;
  for (let i = set.offset; i < set.offset + set.size; i++) {
    least = Math.min(least, members[i]);
    greatest = Math.max(greatest, members[i]);
  }
  const places = greatest - least + 1;
  if (places > Math.min(PLACES_PER_ITEM * (sought.size + set.size), 2 ** 30)) return undefined;

  const table = host.allocate("bool", [places]);
  const isMember = host.write(table, "bool").fill(0);
  for (let i = set.offset; i < set.offset + set.size; i++) isMember[members[i] - least] = 1;
  const result = host.allocate("bool", sought.shape);
  const [items, found] = [host.read(sought, "int32"), host.write(result, "bool")];
  for (let i = 0, at = sought.offset; i < found.length; i++, at++) {
    found[i] = items[at] >= least && items[at] <= greatest ? isMember[items[at] - least] : 0;
  }
  host.free(table);
  return result;
});

/** Gives undefined unless both hold integers that fit int32, and those of the set lie close together. */
export function lookUp(sought: View, set: View): View | undefined {
  const areNarrow = canCastSafely(sought.dtype, "int32") && canCastSafely(set.dtype, "int32");
  return areNarrow && set.size > 0 ? apply(lookUpOp, [sought, set], undefined) : undefined;
}
