// Private fields cannot be read through a Proxy, and Vue proxies whatever looks like a plain object.
import * as exported from "@ndkit/pointer";
import { expect, test } from "vitest";

const { Pointer, PointerScope, struct } = exported;
const pointerClasses = [...Object.values(exported), struct({ x: "int32" })].filter(
  (value) => value === Pointer || value.prototype instanceof Pointer,
);

test.each(pointerClasses)("%o has the tag by which Vue leaves it out of a Proxy", ({ prototype }) => {
  expect(Object.prototype.toString.call(prototype)).toBe("[object Pointer]");
});

test("so has a scope", () => {
  expect(Object.prototype.toString.call(PointerScope.prototype)).toBe("[object PointerScope]");
});
