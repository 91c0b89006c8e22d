import { LimitError } from "@ndkit/primitives";
import { expect, test } from "vitest";
import { NativeBackend } from "../src/backend.ts";

const noRoomFor = (what) => new LimitError(what);

/** Sorts one item on a stand-in for the addon, which throws `error`. */
function sortFailingWith(error) {
  const addon = {
    runSort() {
      throw error;
    },
  };
  const storage = { byteOffset: 0, handle: new Int32Array(1) };
  const view = { dtype: "int32", storage, shape: [1, 1], strides: [1, 1], offset: 0 };
  new NativeBackend(addon, {}, noRoomFor).runSort({ input: view, output: view });
}

test("the addon's running out of memory is a LimitError, and its other errors pass through", () => {
  const cause = Object.assign(new RangeError("out of memory"), { code: "ENOMEM" });
  expect(() => sortFailingWith(cause)).toThrow(expect.objectContaining({ name: "LimitError" }));
  expect(() => sortFailingWith(new RangeError("out of bounds"))).toThrow(RangeError);
});
