import { backends } from "@ndkit/harness/portable";
import { afterAll, beforeAll, describe } from "vitest";
import { apply, composite, configure, constant, contiguous, copyView, host, routine } from "../src/index.ts";

/** Defines the same tests for the default device and for WebAssembly. */
export function onBothDevices(defineTests) {
  describe.each(backends)("on the %s backend", (backend) => {
    beforeAll(() => void configure({ backend }));
    afterAll(() => void configure({ backend: undefined }));
    defineTests();
  });
}

export const viewOf = (dtype, items, shape = [items.length]) =>
  constant(dtype, shape, (view) => host.write(view, dtype).set(items));

const readOp = routine("read", ([view], dtype) => {
  const elements = host.peek(view, dtype);
  const perItem = view.descriptor.unit / elements.BYTES_PER_ELEMENT;
  return [...elements.subarray(view.offset * perItem, (view.offset + view.size) * perItem)];
});

/** A view's items in row-major order, as elements of `dtype`. It leaves an immediate one. */
export const itemsOf = (view, dtype = view.dtype) => apply(readOp, [contiguous(view)], dtype);

/** A composite that counts how often its code runs. That is once for each plan, and once for each run without one. */
export function counted(compose = ([x]) => copyView(x), traits = undefined) {
  const op = composite(
    "counted",
    (inputs, params) => {
      call.count++;
      return compose(inputs, params);
    },
    traits,
  );
  const call = (inputs, params) => apply(op, inputs, params);
  call.count = 0;
  return call;
}
