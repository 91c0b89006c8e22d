// What a package that defines ops can rely on.
import { grad } from "@ndkit/autograd";
import { apply, copyView, routine, windowOf } from "@ndkit/engine";
import { failure } from "@ndkit/harness/portable";
import { arange, NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { expect, test } from "vitest";

test("a routine without a rule throws by name, but only for a tracked input", () => {
  const opaque = routine("opaque", ([view]) => copyView(view));
  const call = (x) => new NDArray(apply(opaque, [viewOf(x)], undefined));
  expect(() => grad((x) => call(x).sum())(arange(2))).toThrow(
    failure("GradientError", "opaque: has no gradient"),
  );
  expect(grad((x) => x.multiply(call(arange(2))).sum())(arange(2)).toArray()).toEqual([0, 1]);
});

test("windows that overlap add up", () => {
  const windows = (x) => new NDArray(windowOf(viewOf(x), [3, 2], [1, 1], 1));
  expect(grad((x) => windows(x).multiply([1, 10]).sum())(arange(5)).toArray()).toEqual([0, 1, 11, 11, 10]);
  expect(grad((x) => windows(x).take([0, 2, 0], { axis: 0 }).sum())(arange(5)).toArray()).toEqual([
    0, 2, 2, 1, 1,
  ]);
});

test("a finished gradient holds nothing, so that the next write makes no copy", () => {
  const [x, c] = [arange(9), arange(9)];
  grad((own) => own.square().multiply(c).sum())(x);
  expect(() => grad((own) => own.square().multiply(c))(x)).toThrow("one item");
  expect([x, c].map((array) => viewOf(array).storage.pending)).toEqual([undefined, undefined]);
});
