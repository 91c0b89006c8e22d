// The hand-written loops, against plain JavaScript, at lengths around their vectors, blocks and threads.
import * as nd from "ndkit";
import { beforeAll, describe, expect, test } from "vitest";
import { everyBackend } from "../src/index.ts";

const range = (length) => Array.from({ length }, (_, i) => i);
const around = (...lengths) => lengths.flatMap((length) => [length - 1, length, length + 1]);
const rng = () => nd.random.defaultRng(7);
const ints = (list) => nd.array(list, { dtype: "int32" });

/** Far quicker than `toEqual` on long lists. */
function expectItems(array, expected, label) {
  const items = array.flatten().toArray();
  const wrong = expected.findIndex((item, i) => !Object.is(items[i], item));
  expect([items.length, wrong], label).toEqual([expected.length, -1]);
}

/** Doubles with ties, both zeros, infinities and NaN. */
function awkward(length) {
  const specials = [0, -0, Infinity, -Infinity, Number.NaN, 5e-324];
  const draws = rng().integers({ low: -60, high: 60, shape: length, dtype: "int32" });
  return draws.toArray().map((draw) => specials[draw] ?? draw);
}

const compare = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a > b) - (a < b);

describe.each(everyBackend().map((settings) => [settings.isa ?? "wasm", settings]))(
  "on %s",
  (_, settings) => {
    beforeAll(() => void nd.configure({ ...settings, threads: 3 }));

    test.each(["float32", "float64", "complex128"])(
      "%s items that lie apart are read, written and repeated",
      (dtype) => {
        const reals = (x) => nd.real(x);
        for (const step of [2, 3, 4, 5, 7, 8, 9, 16, 17]) {
          for (const count of [2, 3, 5, 6, 7, 11, 12, 16, 17, 33]) {
            const [width, label] = [(count - 1) * step + 1, `${count} by ${step}`];
            const source = nd
              .arange(2 * width)
              .reshape([2, width])
              .astype(dtype);
            const picked = source.slice(":", `::${step}`).copy();
            const places = range(2 * count).map((i) => (i % count) * step + Math.floor(i / count) * width);
            expectItems(reals(picked), places, label);
            const target = nd.full([2, width], -1, { dtype });
            target.slice(":", `::${step}`).assign(picked);
            expectItems(
              reals(target),
              range(2 * width).map((i) => (places.includes(i) ? i : -1)),
              label,
            );
            expectItems(
              reals(nd.repeat(picked, step)),
              places.flatMap((place) => Array(step).fill(place)),
              label,
            );
          }
        }
      },
    );

    test.each(["float32", "float64"])("%s is transposed, and nothing beside it is written", (dtype) => {
      for (const rows of [2, 3, 5, 6, ...around(8, 16), 33]) {
        for (const columns of [3, 6, ...around(8, 16), 70]) {
          const target = nd.full([rows, columns + 1], -1, { dtype });
          target.slice(":", ":-1").assign(nd.arange(rows * columns, { dtype }).reshape([columns, rows]).T);
          const expected = range(rows).flatMap((row) => [
            ...range(columns).map((column) => column * rows + row),
            -1,
          ]);
          expectItems(target, expected, `${rows} × ${columns}`);
        }
      }
    });

    test("the positions of a mask, however many are true and wherever it begins", () => {
      for (const size of [...around(256, 320), 100_001]) {
        for (const share of [0, 0.004, 0.5, 1]) {
          const bytes = nd
            .where(
              rng()
                .random({ shape: size + 1 })
                .less(share),
              128,
              0,
            )
            .astype("uint8")
            .slice("1:");
          const items = bytes.toArray();
          expectItems(
            nd.flatnonzero(bytes.view("bool")),
            range(size).filter((i) => items[i]),
            `${share} of ${size}`,
          );
        }
      }
    });

    test("picks are checked and counted from the end in every block", () => {
      const table = nd.arange(21).reshape([3, 7]);
      for (const count of [...around(1024), 2049, 30_000]) {
        const picks = range(count).map((i) => (i === count - 1 ? -1 : i % 7));
        const expected = range(3).flatMap((row) => picks.map((pick) => 7 * row + ((pick + 7) % 7)));
        expectItems(table.take(ints(picks), { axis: 1 }), expected, `${count}`);
        expect(() => table.take(ints(picks.with(-1, 7)), { axis: 1 })).toThrow(nd.IndexError);
      }
    });

    test("of two picks of one item the later is written, even where the others ascend", () => {
      const count = 40_000;
      for (const picks of [
        range(count),
        range(count).with(1024, 1023),
        range(count).with(-1, 0),
        range(count).with(0, -1),
      ]) {
        const [written, added] = [Array(count).fill(0), Array(count).fill(0)];
        for (const [i, pick] of picks.entries()) {
          written[(pick + count) % count] = i + 1;
          added[(pick + count) % count] += i + 1;
        }
        const [values, totals] = [nd.arange(1, count + 1), nd.zeros(count)];
        nd.addAt(totals, ints(picks), values);
        expectItems(totals, added, "addAt");
        expectItems(nd.zeros(count).put([ints(picks)], values), written, "put");
      }
    });

    test("one value put by a mask leaves every bit of the other items", () => {
      for (const [dtype, word, signalling] of [
        ["float16", "uint16", 0x7c01],
        ["float32", "uint32", 0x7f800001],
      ]) {
        const words = nd.full(70, signalling, { dtype: word });
        words.view(dtype).put([nd.arange(70).less(33)], 0);
        expectItems(
          words,
          range(70).map((i) => (i < 33 ? 0 : signalling)),
          dtype,
        );
      }
    });

    test("a search finds the first best item in the last, overlapping pass", () => {
      for (const length of [33, 63, 106, ...around(1024), 1055, 1057]) {
        const places = [0, 31, length - 32, length - 31, length - (length % 32) - 1, length - 1];
        const rows = places.map((place) => range(length).map((i) => +(i >= place)));
        for (const dtype of ["float32", "float64", "int32"])
          expectItems(nd.array(rows, { dtype }).argmax({ axis: 1 }), places, `${length} ${dtype}`);
        const lone = nd.array(places.map((place) => range(length).map((i) => i === place)));
        expect(lone.any({ axis: 1 }).all() && !lone.logicalNot().all({ axis: 1 }).any(), `${length}`).toBe(
          true,
        );
      }
    });

    test("the best few are those of a stable sort", () => {
      for (const length of [8, ...around(64, 128), 1000]) {
        for (const items of [awkward(length), range(length), Array(length).fill(Number.NaN)]) {
          for (const k of [1, 3, 8, 9].filter((few) => few <= length)) {
            for (const [largest, dtype] of [
              [true, "float64"],
              [false, "float64"],
              [true, "float32"],
            ]) {
              const x = nd.array(items, { dtype });
              const own = x.toArray();
              const order = range(length).sort((a, b) => compare(own[a], own[b]) * (largest ? -1 : 1));
              expectItems(x.topk(k, { largest }).indices, order.slice(0, k), `${k} of ${length} ${dtype}`);
            }
          }
        }
      }
    });

    test("one item, a few and many are searched for alike", () => {
      const sought = awkward(300);
      for (const length of [1, 2, ...around(16, 256)]) {
        const sorted = awkward(length).sort(compare);
        for (const side of ["left", "right"]) {
          const places = sought.map(
            (x) => sorted.filter((item) => compare(item, x) < +(side === "right")).length,
          );
          const reversed = nd.array(sorted.toReversed()).flip();
          for (const count of [63, 64, 300])
            expectItems(
              nd.searchsorted(reversed, sought.slice(0, count), { side }),
              places.slice(0, count),
              side,
            );
          expect(sought.map((x) => nd.searchsorted(reversed, x, { side }).item())).toEqual(places);
        }
        expectItems(
          nd.isin(sought, sorted),
          sought.map((x) => sorted.some((item) => item === x)),
          "isin",
        );
      }
    });

    test("integers are looked up at the ends of int32 and of the table", () => {
      for (const least of [-(2 ** 31), -3, 2 ** 31 - 9]) {
        for (const reach of around(7)) {
          const sought = [-(2 ** 31), 2 ** 31 - 1, ...range(20).map((i) => (least - 2 + i) | 0)];
          const set = [least, least + reach];
          expectItems(
            nd.isin(ints(sought), ints(set)),
            sought.map((x) => set.includes(x)),
            `${set}`,
          );
        }
      }
    });
  },
);

