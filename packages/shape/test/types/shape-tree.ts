// Checked by the compiler, and never run.
import { MultiShape, Shape, SingleShape } from "@ndkit/shape";
import { expectTypeOf } from "vitest";

const single = Shape.of(1, 2);

export function kindsFollowTheArguments(shape: Shape) {
  expectTypeOf(single).toEqualTypeOf<SingleShape>();
  expectTypeOf(Shape.of([1, 2] as const)).toEqualTypeOf<SingleShape>();
  expectTypeOf(Shape.of(new Int32Array(2))).toEqualTypeOf<SingleShape>();
  expectTypeOf(Shape.of(single, single)).toEqualTypeOf<Shape>();
  expectTypeOf(Shape.of([single, shape])).toEqualTypeOf<Shape>();
  expectTypeOf(shape.copyAndUpdate(0, 1)).toEqualTypeOf<SingleShape>();
  expectTypeOf(shape.copyAndUpdate(0, single)).toEqualTypeOf<MultiShape>();
  if (shape instanceof SingleShape) expectTypeOf(shape.value).toEqualTypeOf<readonly number[]>();
}

export function rejected() {
  // @ts-expect-error integers and shapes do not mix
  Shape.of(1, single);
  // @ts-expect-error a MultiShape holds shapes
  new MultiShape([[1, 2]]);
  // @ts-expect-error a shape is immutable
  single.toSingle().push(3);
  // @ts-expect-error the base is abstract
  new Shape();
}
