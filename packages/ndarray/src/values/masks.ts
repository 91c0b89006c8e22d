// Finds the items of an array that are not zero.
import { apply, host, nonzeroPositions, routine, type View } from "@ndkit/engine";
import type { Dims } from "@ndkit/shape";
import { evaluateTexts } from "./texts.ts";

/** A new array of the row-major positions of the items that are not zero, false or empty. */
export function truePositions(op: string, view: View): View {
  return nonzeroPositions(
    op,
    view.descriptor.isText ? evaluateTexts([view], "bool", view.shape, (text) => +(text !== "")) : view,
  );
}

const unravelOp = routine("unravel", ([flat], shape: Dims) => {
  const left = host.write(flat, flat.dtype as "int32" | "float64");
  const alongAxes = shape.toReversed().map((length) => {
    const result = host.allocate("int32", flat.shape);
    const positions = host.write(result, "int32");
    for (let i = 0; i < left.length; i++) {
      const above = Math.floor(left[i] / length);
      positions[i] = left[i] - above * length;
      left[i] = above;
    }
    return result;
  });
  return alongAxes.reverse();
});

/** Where the items that are not zero, false or empty lie: an int32 array for each axis. */
export function trueIndices(op: string, view: View): View[] {
  const flat = truePositions(op, view);
  return view.ndim <= 1 ? [flat] : apply(unravelOp, [flat], view.shape);
}
