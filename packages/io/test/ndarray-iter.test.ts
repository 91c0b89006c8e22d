import { NDArrayIter, NoSuchElementError } from "@ndkit/io";
import { arange, array, configure } from "@ndkit/ndarray";
import { ArgumentError } from "@ndkit/primitives";
import { DataDesc, ShapeError } from "@ndkit/shape";
import { describe, expect, onTestFinished, test } from "vitest";

const x = arange(30, { dtype: "float32" }).reshape([10, 3]);
const y = arange(10, { dtype: "uint8" });

const names = (batches: NDArrayIter) =>
  [...batches.provideDataDesc, ...batches.provideLabelDesc].map(({ name }) => name);

describe("sources", () => {
  test("the defaults are no labels and single rows, in order", () => {
    const batches = new NDArrayIter({ data: y });
    expect(batches).toMatchObject({ batchSize: 1, lastBatchHandle: "keep", defaultBucketKey: null });
    const batch = batches.next();
    expect(batch.data[0].toArray()).toEqual([0]);
    expect(batch).toMatchObject({
      label: [],
      bucketKey: null,
      provideDataDesc: null,
      provideLabelDesc: null,
    });
  });

  test("are named, and keep their order", () => {
    expect(names(new NDArrayIter({ data: x, label: [y] }))).toEqual(["data", "label"]);
    expect(names(new NDArrayIter({ data: [x, x], label: y, dataName: "in", labelName: "out" }))).toEqual([
      "in_0",
      "in_1",
      "out",
    ]);
    expect(names(new NDArrayIter({ data: Array(11).fill(x) })).slice(-2)).toEqual(["data_9", "data_10"]);
    expect(names(new NDArrayIter({ data: { z: x, a: y }, label: new Map([["m", y]]) }))).toEqual([
      "z",
      "a",
      "m",
    ]);
  });

  test("are fetched by name", () => {
    const batch = new NDArrayIter({ data: { z: array([1]), a: array([2]) } }).next();
    expect([batch.get("z").item(), batch.get("a").item()]).toEqual([1, 2]);
    expect(() => batch.get("b")).toThrow('get: expected one array named "b", but the batch has ["z", "a"]');
  });

  test("are described before iterating, each with its own dtype", () => {
    const batches = new NDArrayIter({ data: [x, y], label: y, batchSize: 4, lastBatchHandle: "discard" });
    expect(batches.provideDataDesc).toEqual([
      new DataDesc("data_0", [4, 3]),
      new DataDesc("data_1", [4], "uint8"),
    ]);
    expect([...batches.provideData]).toEqual([
      ["data_0", [4, 3]],
      ["data_1", [4]],
    ]);
    expect([...batches.provideLabel]).toEqual([["label", [4]]]);
    expect(batches).toMatchObject({ numData: 10, numSource: 3 });
    expect(batches.next().data.map(({ dtype }) => dtype)).toEqual(["float32", "uint8"]);
  });

  test("may hold strings and bytes", () => {
    const words = array(["a", "温度", ""]);
    const raw = array([Uint8Array.of(0), Uint8Array.of(1, 255), Uint8Array.of()], { dtype: "bytes" });
    const batches = new NDArrayIter({ data: words, label: raw, batchSize: 2, lastBatchHandle: "pad" });
    expect([batches.provideDataDesc[0].dtype, batches.provideLabelDesc[0].dtype]).toEqual([
      "string",
      "bytes",
    ]);
    const [, last] = batches;
    expect(last.data[0].toArray()).toEqual(["", "a"]);
    expect(last.label[0].toArray()).toEqual([Uint8Array.of(), Uint8Array.of(0)]);
  });

  test("that cannot be read leave the cursor where it was", () => {
    const data = arange(4);
    const batches = new NDArrayIter({ data, batchSize: 2 });
    data.dispose();
    expect(() => batches.next()).toThrow(/disposed/);
    expect(batches.toJSON().position).toBe(0);
  });

  test("are counted and cut along the layout's N", () => {
    const desc = new DataDesc("steps", [3, 10], "float32", "TN");
    const batches = new NDArrayIter({ data: [{ desc, array: x.T }], label: y, batchSize: 2 });
    expect(batches.provideDataDesc[0].shape).toEqual([3, 2]);
    expect([...batches]).toHaveLength(5);
    expect(batches.getData()[0].toArray()).toEqual([
      [24, 27],
      [25, 28],
      [26, 29],
    ]);
  });
});

test("the getters describe the batch last returned", () => {
  const batches = new NDArrayIter({ data: x, label: y, batchSize: 4, lastBatchHandle: "pad" });
  for (const getter of ["getData", "getLabel", "getPad", "getIndex"] as const) {
    expect(() => batches[getter]()).toThrow(NoSuchElementError);
  }
  const last = [...batches][2];
  expect(batches.getData()).toBe(last.data);
  expect(batches.getLabel()).toBe(last.label);
  expect(batches.getPad()).toBe(2);
  expect(batches.getIndex().toArray()).toEqual([8, 9, 0, 1]);
  batches.reset();
  expect(() => batches.getData()).toThrow(NoSuchElementError);
});

