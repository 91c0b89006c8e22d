// A composite must give the same answer whether it runs from a plan or step by step.
import { span } from "@ndkit/shape";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  along,
  apply,
  bitcast,
  broadcastView,
  castView,
  concatViews,
  copyInto,
  copyView,
  gatherAlong,
  gemm,
  host,
  immediate,
  mapRow,
  permute,
  positionsUpTo,
  reduce,
  reshapeView,
  routine,
  Storage,
  scan,
  sortReals,
  unlikely,
  View,
  zerosView,
} from "../src/index.ts";
import { counted, itemsOf, onBothDevices, viewOf } from "./support.ts";

const fit = (view, like) =>
  view.shape.join() === like.shape.join() ? view : reduce("max", view.dtype, [view], [0, 1], [1, 1]);
const sorting = { op: "sort", givesIndices: false, descending: false, nanFirst: false };

/** Each makes a matrix from two earlier ones, of any shapes and dtypes. */
const steps = {
  add: (a, b) => mapRow("add", a.dtype, a, fit(b, a)),
  maximum: (a, b) => mapRow("maximum", b.dtype, a, fit(b, a)),
  addScalar: (a) => mapRow("add", a.dtype, a, immediate("int32", 3)),
  addList: (a) => mapRow("subtract", a.dtype, a, viewOf("int16", Array(a.shape[1]).fill(2))),
  toBytes: (a) => castView(a, "int8"),
  toDoubles: (a) => castView(a, "float64"),
  bitcast: (a) => bitcast(castView(a, "uint32"), "int32"),
  transpose: (a) => permute(a, [1, 0]),
  reverse: (a) => along(a, 1, span(undefined, undefined, -1)),
  lowerHalf: (a) => along(a, 0, span(a.shape[0] >> 1)),
  reshape: (a) => reshapeView(a, a.shape.toReversed()),
  broadcast: (a) => broadcastView("test", along(a, 0, span(0, 1)), a.shape),
  sum: (a) => reduce("sum", "int64", [a], [1], [a.shape[0], 1]),
  scan: (a) => scan(a, { name: "sum", dtype: "int64", axis: 0, includeInitial: true }),
  sort: (a) => sortReals(a, { ...sorting, kept: a.shape[1] }),
  gemm: (a) => gemm(a, permute(along(a, 0, span(0, 3)), [1, 0]), "int32"),
  gather: (a) =>
    gatherAlong("test", a, 1, along(positionsUpTo(a.shape[1]), 0, span(undefined, undefined, -2))),
  concat: (a) => concatViews("test", [a, along(a, 1, span(-1))], 1, a.dtype),
  // Only a part of these zeros is written, so the rest must be cleared on every run.
  inZeros: (a) => {
    const zeros = zerosView(a.dtype, [a.shape[0] + 1, a.shape[1]]);
    copyInto(along(zeros, 0, span(1)), a);
    return zeros;
  },
  shiftInPlace: (a) => {
    const own = copyView(a);
    copyInto(along(own, 1, span(1)), along(own, 1, span(0, -1)));
    return own;
  },
};

const back = fc.nat(3);
const programs = fc.record({
  // Immediates, the arena, more than the arena holds, and blocks of their own.
  shape: fc.constantFrom([1, 1], [1, 2], [3, 5], [31, 33], [70, 90]),
  dtypes: fc.tuple(...[0, 1].map(() => fc.constantFrom("int8", "int32", "float32", "float64"))),
  lines: fc.array(fc.tuple(fc.constantFrom(...Object.keys(steps)), back, back), {
    minLength: 1,
    maxLength: 30,
    size: "max",
  }),
  results: fc.array(fc.nat(8), { minLength: 1, maxLength: 3 }),
});

