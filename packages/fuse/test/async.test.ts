import { evaluateAsync, fuse } from "@ndkit/fuse";
import { backends, failure } from "@ndkit/harness/portable";
import * as nd from "@ndkit/ndarray";
import { uncheckedViewOf } from "@ndkit/ndarray/internal";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const [ROWS, COLUMNS] = [700, 48];

function ramp(salt = 1, options = {}) {
  const items = nd
    .arange(ROWS * COLUMNS)
    .multiply(salt)
    .sin()
    .reshape([ROWS, COLUMNS]);
  const array = nd.array(items, { dtype: "float32", ...options });
  nd.evaluate(array);
  return array;
}

/** Whether the task that computes it has yet to end. Only a turn of the event loop, or a wait, ends one. */
const isPending = (array) => uncheckedViewOf(array).storage.fence?.writer !== undefined;
/** Whether any task has yet to read or write it. */
const isInUse = (array) => uncheckedViewOf(array).storage.fence !== undefined;

const bits = (array) => [array.dtype, array.shape, new Uint8Array(array.toTypedArray().buffer).join()];
const expectSame = (actual, expected) => expect(bits(actual)).toEqual(bits(expected));
const gram = (x) => x.T.matmul(x);

describe.each(backends)("on the %s backend", (backend) => {
  beforeAll(() => void nd.configure({ backend }));
  afterAll(() => void nd.configure({ backend: undefined }));

  const ids = () => nd.array([5, -1, 0], { dtype: "int32" });

  test.each([
    ["a chain of maps", (x) => x.multiply(2).tanh().add(x.at(0))],
    ["a cast", (x) => x.astype("float16")],
    ["sum", (x) => x.sum()],
    ["arithmetic on a sum", (x) => x.divide(x.sum().add(1))],
    ["max", (x) => x.max({ axis: 0 })],
    ["mean", (x) => x.square().mean({ axis: 1 })],
    ["std", (x) => x.std()],
    ["cumulativeSum", (x) => nd.cumulativeSum(x, { axis: 0 })],
    ["matmul", gram],
    ["matmul by a vector", (x) => x.matmul(x.at(3))],
    ["vecdot", (x) => nd.vecdot(x, x)],
    ["tensordot", (x) => nd.tensordot(x, x, { axes: [[0], [0]] })],
    ["concat", (x) => nd.concat([x, x.exp()])],
    ["sort", (x) => nd.sort(x, { axis: 0 })],
    ["sort of bytes", (x) => nd.sort(x.abs().multiply(99).astype("uint8"), { axis: null })],
    ["argsort", (x) => nd.argsort(x)],
    ["topk", (x) => nd.topk(x, 5).values],
    ["index by a list", (x) => x.index([3, 1, -2])],
    ["index by int32", (x) => x.index(ids())],
    ["index along two axes", (x) => x.index(ids(), ids())],
    ["take", (x) => nd.take(x, ids(), { axis: 1 })],
    ["index by topk", (x) => x.index(nd.topk(x.matmul(x.at(0)), 10).indices)],
    ["take by argsort", (x) => nd.take(x, nd.argsort(x.at(0)).slice(":5"), { axis: 1 })],
    ["take by argmax", (x) => nd.take(x, x.argmax())],
    ["index by argmin", (x) => x.index(x.argmin({ axis: 0 }))],
    ["takeAlongAxis by argsort", (x) => nd.takeAlongAxis(x, nd.argsort(x, { axis: 0 }), { axis: 0 })],
    ["a write to a view", (x) => x.slice("::2").assign(3) ?? x],
    ["out", (x) => x.add(x, { out: x })],
    ["put", (x) => x.put([ids()], 7) ?? x],
    ["a fused function", fuse((x) => x.at(1).add(1).sqrt().subtract(x))],
  ])("%s does not block, and gives the same bits", async (_, f) => {
    const x = ramp();
    const expected = f(x.matmul(nd.eye(COLUMNS, { dtype: "float32" })));
    let product: nd.NDArray;
    const promise = evaluateAsync(() => {
      product = x.matmul(nd.eye(COLUMNS, { dtype: "float32" }));
      return f(product);
    });
    // Everything depends on the product, which is the only reader of `x`.
    expect(isInUse(x)).toBe(true);
    const result = await promise;
    expect([isInUse(x), isInUse(product), isInUse(result)]).toEqual([false, false, false]);
    expect(uncheckedViewOf(result).storage.pending?.recipe).toBeUndefined();
    expectSame(result, expected);
  });

  test.each([
    ["product", 1800 ** 2, "float32", (x) => x.reshape([1800, -1]).matmul(x.reshape([1800, -1]))],
    ["sort", 2 ** 22, "float32", (x) => nd.argsort(x)],
    ["counting sort", 2 ** 26, "uint8", (x) => nd.sort(x)],
  ])(
    "the event loop turns, and other calls run, in the middle of one long %s",
    async (_, length, dtype, f) => {
      const x = nd
        .tile(ramp().flatten().abs().multiply(200).astype(dtype), Math.ceil(length / ROWS / COLUMNS))
        .slice(`:${length}`);
      const other = ramp(3);
      const meanwhile = () => nd.sort(gram(other.exp()));
      const [expected, expectedMeanwhile] = [f(x), meanwhile()];
      let turns = 0;
      // The addon's thread can finish while this one is held up, by a collection or by the scheduler.
      for (let attempt = 0; attempt < 10 && turns <= 2; attempt++) {
        let result: nd.NDArray;
        const promise = evaluateAsync(() => {
          result = f(x);
        });
        for (turns = 0; isPending(result); turns++) {
          if (turns < 4) expect(nd.arrayEqual(meanwhile(), expectedMeanwhile)).toBe(true);
          await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
        }
        await promise;
        expect(nd.arrayEqual(result, expected)).toBe(true);
      }
      // Without pauses there would be one, every time.
      expect(turns).toBeGreaterThan(2);
    },
  );

  describe("a use of an array before the promise settles", () => {
    test("waits for its own work, and not for later batches", async () => {
      const x = ramp();
      const results = [];
      const promises = [1, 2].map((scale) => evaluateAsync(() => void results.push(gram(x.multiply(scale)))));
      expectSame(results[0], gram(x));
      expect(isPending(results[1])).toBe(true);
      await Promise.all(promises);
    });

    test("does not wait for earlier batches that it does not depend on", async () => {
      const x = ramp();
      const results = [];
      const promises = [1, 2].map(() => evaluateAsync(() => void results.push(gram(x))));
      expectSame(results[1], gram(x));
      expect(isPending(results[0])).toBe(true);
      await Promise.all(promises);
    });

    test("does not wait to read what is only being read", async () => {
      const x = ramp();
      const promise = evaluateAsync(() => gram(x));
      expectSame(x.sum(), ramp().sum());
      expect(isInUse(x)).toBe(true);
      await promise;
    });

    test.each([
      ["set", (x) => x.set([0, 0], 99)],
      ["assign", (x) => x.assign(5)],
      ["out", (x) => x.add(1, { out: x })],
      ["data", (x) => x.data.fill(3)],
      ["dispose", (x) => x.dispose()],
      ["a transfer", (x) => nd.toMessage(x, { transfer: true }).message.data.fill(1)],
      ["another batch", (x) => evaluateAsync(() => x.assign(2))],
    ])("by %s changes no result", async (_, change) => {
      const [x, y] = [ramp(), ramp(2)];
      const promises = [y, x].map((input) => evaluateAsync(() => gram(input)));
      const changed = change(x);
      // These would get its block, if that had been freed.
      for (let i = 0; i < 4; i++) nd.evaluate(nd.full(x.shape, i, { dtype: "float32" }));
      expectSame((await Promise.all(promises))[1], gram(ramp()));
      await changed;
    });

    test("in f is right too", async () => {
      const x = ramp();
      const result = await evaluateAsync(() => gram(x).add(x.sum().item()));
      expectSame(result, gram(x).add(x.sum().item()));
    });

    test("by dispose, in f, does not block", async () => {
      const x = ramp();
      const promise = evaluateAsync(() => {
        const product = gram(x);
        const result = product.matmul(product);
        product.dispose();
        return result;
      });
      expect(isInUse(x)).toBe(true);
      expectSame(await promise, gram(x).matmul(gram(x)));
    });

    test("by a batch that only returns it waits for it", async () => {
      const x = ramp();
      let product: nd.NDArray;
      const first = evaluateAsync(() => {
        product = gram(x);
      });
      expect(isPending(await evaluateAsync(() => product))).toBe(false);
      await first;
    });
  });

  describe("memory that the user can reach", () => {
    test("is read during the call", async () => {
      const items = ramp().toTypedArray();
      const x = nd.asarray(items, { shape: [ROWS, COLUMNS] });
      const promise = evaluateAsync(() => gram(x.slice("600:100:-1", "3:")));
      items.fill(0);
      structuredClone(items, { transfer: [items.buffer] });
      expectSame(await promise, gram(ramp().slice("600:100:-1", "3:")));
    });

    test.each([ArrayBuffer, SharedArrayBuffer])("in a %o is written during the call", async (Memory) => {
      const items = new Float32Array(new Memory(4 * COLUMNS ** 2));
      const out = nd.asarray(items, { shape: [COLUMNS, COLUMNS] });
      const x = ramp();
      const promise = evaluateAsync(() => x.T.matmul(x, { out }));
      expect([...items]).toEqual([...gram(x).data]);
      await promise;
    });

    test("is not copied if it is shared", async () => {
      const [x, y] = [ramp(), nd.zeros([ROWS, COLUMNS], { shared: true })];
      const promises = [evaluateAsync(() => gram(x)), evaluateAsync(() => y.sum())];
      y.data.fill(1);
      expect((await Promise.all(promises))[1].item()).toBe(y.size);
    });

    test("that is shared is written only after it has been read, through any array over it", async () => {
      const [x, y] = [ramp(), ramp(1, { shared: true })];
      const promises = [x, y].map((input) => evaluateAsync(() => gram(input)));
      nd.fromMessage(structuredClone(nd.toMessage(y).message)).assign(0);
      expectSame((await Promise.all(promises))[1], gram(x));
    });

    test("that is shared holds up no write to other shared memory", async () => {
      const y = ramp(1, { shared: true });
      let product: nd.NDArray;
      const promise = evaluateAsync(() => (product = gram(y)));
      nd.zeros(5, { shared: true }).assign(1);
      expect(isPending(product)).toBe(true);
      await promise;
    });
  });

  describe("a check on items", () => {
    test.each([
      ["an overflow", (x) => x.multiply(1e5).astype("int32").square(), "PrecisionError"],
      ["a ready index", (x) => x.index(nd.array([0, ROWS], { dtype: "int32" })), "IndexError"],
      ["a fractional index", (x) => nd.take(x, [0.5]), "IndexError"],
      ["a computed index", (x) => x.index(x.sum({ axis: 1 }).add(1e4).astype("int32")), "IndexError"],
      ["the indices of a longer axis", (x) => x.T.index(nd.argsort(x, { axis: 0 })), "IndexError"],
      ["an index to write at", (x) => x.put([[ROWS]], 0), "IndexError"],
      [
        "indices that were written to",
        (x) => {
          const order = nd.argsort(x, { axis: 0 });
          order.at(0).assign(ROWS);
          x.index(order);
        },
        "IndexError",
      ],
    ])("throws from the call, for %s", async (_, f, name) => {
      const x = ramp();
      await evaluateAsync(() => expect(() => f(x.add(0))).toThrow(failure(name, "")));
    });

    test.each(["mean", "std"])("that only chooses the slower path of %s is made good later", async (name) => {
      const x = ramp().add(2).multiply(1e37);
      const f = () => x.abs()[name]({ axis: 0 }).divide(1e30).add(x.divide(1e37));
      nd.evaluate(x);
      const promise = evaluateAsync(f);
      expect(isInUse(x)).toBe(true);
      const result = await promise;
      expect(nd.all(nd.isfinite(result))).toBe(true);
      expectSame(result, f());
    });

    test("rejects the promise if shared indices change too soon, and leaves no wrong array", async () => {
      const [x, indices] = [ramp(), nd.zeros(3, { dtype: "int32", shared: true })];
      const escaped = [];
      const first = evaluateAsync(() => gram(x));
      const second = evaluateAsync(() => escaped.push(x.index(indices), x.index(indices).sum()));
      indices.data[0] = ROWS;
      await expect(second).rejects.toThrow(failure("IndexError", `${ROWS}`));
      for (const array of escaped) expect(() => array.toArray()).toThrow(nd.DisposedError);
      await first;
    });
  });

  describe("an abort", () => {
    const reason = new Error("no longer wanted");

    /** Starts `f` behind other work, so that none of it has begun, and aborts it. */
    async function abortWaiting(f, meanwhile = () => {}) {
      const [x, controller] = [ramp(9), new AbortController()];
      let ahead: nd.NDArray;
      const first = evaluateAsync(() => (ahead = gram(x)));
      const promise = evaluateAsync(f, { signal: controller.signal });
      meanwhile();
      controller.abort(reason);
      await expect(promise).rejects.toBe(reason);
      const wasPrompt = isPending(ahead);
      await first;
      return wasPrompt;
    }

    test("before the call keeps f from running", async () => {
      await expect(evaluateAsync(() => expect.fail(), { signal: AbortSignal.abort(reason) })).rejects.toBe(
        reason,
      );
    });

    test("rejects at once, and disposes of what was not computed", async () => {
      const x = ramp();
      const escaped = [];
      const wasPrompt = await abortWaiting(() => {
        const product = x.matmul(x.T);
        const middle = product.add(1);
        escaped.push(product, middle, middle.exp(), product.sum());
      });
      expect([wasPrompt, isInUse(x)]).toEqual([true, false]);
      for (const array of escaped) expect(() => array.toArray()).toThrow(nd.DisposedError);
      for (const array of escaped) expect(() => array.add(1)).toThrow(nd.DisposedError);
    });

    test("stops work that has begun", async () => {
      const controller = new AbortController();
      const x = nd.eye(1500, { dtype: "float32" });
      // All of it would take minutes.
      const promise = evaluateAsync(() => Array.from({ length: 5000 }).reduce((y) => y.matmul(x), x), {
        signal: controller.signal,
      });
      setTimeout(() => controller.abort(reason), 5);
      await expect(promise).rejects.toBe(reason);
      expect((await evaluateAsync(() => x.sum())).item()).toBe(1500);
      expect(isInUse(x)).toBe(false);
    });

    test("keeps the writes to arrays that were there before, and the calls that were queued", async () => {
      const [x, total] = [ramp(), ramp(2)];
      const queued = x.multiply(3);
      await abortWaiting(() => total.add(x.matmul(gram(x)), { out: total }));
      expectSame(total, ramp(2).add(x.matmul(gram(x))));
      expectSame(queued, ramp().multiply(3));
    });

    test("keeps what other calls have used", async () => {
      const x = ramp();
      const [products, users] = [[], []];
      await abortWaiting(
        () => products.push(x.matmul(x.T), x.matmul(x.T)),
        () =>
          users.push(
            evaluateAsync(() => products[0].sum()),
            products[1].add(1),
          ),
      );
      expectSame(await users[0], x.matmul(x.T).sum());
      expectSame(users[1], x.matmul(x.T).add(1));
    });

    test("settles only when no write that remains needs shared memory", async () => {
      const [x, total] = [ramp(1, { shared: true }), ramp(2)];
      await abortWaiting(() => total.add(x, { out: total }));
      expect(isPending(total)).toBe(false);
    });

    test("inside f counts too", async () => {
      const [x, controller] = [ramp(), new AbortController()];
      const f = () => [gram(x), controller.abort(reason)];
      await expect(evaluateAsync(f, { signal: controller.signal })).rejects.toBe(reason);
      expect(isInUse(x)).toBe(false);
    });

    test("after the promise has settled takes nothing away", async () => {
      const [x, controller] = [ramp(), new AbortController()];
      const [middle] = await evaluateAsync(() => [[x.add(1)], x.sum()], { signal: controller.signal });
      controller.abort();
      expectSame(middle[0], x.add(1));
    });
  });

  test("an error of f rejects the promise, after the work so far", async () => {
    const x = ramp();
    let product: nd.NDArray;
    const f = () => {
      product = gram(x);
      product.matmul(x);
    };
    await expect(evaluateAsync(f)).rejects.toThrow(failure("ShapeError", "matmul"));
    expect(isPending(product)).toBe(false);
    expectSame(product, gram(x));
  });

  test("calls may nest, in each other and in fuse", async () => {
    const x = ramp();
    const { inner, outer } = await evaluateAsync(() => {
      const product = gram(x);
      return { inner: evaluateAsync(() => product.sum()), outer: product.max() };
    });
    expectSame(outer, gram(x).max());
    expectSame(await inner, gram(x).sum());
    expectSame(await fuse(() => evaluateAsync(() => gram(x.add(1))))(), gram(x.add(1)));
  });

  test("configure finishes the work first, with the settings that it began under", async () => {
    const x = ramp();
    const expected = gram(x);
    const promises = [1, 2].map(() => evaluateAsync(() => gram(x)));
    nd.configure({ backend: "wasm" });
    expect(isInUse(x)).toBe(false);
    nd.configure({ backend });
    for (const result of await Promise.all(promises)) expectSame(result, expected);
  });

  test("text, small arrays and other values pass through", async () => {
    const f = () => [nd.sort(nd.array(["b", "a"])).toArray(), nd.add([1], [2]).item(), "x"];
    expect(await evaluateAsync(f)).toEqual([["a", "b"], 3, "x"]);
  });
});

test.each([
  [[3], "expected a function, received 3"],
  [[async () => 1], "expected a synchronous function"],
  [[() => 1, { signal: {} }], "signal must be an AbortSignal"],
  [[() => 1, { timeout: 1 }], "unknown option"],
])("evaluateAsync refuses %o", async (args, message) => {
  await expect(evaluateAsync(...args)).rejects.toThrow(failure("ArgumentError", message));
});

test("a chain whose check has failed before is rescued in every later batch", async () => {
  const huge = nd.full([1000, 300], 1e308);
  nd.evaluate(huge);
  const means = () => huge.abs().mean({ axis: 1 });
  const expected = fuse(means)().toArray();
  for (let i = 0; i < 40; i++) expect((await evaluateAsync(means)).toArray()).toEqual(expected);
});
