import type { Layout } from "@ndkit/shape";

/**
 * Whether two indices may lead to the same item (PyTorch's "internal overlap"), as in a broadcast view or in sliding
 * windows. False is certain. True may be wrong where the axes interleave.
 */
export function maySelfOverlap({ shape, strides }: Pick<Layout, "shape" | "strides">): boolean {
  const axes = shape.map((length, axis) => ({ length, step: Math.abs(strides[axis]) }));
  let reach = 0;
  for (const { length, step } of axes.filter(({ length }) => length > 1).sort((a, b) => a.step - b.step)) {
    if (step <= reach) return true;
    reach += (length - 1) * step;
  }
  return false;
}