onBothDevices(() => {
  test("a random composite gives from its plan what it gives step by step", async () => {
    const agrees = async ({ shape, dtypes, lines, results }) => {
      const compose = (inputs) => {
        const made = [...inputs];
        const earlier = (distance) => made.at(-1 - (distance % made.length));
        for (const [name, a, b] of lines) made.push(steps[name](earlier(a), earlier(b)));
        return results.map(earlier);
      };
      const planned = counted(compose);
      const size = shape[0] * shape[1];
      const runs = [0, 1, 2].map((run) => {
        const inputs = dtypes.map((dtype, n) => {
          const items = Array.from({ length: 2 * size }, (_, i) => ((i * 7 + run * 5 + n) % 11) - 3);
          return size > 2
            ? along(viewOf(dtype, items, [2, ...shape]), 0, run % 2)
            : viewOf(dtype, items.slice(size), shape);
        });
        return { inputs, found: planned(inputs) };
      });
      // Only now, so that a later run has had the chance to spoil an earlier one's results.
      const shown = (views) => views.map((view) => `${view.dtype} [${view.shape}] ${itemsOf(view)}`);
      for (const { inputs, found } of runs) expect(shown(found)).toEqual(shown(compose(inputs)));
      expect(planned.count).toBe(1);
    };
    await fc.assert(fc.asyncProperty(programs, agrees), { seed: 1, numRuns: 250 });
  });

  test.each([1, 17, 8193, 200_003])(
    "an unlikely branch is taken just when one of %i items calls for it",
    (length) => {
      const call = counted(([x]) =>
        mapRow(unlikely(x, "isNotFinite") ? "negative" : "positive", "float32", x),
      );
      const ones = new Float32Array(length + 1).fill(1);
      const firstOf = (items) => itemsOf(along(call([viewOf("float32", items)]), 0, 0))[0];
      expect([firstOf(ones), firstOf(ones), call.count]).toEqual([1, 1, 1]);
      expect([firstOf(ones.with(-1, Number.NaN)), firstOf(ones.with(1, -Infinity)), call.count]).toEqual([
        -1, -1, 3,
      ]);
      expect([firstOf(ones), call.count]).toEqual([1, 3]);
    },
  );

  test("the first call may take the unlikely branch, of a composite inside another", () => {
    const inner = counted(([x, flag]) => (unlikely(flag) ? mapRow("negative", "int32", x) : x));
    const outer = counted(([x, flag]) => mapRow("add", "int32", inner([x, flag]), immediate("int32", 10)));
    const results = [1, 0, 1].map((flag) => itemsOf(outer([immediate("int32", 1), immediate("bool", flag)])));
    expect(results).toEqual([[9], [11], [9]]);
  });

  test("nothing is unlikely of no items", () => {
    expect(unlikely(zerosView("bool", [0]))).toBe(false);
  });

  test.each([
    ["before", true],
    ["after", false],
  ])("a composite that writes %s a check that fails writes only once", (_, writesFirst) => {
    const bump = (x) => copyInto(x, mapRow("add", "int32", x, immediate("int32", 1)));
    const call = counted(
      ([x, flag]) => {
        if (writesFirst) bump(x);
        const result = unlikely(flag) ? [x] : [];
        if (!writesFirst) bump(x);
        return result;
      },
      { writes: true },
    );
    const x = viewOf("int32", [0, 10, 20]);
    expect([0, 1, 1].map((flag) => call([x, immediate("bool", flag)]).length)).toEqual([0, 1, 1]);
    expect(itemsOf(x)).toEqual([3, 13, 23]);
  });

  describe("a composite that no plan can hold runs on every call, and is right", () => {
    const add = (a, b) => mapRow("add", "int32", a, b);
    const twice = (call) => [1, 2].map((item) => itemsOf(call([viewOf("int32", [item, item, item])]))[0]);

    test("if it reads an item", () => {
      const call = counted(([x]) => add(x, immediate("int32", 10 * itemsOf(x)[0])));
      // The attempt to trace it is made only once.
      expect([twice(call), call.count]).toEqual([[11, 22], 3]);
    });

    test("if it applies a routine that is not pure", () => {
      const draws = [10, 20];
      const draw = routine("draw", () => immediate("int32", draws.shift()));
      expect(twice(counted(([x]) => add(x, apply(draw, []))))).toEqual([11, 22]);
    });

    test("if it returns a constant", () => {
      const call = counted(() => viewOf("int32", [5, 5, 5]));
      copyInto(call([]), immediate("int32", 0));
      expect(itemsOf(call([]))).toEqual([5, 5, 5]);
    });

    test("if it writes to a constant", () => {
      const call = counted(([x]) => {
        const total = viewOf("int32", [10, 10, 10]);
        return copyView(copyInto(total, add(total, x)));
      });
      expect(twice(call)).toEqual([11, 12]);
    });

    test("if it writes to an input without saying so", () => {
      const call = counted(([x]) => copyInto(x, add(x, x)));
      expect([twice(call), call.count]).toEqual([[2, 4], 3]);
    });

    test("if a constant is large", () => {
      const call = counted(([x]) => add(x, along(viewOf("int32", Array(5000).fill(10)), 0, 0)));
      expect([twice(call), call.count]).toEqual([[11, 12], 3]);
    });

    test("if a constant is memory that a user can change", () => {
      const view = View.over("int32", Storage.wrap(Int32Array.of(10)), { shape: [], strides: [], offset: 0 });
      const call = counted(([x]) => add(x, view));
      expect([twice(call), call.count]).toEqual([[11, 12], 3]);
    });
  });
});

describe("host", () => {
  const [view, texts] = [viewOf("int32", [1, 2, 3]), zerosView("string", [1])];
  const accesses = {
    allocate: () => host.allocate("int32", [1]),
    free: () => host.free(zerosView("int32", [1])),
    read: () => host.read(view, "int32"),
    write: () => host.write(view, "int32"),
    peek: () => host.peek(view, "int32"),
    readTexts: () => host.readTexts(texts),
    writeTexts: () => host.writeTexts(texts),
  };

  test.each(Object.entries(accesses))("%s is in reach only inside a routine", (_, access) => {
    apply(routine("access", access), []);
    expect(access).toThrow("only while a routine runs");
    expect(() => counted(access)([])).toThrow("only while a routine runs");
  });

  test("a routine that throws takes its reach with it, and one inside another does not", () => {
    const refuse = routine("refuse", () => {
      throw new RangeError("refused");
    });
    const outer = routine("outer", () => {
      expect(() => apply(refuse, [])).toThrow("refused");
      return [...accesses.read()];
    });
    expect(apply(outer, [])).toEqual([1, 2, 3]);
    expect(accesses.read).toThrow("only while a routine runs");
  });
});
