// Compares the views of the two runs of a checkpoint, by their items or by their layout.

import {
  apply,
  composite,
  deviceOf,
  GradientError,
  intercept,
  mapRow,
  unlikely,
  type View,
} from "@ndkit/engine";
import { arrayEqual, NDArray } from "@ndkit/ndarray";
import { sameShape } from "@ndkit/shape";

/** Calls `f` where no tape or observer sees its ops. */
export function unobserved<Result>(f: () => Result): Result {
  const outer = intercept(undefined);
  try {
    return f();
  } finally {
    intercept(outer);
  }
}

const checkSameOp = composite("checkpoint", ([a, b]): View[] => {
  const differs = (x: View, y: View) => mapRow("notEqual", a.dtype, x, y);
  const areNan = mapRow("logicalAnd", "bool", differs(a, a), differs(b, b));
  if (unlikely(mapRow("greater", "bool", differs(a, b), areNan)))
    throw new GradientError(
      "checkpoint: the second run gave another result, or read other values from its closure",
    );
  return [];
});

/** Whether two views have the same items. No tape sees the comparison. On a GPU it is assumed, and checked later. */
export function haveSameItems(a: View, b: View): boolean {
  if (a.dtype !== b.dtype) return false;
  if (a.storage === b.storage && hasSameLayout(a, b)) return true;
  if (deviceOf([a, b]) !== undefined)
    return (
      sameShape(a.shape, b.shape) && unobserved(() => apply(checkSameOp, [a, b], undefined)).length === 0
    );
  // An array must not come to own memory that a snapshot holds.
  a.storage.isClaimed = b.storage.isClaimed = true;
  return unobserved(() => arrayEqual(new NDArray(a), new NDArray(b), { equalNan: true }));
}

/** Which items of its storage a view has. */
export type Place = Pick<View, "descriptor" | "offset">;

export function hasSameLayout({ descriptor: a, offset }: Place, other: Place): boolean {
  const b = other.descriptor;
  return offset === other.offset && sameShape(a.shape, b.shape) && sameShape(a.strides, b.strides);
}
