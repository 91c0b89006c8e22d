// Reading the arguments of the functions that slide a window over the last one or two axes.
import type { View } from "@ndkit/engine";
import { ArgumentError, describe, type Integer, unwrapInteger } from "@ndkit/primitives";
import { formatShape, MAX_AXIS_LENGTH, ShapeError } from "@ndkit/shape";

/** One number for every axis that the window slides along, or one for each. */
export type PerAxis = Integer | readonly Integer[];

/** @throws {@link ArgumentError} unless `value` is one or `axes` integers of at least `minimum`. */
export function perAxis(op: string, name: string, value: unknown, axes: number, minimum: number): number[] {
  const list: unknown[] = Array.isArray(value)
    ? Array.from(value, unwrapInteger)
    : new Array(axes).fill(unwrapInteger(value));
  const isValid = (own: unknown): own is number =>
    Number.isInteger(own) && (own as number) >= minimum && (own as number) <= MAX_AXIS_LENGTH;
  if (list.length === axes && list.every(isValid)) return list;
  throw new ArgumentError(
    `${op}: ${name} must be an integer from ${minimum} to ${MAX_AXIS_LENGTH}, or a list of ${axes}, received ${describe(value)}`,
  );
}

/** @throws {@link ShapeError} unless `x` is a batch of images with that many axes, or one such image. */
export function checkImages(op: string, x: View, axes: number): View {
  if (x.ndim === axes + 1 || x.ndim === axes + 2) return x;
  const image = `channels, ${axes === 1 ? "length" : "height, width"}`;
  throw new ShapeError(
    `${op}: expected x of shape [batch, ${image}] or [${image}], received ${formatShape(x.shape)}`,
  );
}

/** The items that a window spans. */
export function reachOf(taps: number, dilation: number): number {
  return (taps - 1) * dilation + 1;
}

/** @throws {@link ShapeError} if a window that spans `reach` items does not fit in the padded length. */
export function checkFits(op: string, x: View, padded: number, reach: number): void {
  if (reach > padded) {
    throw new ShapeError(
      `${op}: a window that spans ${reach} items does not fit in ${padded}, which is an axis of ${formatShape(x.shape)} with its padding`,
    );
  }
}
