// Random layouts, and the slow but obvious account of them that the tests compare against.
import * as fc from "fast-check";

export const seeded = { seed: 1, numRuns: 1000 };

export const shapes = fc.array(fc.constantFrom(1, 2, 3, 4, 0), { maxLength: 4 });

/** Every index of a shape, in row-major order. */
export function indicesOf(shape) {
  if (shape.length === 0) return [[]];
  const rest = indicesOf(shape.slice(1));
  return Array.from({ length: shape[0] }, (_, i) => rest.map((index) => [i, ...index])).flat();
}

export function positionOf({ strides, offset = 0 }, index) {
  return index.reduce((position, i, axis) => position + i * strides[axis], offset);
}

/** Where each item lies, in row-major order. */
export function positionsOf(layout) {
  return indicesOf(layout.shape).map((index) => positionOf(layout, index));
}

/** Mostly each axis steps over the whole of the next, as in real views; otherwise its stride is anything. */
export function layoutsOf(shape) {
  const stride = fc.option(fc.integer({ min: -6, max: 6 }), { freq: 2 });
  return fc.tuple(fc.nat(50), ...shape.map(() => stride)).map(([offset, ...strides]) => {
    let dense = 1;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      strides[axis] ??= dense;
      dense = strides[axis] * shape[axis];
    }
    return { shape, strides, offset };
  });
}

export const layouts = shapes.chain(layoutsOf);
