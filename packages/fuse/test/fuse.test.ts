import { fuse } from "@ndkit/fuse";
import { backends, failure } from "@ndkit/harness/portable";
import * as nd from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import * as fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";

/** Square, so that a transposed view fits wherever the array does, and large enough to be fused. */
const SIDE = 67;
const SHAPE = [SIDE, SIDE];

function ramp(salt, dtype = "float32") {
  return nd
    .arange(SIDE * SIDE)
    .multiply(salt)
    .remainder(19)
    .subtract(9)
    .reshape(SHAPE)
    .astype(dtype);
}

/** Arrays of several kinds. The last two wrap the same memory of the user's. */
function startingArrays() {
  const shared = ramp(7).toTypedArray();
  const wrap = () => nd.asarray(shared, { shape: SHAPE });
  return [ramp(1), ramp(3), ramp(5, "float64"), ramp(2, "int16"), ramp(4, "float16"), wrap(), wrap()];
}

/** What a program can do with three earlier arrays and a number. The frequent ones are listed twice. */
const elementwise = [
  (a, b) => a.add(b),
  (a, b) => a.multiply(b),
  (a, _b, _c, number) => a.subtract(number),
  (a) => a.tanh(),
  (a, b, c) => nd.where(a.greater(b), b, c),
  (a, b, c) => a.maximum(b, { out: c }),
  (a, b) => a.subtract(b, { out: a }),
  (a) => a.astype("float32"),
];
const instructions = [
  ...elementwise,
  ...elementwise,
  (a) => a.T,
  (a) => a.slice("::-1"),
  (a, b) => a.add(b.at(0)),
  (a, b) => a.add(b.sum({ axis: 1, keepdims: true })),
  (a, b) => a.divide(b.max().toNumber()),
  (a, b) => a.matmul(b),
  (a, b, c) => a.matmul(b, { out: c }),
  (a) => nd.sort(a),
  (a) => a.cumulativeSum({ axis: 0 }),
  (a) => a.index(nd.arange(SIDE - 1, -1, -1)),
  (a, b) => a.assign(b),
  (a, b) => a.put([b.greater(0)], 1),
  (a, b) => a.slice("1:").add(b.slice(":-1"), { out: b.slice("1:") }) && b,
  (a) => a.set([1, 2], 3) ?? a,
  (a) => a.data.reverse() && a,
  (a) => a.dispose() ?? a,
];

/** The result of `run`, or the name of the error that it throws. */
function attempt(run) {
  try {
    return run();
  } catch (error) {
    if (error instanceof nd.DisposedError || /^(DType|Layout|Precision)Error$/.test(error.name))
      return error.name;
    throw error;
  }
}

/** Each step adds its result to `arrays`, so every array that it makes stays within the caller's reach. */
function runSteps(arrays, steps, errors) {
  for (const { instruction, picks, number } of steps) {
    const operands = picks.map((pick) => arrays.at(-1 - (pick % arrays.length)));
    const result = attempt(() => instructions[instruction](...operands, number));
    if (typeof result === "string") errors.push(result);
    else arrays.push(result);
  }
  return [arrays.at(-1), arrays.at(-3)];
}

const step = fc.record({
  instruction: fc.nat(instructions.length - 1),
  picks: fc.array(fc.oneof(fc.nat(1), fc.nat(40)), { minLength: 3, maxLength: 3 }),
  number: fc.integer({ min: -3, max: 3 }),
});
const steps = (maxLength) => fc.array(step, { maxLength, size: "max" });

/** Two calls of one function, each followed by plain steps that may change what it read. */
function outcome(wrap, [inside, outside]) {
  const arrays = startingArrays();
  const errors = [];
  const run = wrap(() => runSteps(arrays, inside, errors));
  for (let call = 0; call < 2; call++) {
    run();
    runSteps(arrays, outside, errors);
  }
  // NaN has many spellings, and the bytes of every other item must be the same.
  const bytesOf = (array) => new TextDecoder("latin1").decode(nd.nanToNum(array, { nan: 99 }).toTypedArray());
  return {
    errors,
    contents: arrays.toReversed().map((array) => attempt(() => array.dtype + bytesOf(array))),
  };
}

