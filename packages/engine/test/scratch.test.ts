import { LimitError } from "@ndkit/primitives";
import { expect, onTestFinished, test, vi } from "vitest";
import { getScratch } from "../src/devices/wasm/scratch.ts";

test("more scratch than WebAssembly can address is a LimitError", () => {
  expect(() => getScratch(2 ** 31 + 1)).toThrow(LimitError);
});

test.each([2 ** 20, 2 ** 30])("so is a memory that the runtime will not grow to %i bytes", (bytes) => {
  const grow = vi.spyOn(WebAssembly.Memory.prototype, "grow").mockImplementationOnce(() => {
    throw new RangeError("Unable to grow instance memory");
  });
  onTestFinished(() => grow.mockRestore());
  expect(() => getScratch(bytes)).toThrow(LimitError);
  expect(getScratch(2 ** 20).words.uint8.length).toBeGreaterThanOrEqual(2 ** 20);
});