test.each(["auto", "wasm"])(
  "batches are the rows of any view, in any dtype, on the %s backend",
  (backend) => {
    configure({ backend });
    onTestFinished(() => void configure({ backend: undefined }));
    for (const dtype of ["bool", "uint8", "float16", "float32", "int64", "complex128"]) {
      const whole = arange(7 * 2 * 40)
        .astype(dtype)
        .reshape([7, 2, 40]);
      const views = [["2:"], ["::-1"], [":", 1], [":", ":0"], ["3:4", "::-1"], [4, 1, "3:9"]].map((items) =>
        whole.slice(...items),
      );
      for (const data of [whole, whole.T, ...views]) {
        const rows = data.toArray();
        for (const batch of new NDArrayIter({ data, batchSize: 4, shuffle: true, seed: 1 })) {
          expect(batch.data[0].toArray()).toEqual(batch.index.toArray().map((row) => rows[row]));
        }
      }
    }
  },
);

test("a batch is a copy, and stays valid", () => {
  const source = arange(4);
  const batches = new NDArrayIter({ data: source, batchSize: 2 });
  const [first, second] = batches;
  first.data[0].fill(9);
  first.dispose();
  expect(source.toArray()).toEqual([0, 1, 2, 3]);
  source.fill(7);
  expect([...batches]).toHaveLength(2);
  expect(second.data[0].toArray()).toEqual([2, 3]);
});

test.each([
  [undefined, ArgumentError, /at least one data array/],
  [{ data: [] }, ArgumentError, /at least one data array/],
  [{ data: [1, 2] }, ArgumentError, /"data_0" must be an NDArray, received 1/],
  [{ data: new Float32Array(2) }, ArgumentError, /Float32Array/],
  [{ data: array(1) }, ShapeError, /0-d/],
  [{ data: x, label: arange(9) }, ShapeError, /has 9 rows, but "data" has 10/],
  [{ data: x, batchSize: 0 }, ArgumentError, /batchSize/],
  [{ data: x, batchSize: 11, lastBatchHandle: "discard" }, ArgumentError, /at most the 10 rows/],
  [{ data: x, lastBatchHandle: "wrap" }, ArgumentError, /received "wrap"/],
  [{ data: x, shuffle: 1 }, ArgumentError, /shuffle/],
  [{ data: x, seed: -1 }, ArgumentError, /seed/],
  [{ data: x, labels: y }, ArgumentError, /unknown option "labels"/],
])("bad options are refused (%#)", (options, error, message) => {
  const make = () => new NDArrayIter(options as never);
  expect(make).toThrow(error);
  expect(make).toThrow(message);
});

describe("the builder", () => {
  test("makes an iterator that does not shuffle", () => {
    const batches = NDArrayIter.builder()
      .addData("x", x)
      .addLabel("y", y)
      .setBatchSize(4)
      .setLastBatchHandle("pad")
      .build();
    expect(batches.provideDataDesc).toEqual([new DataDesc("x", [4, 3])]);
    expect(batches.provideLabelDesc).toEqual([new DataDesc("y", [4], "uint8")]);
    expect(Array.from(batches, ({ label }) => label[0].toArray().join(""))).toEqual(["0123", "4567", "8901"]);
  });

  test("starts with the constructor's defaults, and changes in place", () => {
    const builder = NDArrayIter.builder();
    expect(builder.addData("b", x)).toBe(builder);
    const first = builder.build();
    builder.addData("a", x).addData("b", x);
    expect(first).toMatchObject({ batchSize: 1, lastBatchHandle: "keep" });
    expect(first.next().data).toHaveLength(1);
    expect(names(builder.build())).toEqual(["b", "a", "b"]);
    expect(() => builder.build().next().get("b")).toThrow(ArgumentError);
  });

  test("takes all but the shape from a descriptor, and casts nothing", () => {
    const batches = NDArrayIter.builder()
      .addDataWithDesc(new DataDesc("x", [1, 1], "float64", "NT"), x)
      .addLabelWithDesc(new DataDesc("y", [1], "int32", "N"), y)
      .setBatchSize(4)
      .build();
    expect(batches.provideDataDesc.map(String)).toEqual(["DataDesc[x,(4,3),float64,NT]"]);
    expect(batches.provideLabelDesc.map(String)).toEqual(["DataDesc[y,(4),int32,N]"]);
    expect(batches.next().data[0].dtype).toBe("float32");
  });

  test("can read one part", () => {
    const batches = NDArrayIter.builder().addData("y", y).setBatchSize(4).setPart(3, 1).build();
    expect(batches.next().data[0].toArray()).toEqual([3, 4, 5]);
    expect(() => NDArrayIter.builder().setPart(2, 2)).toThrow(ArgumentError);
  });

  test("refuses bad input at once", () => {
    const builder = NDArrayIter.builder();
    for (const size of [0, -1, 1.5]) expect(() => builder.setBatchSize(size)).toThrow(ArgumentError);
    expect(() => builder.setLastBatchHandle("wrap" as never)).toThrow(ArgumentError);
    expect(() => builder.addDataWithDesc(new DataDesc("x", [1], "float32", "N"), x)).toThrow(ShapeError);
    expect(() => builder.addDataWithDesc(new DataDesc("x", [1], "float32", "T"), y)).toThrow(ArgumentError);
    expect(() => builder.addLabel("y", y).build()).toThrow(/at least one data array/);
  });
});