test("every backend leaves a partition in the same order", () => {
  for (const length of [...around(4096), 4103, 9000]) {
    for (const x of [nd.array(awkward(length)), rng().random({ shape: length })]) {
      for (const kth of [0, length >> 1, length - 1]) {
        let first: unknown;
        for (const settings of everyBackend()) {
          nd.configure(settings);
          const [items, indices] = [nd.partition(x, kth).toArray(), nd.argpartition(x, kth)];
          first ??= indices.toArray();
          expectItems(indices, first, `${kth} of ${length}`);
          expectItems(x.take(indices), items, "the items");
          expectItems(nd.sort(indices), range(length), "each index once");
          expect(items.every((item, i) => compare(item, items[kth]) * Math.sign(i - kth) >= 0)).toBe(true);
        }
      }
    }
  }
});

test("a slice that has been seen before follows its own integers and offset", () => {
  const cube = nd.arange(48).reshape([2, 2, 3, 4]);
  for (const block of [0, 1]) {
    for (const i of [0, 1, -1]) {
      const first = 24 * block + ((i + 4) % 4) + 12 * ((i + 2) % 2);
      expect(cube.at(block).slice(i, nd.newaxis, "...", i).toArray()).toEqual([
        [first, first + 4, first + 8],
      ]);
      expect(cube.at(block).slice(i, "::-2", i).toArray()).toEqual([first + 8, first]);
    }
  }
  expect(() => cube.at(0).slice(0, "::-2", 4)).toThrow("slice: index 4 is out of range for axis 2");
  const line = nd.arange(6);
  for (const step of [1, 2, -1]) {
    for (let start = -8; start <= 8; start++) {
      const window = nd.span(start, start + 3 * step, step);
      const { first, count } = window.resolve(6);
      expect(line.slice(window).toArray()).toEqual(range(count).map((i) => first + i * step));
    }
  }
  expect(() => cube.at(0.5)).toThrow(nd.IndexError);
  const bytes = nd.zeros(9, { dtype: "uint8" });
  expect(bytes.slice("0:4").view("int32").size).toBe(1);
  expect(() => bytes.slice("1:5").view("int32")).toThrow(nd.LayoutError);
});