describe.each(backends)("on the %s backend", (backend) => {
  beforeAll(() => void nd.configure({ backend }));

  test("a fused function leaves every array as the plain one does", async () => {
    const law = fc.property(fc.tuple(steps(14), steps(4)), (program) => {
      const [fused, plain] = [outcome(fuse, program), outcome((f) => f, program)];
      expect(fused.errors).toEqual(plain.errors);
      expect(fused.contents.findIndex((content, i) => content !== plain.contents[i])).toBe(-1);
    });
    await fc.assert(law, { seed: 1, numRuns: 300 });
  });

  test("captured numbers and arrays are read afresh at each call", () => {
    let [rate, offset] = [1, nd.full(SHAPE, 10)];
    const f = fuse((x) => x.multiply(rate).add(offset));
    expect(f(nd.ones(SHAPE)).mean().item()).toBe(11);
    [rate, offset] = [2, nd.full(SHAPE, 20)];
    expect(f(nd.ones(SHAPE)).mean().item()).toBe(22);
  });

  test("an array that escapes keeps its items, whatever becomes of those that it was made from", () => {
    const changes = [
      (x) => x.fill(0),
      (x) => x.data.fill(0),
      (x) => x.dispose(),
      (x) => nd.toMessage(x, { transfer: true }),
    ];
    for (const change of changes) {
      const kept = [];
      const x = nd.full(SHAPE, 3);
      fuse(() => {
        kept.push(x.square().add(1));
        return kept[0].negative();
      })();
      change(x);
      nd.zeros(SHAPE);
      expect([kept[0].min().item(), kept[0].max().item()]).toEqual([10, 10]);
    }
  });

  test("a typed array may be refilled between two operations that read it", () => {
    const scratch = new Float32Array(SIDE * SIDE);
    const total = fuse(() =>
      [1, 2, 4].reduce((sum, item) => sum.add(scratch.fill(item)), nd.zeros(SIDE * SIDE)),
    );
    expect(total().mean().item()).toBe(7);
  });

  test("a chain longer and wider than one program is done in several", () => {
    const terms = Array.from({ length: 150 }, (_, i) => ramp(i, i % 2 ? "int8" : "float16"));
    const total = () => terms.reduce((sum, term) => nd.where(term, term, sum).add(term).astype("bfloat16"));
    expect(nd.arrayEqual(fuse(total)(), total())).toBe(true);
  });

  test("what came before an error is done, and later calls are fused as usual", () => {
    const x = nd.ones(SHAPE);
    const failing = fuse(() => x.add(1, { out: x }).add([1, 2]));
    expect(failing).toThrow(failure("ShapeError", "cannot broadcast"));
    expect(
      fuse(() => x.add(1).add(1))()
        .mean()
        .item(),
    ).toBe(4);
  });

  test("an operation on memory that is gone fails alone", () => {
    const typed = new Float64Array(SIDE * SIDE);
    const [x, gone] = [nd.ones(SHAPE), nd.asarray(typed, { shape: SHAPE })];
    structuredClone(typed.buffer, { transfer: [typed.buffer] });
    expect(fuse(() => x.add(1, { out: x }).add(gone))).toThrow(failure("DisposedError", "transferred"));
    expect(x.mean().item()).toBe(2);
  });

  test.runIf(globalThis.process?.platform === "linux")(
    "a result that memory cannot hold fails where it is asked for",
    () => {
      const column = nd.ones([1e6, 1]);
      fuse(() => expect(() => column.add(column.T)).toThrow(failure("LimitError", "cannot allocate")))();
    },
  );

  test("a result's getters are not called", () => {
    const get = vi.fn();
    fuse(() => Object.defineProperty({}, "lazy", { get, enumerable: true }))();
    expect(get).not.toHaveBeenCalled();
  });

  test("fused functions nest, keep `this`, and return what they like", () => {
    const inner = fuse((x) => x.add(1));
    const model = {
      scale: 2,
      run: fuse(function (x) {
        return { y: inner(x).multiply(this.scale), name: "y" };
      }),
    };
    const { y, name } = model.run(nd.ones(SHAPE));
    expect([y.mean().item(), name]).toEqual([4, "y"]);
  });
});

test("a dropped result is left lazy only if it holds little memory", () => {
  const [x, kept] = [nd.ones(100_000), []];
  nd.evaluate(x);
  fuse(() => void kept.push(x.add(1), x.greater(0), x.sum()))();
  expect(kept.map((array) => viewOf(array).storage.pending?.recipe !== undefined)).toEqual([
    true,
    false,
    false,
  ]);
});

test("fuse refuses what is not a function", () => {
  expect(() => fuse(5)).toThrow(failure("ArgumentError", "expected a function, received 5"));
});

test("a fused chain takes memory only for its result, or so that nothing left lazy holds over twice its size", () => {
  // Without recycling, every large array is a new buffer, and nothing can tell which arrays were kept.
  nd.configure({ backend: "auto", recycle: false });
  const terms = Array.from({ length: 12 }, () => nd.ones(100_000));
  nd.evaluate();
  const construct = vi.fn((Original, args) => new Original(...args));
  vi.stubGlobal("ArrayBuffer", new Proxy(ArrayBuffer, { construct }));
  onTestFinished(() => void vi.unstubAllGlobals());
  fuse((a, b) => a.multiply(b).add(a).tanh().multiply(a))(...terms);
  expect(construct).toHaveBeenCalledTimes(1);

  construct.mockClear();
  fuse(() => terms.reduce((sum, term) => sum.add(term)))();
  expect(construct).toHaveBeenCalledTimes(6);
});
