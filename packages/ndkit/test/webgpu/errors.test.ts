// What is refused at once, and what fails at the next toHost.
import * as nd from "ndkit";
import { expect, test } from "vitest";
import { below, normal, onEachDriver, openWith } from "./compare.ts";

const floats = (items) => nd.array(items, { dtype: "float32" });
const ints = (items) => nd.array(items, { dtype: "int32" });
const read = async (x) => (await x.toHost()).toArray();

test("bad arguments are refused", async () => {
  await expect(nd.webgpu({ adapter: "gpu" })).rejects.toThrow(nd.ArgumentError);
  await expect(nd.webgpu({ power: 1 })).rejects.toThrow(nd.ArgumentError);
  expect(() => floats([1]).to("cuda")).toThrow(
    'expected "cpu" or a device from await webgpu(), received "cuda"',
  );
});

test("on the cpu, toHost copies the items as they are", async () => {
  const x = floats([1, 2]);
  const reading = read(x);
  x.assign(0);
  expect(await reading).toEqual([1, 2]);
});

onEachDriver((own) => {
  test("the numbers that drivers get wrong are the cpu's", () =>
    own.same(
      (x) => [
        x.tanh(),
        nd.isnan(x),
        nd.relu(x),
        x.exp().log(),
        nd.maximum(x, 1),
        x.multiply(0),
        x.notEqual(x),
        nd.pow(x, 3),
        x.max(),
      ],
      [floats([100, -Infinity, Number.NaN, 0, -2, Infinity])],
    ));

  test("a sum is not rearranged", () =>
    own.same((a, b) => a.add(b).subtract(b), [floats([1]), floats([1e8])]));

  test.each(["item", "toArray", "toTypedArray", "toJSON"])("%s points to toHost", (method) => {
    expect(() => floats([1]).to(own.gpu)[method]()).toThrow(/on webgpu; use await x.toHost\(\) first/);
  });

  test("nor can items be reached in other ways", async () => {
    const x = floats([[1, 2]]).to(own.gpu);
    const reads = [
      () => x.data,
      () => x.get(0, 0),
      () => +x.sum(),
      () => x.to("cpu"),
      () => nd.toMessage(x),
      () => nd.testing.assertEqual(x, x),
    ];
    for (const attempt of reads) expect(attempt).toThrow(nd.BackendError);
    await expect((async () => nd.saveToBytes(x))()).rejects.toThrow(/^save: needs the items on the cpu/);
    expect(String(x)).toBe("NDArray float32 [1, 2] (on webgpu)");
  });

  test("numbers and lists go with either device, and a user's arrays do not", async () => {
    const [host, x] = [floats([1, 2]), floats([1, 2]).to(own.gpu)];
    expect(await read(x.add([10, 20]).multiply(2))).toEqual([22, 44]);
    for (const mix of [
      () => x.add(host),
      () => host.matmul(x),
      () => host.assign(x),
      () => x.assign(host),
      () => nd.concat([x, host]),
    ])
      expect(mix).toThrow(/expected arrays on one device.*on the cpu/);
    expect(host.toArray()).toEqual([1, 2]);
    const other = await openWith(own.driver, () => {});
    expect(() => x.add(host.to(other))).toThrow("another webgpu device");
    other.destroy();
  });

  test("tree.assign writes nothing if some items would have to come from the device", () => {
    const tree = [floats([1]), floats([2])];
    expect(() => nd.tree.assign(tree, [floats([3]), floats([4]).to(own.gpu)])).toThrow(
      /"1": needs the items on the cpu/,
    );
    expect(tree[0].toArray()).toEqual([1]);
  });

  test("a missing dtype or function throws by name", () => {
    expect(() => nd.ones(2).to(own.gpu)).toThrow(/received float64; use astype\("float32"\)/);
    expect(() => nd.array(["a"]).to(own.gpu)).toThrow(nd.DTypeError);
    expect(() => ints([1]).to(own.gpu).exp()).toThrow("exp: webgpu cannot compute this in float64");
    expect(() => nd.linalg.inv(normal(2, 2).to(own.gpu))).toThrow(/^inv: needs the items on the cpu/);
  });

  test("to and toHost copy, from any view, of any length", async () => {
    for (const length of [0, 1, 2, 3, 5]) {
      const host = below(100, 9).astype("uint8");
      const [x, expected] = [host.to(own.gpu), host.slice(nd.span(1, 1 + length)).toArray()];
      host.assign(0);
      const reading = read(x.slice(nd.span(1, 1 + length)));
      x.assign(0);
      x.dispose();
      expect(await reading).toEqual(expected);
      await expect(x.toHost()).rejects.toThrow(nd.DisposedError);
    }
    expect(await read(nd.full(3, 7, { dtype: "int32", shared: true }).to(own.gpu))).toEqual([7, 7, 7]);
  });

  test.each([
    ["an index", (x) => nd.take(x, x), nd.IndexError, /2147483647/],
    [
      "an index of 64 bits",
      (x) => nd.take(x, nd.onesLike(x, { dtype: "int64" }).add(2n ** 32n)),
      nd.IndexError,
      /4294967297/,
    ],
    ["an overflow", (x) => x.add(x), nd.PrecisionError, /int32/],
    ["a label", (x) => nd.crossEntropy(nd.stack([x, x]).astype("float32"), x), nd.IndexError, /2147483647/],
    [
      "a probability",
      (x) => nd.binaryCrossEntropy(x.astype("float32"), [0, 1]),
      nd.ArgumentError,
      /probabilities from 0 to 1, received some item/,
    ],
  ])(
    "a check on %s fails at the next toHost, and spoils only what follows from it",
    async (_, f, kind, message) => {
      const x = ints([1, 2 ** 31 - 1]).to(own.gpu);
      const spoiled = f(x);
      const [derived, apart] = [spoiled.equal(0), x.greater(1)];
      const error = await apart.toHost().catch((thrown) => thrown);
      expect(error).toBeInstanceOf(kind);
      expect(error.message).toMatch(message);
      expect(await read(apart)).toEqual([false, true]);
      for (const array of [spoiled, derived, nd.logicalNot(derived)])
        await expect(array.toHost()).rejects.toBe(error);
      expect(await read(x.sum())).toBe(2n ** 31n);
    },
  );

  test("with many reads pending, each gets the verdict on its own items", async () => {
    const [table, good] = [floats([1, 2]).to(own.gpu), ints([1]).to(own.gpu)];
    let total = floats([0]).to(own.gpu);
    const reads = Array.from({ length: 40 }, (_, i) => {
      total = total.add(nd.take(table, i === 30 ? ints([2]).to(own.gpu) : good));
      return read(total).catch(({ name }) => name);
    });
    expect(await Promise.all(reads)).toEqual(reads.map((_, i) => (i < 30 ? [2 * (i + 1)] : "IndexError")));
  });

  /** A GPU, and a way to make one call of its GPUDevice go wrong. */
  async function openFaulty() {
    let device: GPUDevice;
    const gpu = await openWith(own.driver, (opened) => {
      device = opened;
    });
    const once = (method, replace) => {
      device[method] = (descriptor) => {
        delete device[method];
        return device[method](replace(descriptor));
      };
    };
    return { gpu, device, once };
  }

  test.each([
    ["an invalid buffer", "createBuffer", (descriptor) => ({ ...descriptor, usage: 0 })],
    ["a shader that does not compile", "createShaderModule", () => ({ code: "no shader" })],
  ])("%s is an error and never an array, and then the device works on", async (_, method, replace) => {
    const { gpu, once } = await openFaulty();
    const x = floats([1, 2]).to(gpu);
    await x.toHost();
    once(method, replace);
    const [first, second] = [x.square(), x.negative()];
    await expect(first.toHost()).rejects.toThrow(/^webgpu: the device refused some work/);
    await expect(second.toHost()).rejects.toThrow(nd.BackendError);
    for (const array of [first, second]) array.dispose();
    expect([await read(x.square()), await read(x.negative())]).toEqual([
      [1, 4],
      [-1, -2],
    ]);
    gpu.destroy();
  });

  test("a check that fails among refused work is not blamed on later work", async () => {
    const { gpu, once } = await openFaulty();
    const table = floats([1, 2]).to(gpu);
    nd.take(table, ints([2]).to(gpu));
    // That is submitted by itself.
    await null;
    once("createShaderModule", () => ({ code: "no shader" }));
    await expect(table.square().toHost()).rejects.toThrow(nd.BackendError);
    expect(await read(nd.take(floats([3, 4]).to(gpu), ints([1]).to(gpu)))).toEqual([4]);
    gpu.destroy();
  });

  test("a read that finds no room is a named error, and later reads do not wait for it", async () => {
    const { gpu, device } = await openFaulty();
    const x = floats([1]).to(gpu);
    const { createBuffer } = device;
    device.createBuffer = (descriptor) => {
      delete device.createBuffer;
      return Object.assign(createBuffer.call(device, descriptor), {
        getMappedRange() {
          throw new RangeError("no room");
        },
      });
    };
    for (const _ of [0, 1]) await expect(x.toHost()).rejects.toThrow(/^webgpu: cannot read .*: no room/);
    expect(await read(floats([2]).to(gpu))).toEqual([2]);
    gpu.destroy();
  });

  test("a failed allocation is a LimitError", async () => {
    const { gpu, device } = await openFaulty();
    const x = floats([1]).to(gpu);
    // The outermost scope, which is popped last, is that for memory.
    let popped = 0;
    const { popErrorScope } = device;
    device.popErrorScope = () => {
      const isOutermost = ++popped === 3;
      return popErrorScope.call(device).then((error) => (isOutermost ? { message: "no room" } : error));
    };
    await expect(x.toHost()).rejects.toThrow(
      new nd.LimitError("webgpu: the device is out of memory: no room"),
    );
    expect(await read(floats([2]).to(gpu))).toEqual([2]);
    gpu.destroy();
  });

  test.each([
    ["lost", ({ device }) => device.destroy()],
    ["destroyed", ({ gpu }) => gpu.destroy()],
  ])("nothing can be read from a device that is %s", async (word, end) => {
    const faulty = await openFaulty();
    const x = floats([1]).to(faulty.gpu);
    const pending = x.add(1).toHost();
    end(faulty);
    await expect(pending).rejects.toThrow(nd.BackendError);
    await expect(x.add(2).toHost()).rejects.toThrow(word);
  });
});
