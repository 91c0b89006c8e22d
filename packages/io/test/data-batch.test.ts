import { DataBatch } from "@ndkit/io";
import { arange, DisposedError } from "@ndkit/ndarray";
import { ArgumentError } from "@ndkit/primitives";
import { DataDesc } from "@ndkit/shape";
import { expect, test } from "vitest";

test("the builder needs only data", () => {
  expect(() => DataBatch.builder().build()).toThrow(/data must be a list of NDArrays/);
  const batch = DataBatch.builder()
    .setData([arange(2)])
    .build();
  expect(batch).toMatchObject({ label: [], pad: 0, bucketKey: null, provideDataDesc: null });
  expect(batch.index.size).toBe(0);
});

test("the builder sets every part", () => {
  const [x, y] = [arange(2), arange(2)];
  const [provideDataDesc, provideLabelDesc] = [[new DataDesc("x", [2])], [new DataDesc("y", [2])]];
  const batch = DataBatch.builder()
    .setData([x])
    .setLabel([y])
    .setIndex([7, 0])
    .setPad(1)
    .setBucketKey(20)
    .provideDataDesc(provideDataDesc)
    .provideLabelDesc(provideLabelDesc)
    .build();
  expect(batch).toMatchObject({ pad: 1, bucketKey: 20, provideDataDesc, provideLabelDesc });
  expect(batch.get("x")).toBe(x);
  expect(batch.get("y")).toBe(y);
  expect(batch.index.toTypedArray()).toEqual(Int32Array.of(7, 0));
});

test.each(["dispose", Symbol.dispose] as const)("%s frees the arrays", (method) => {
  const batch = new DataBatch({ data: [arange(2)], label: [arange(2)], index: [0, 1] });
  batch[method]();
  for (const array of [...batch.data, ...batch.label, batch.index]) {
    expect(() => array.toArray()).toThrow(DisposedError);
  }
});

test.each([{ pad: -1 }, { label: [1] }, { names: [] }, { provideDataDesc: [] }])(
  "%o is refused",
  (options) => {
    expect(() => new DataBatch({ data: [arange(2)], ...options } as never)).toThrow(ArgumentError);
  },
);
