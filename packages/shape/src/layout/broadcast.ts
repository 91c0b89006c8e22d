import { ShapeError } from "../errors.ts";
import { checkLimits, type Dims, formatShape, sameShape } from "./dims.ts";
import type { Layout } from "./strides.ts";

/**
 * The shape that two shapes stretch to: lined up from the right, a missing axis or one of length 1 repeats.
 *
 * @throws {@link ShapeError} if two lengths differ and neither is 1.
 * @example
 * import { broadcastPair } from "@ndkit/shape";
 * broadcastPair("add", [2, 1], [3]); // => [2, 3]
 */
export function broadcastPair(op: string, a: Dims, b: Dims): Dims {
  if (b.length === 0 || sameShape(a, b)) return a;
  if (a.length === 0) return b;
  const shape: number[] = [];
  for (let fromEnd = Math.max(a.length, b.length); fromEnd > 0; fromEnd--) {
    const left = a.at(-fromEnd) ?? 1;
    const right = b.at(-fromEnd) ?? 1;
    if (left !== right && left !== 1 && right !== 1) {
      throw new ShapeError(
        `${op}: cannot broadcast ${formatShape(a)} with ${formatShape(b)}: ` +
          `axis ${-fromEnd} has lengths ${left} and ${right}`,
      );
    }
    shape.push(left === 1 ? right : left);
  }
  return checkLimits(op, shape);
}

/** As {@link broadcastPair}, for any number of shapes. */
export function commonShape(op: string, shapes: readonly Dims[]): Dims {
  return shapes.reduce((common, shape) => broadcastPair(op, common, shape), []);
}

/**
 * The strides that show `layout` as an array of shape `target`: 0 along each axis that repeats.
 *
 * @throws {@link ShapeError} if it does not stretch to that shape.
 */
export function broadcastStrides(op: string, { shape, strides }: Layout, target: Dims): readonly number[] {
  if (sameShape(shape, target)) return strides;
  const added = target.length - shape.length;
  if (added < 0 || shape.some((length, axis) => length !== 1 && length !== target[axis + added])) {
    throw new ShapeError(`${op}: cannot broadcast ${formatShape(shape)} to ${formatShape(target)}`);
  }
  return target.map((length, axis) =>
    axis >= added && shape[axis - added] === length ? strides[axis - added] : 0,
  );
}
