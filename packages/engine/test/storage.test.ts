import { checkedKernel } from "@ndkit/kernels";
import { dtypeInfo, dtypes } from "@ndkit/primitives";
import { span } from "@ndkit/shape";
import { describe, expect, test } from "vitest";
import {
  along,
  apply,
  bitcast,
  copyInto,
  copyView,
  DisposedError,
  fitsImmediate,
  gatherAlong,
  gemm,
  host,
  immediate,
  Mapping,
  mapInto,
  mapRow,
  reduce,
  reshapeView,
  routine,
  Storage,
  scatter,
  sortReals,
  thresholds,
  View,
  zerosView,
} from "../src/index.ts";
import { counted, itemsOf, onBothDevices, viewOf } from "./support.ts";

const isImmediate = ({ storage }) => storage.buffer === undefined;
const bytesOf = (view) => itemsOf(view, "uint8");
const inRoutine = (run) => apply(routine("test", run), []);

/** An immediate vector of 8 bytes. */
const packed = (dtype, bytes) =>
  bitcast(reshapeView(immediate("uint64", Buffer.from(bytes).readBigUInt64LE()), [1]), dtype);

// In each float dtype, these have a signalling NaN with a payload, or a negative zero, or a subnormal.
const patterns = [
  [0x01, 0x7c, 0x81, 0x7f, 0x01, 0x00, 0xf0, 0x7f],
  [0x01, 0x00, 0x80, 0xff, 0x00, 0x00, 0x00, 0x80],
  [0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x80],
  [0xff, 0xfe, 0xfd, 0xfc, 0xfb, 0xfa, 0xf9, 0xf8],
];

onBothDevices(() => {
  describe("an immediate", () => {
    test.each(dtypes.filter((dtype) => fitsImmediate(dtype) && dtype !== "bool"))(
      "of %s keeps every bit as an input, an output and a target",
      (dtype) => {
        const { itemSize } = dtypeInfo[dtype];
        for (const bytes of patterns) {
          const source = packed(dtype, bytes);
          expect(isImmediate(source)).toBe(true);
          expect(bytesOf(copyView(source))).toEqual(bytes);

          const last = along(packed(dtype, bytes), 0, -1);
          const item = bytes.slice(-itemSize);
          expect(bytesOf(copyInto(zerosView(dtype, [33]), last))).toEqual(Array(33).fill(item).flat());

          const target = packed(dtype, Array(8).fill(0x55));
          copyInto(along(target, 0, 0), last);
          expect(bytesOf(target)).toEqual([...item, ...Array(8 - itemSize).fill(0x55)]);
          expect(bytesOf(source)).toEqual(bytes);
        }
      },
    );

    test("holds just the element that it was given, whatever came before", () => {
      const after = (...args) => {
        immediate("int64", -1n);
        return itemsOf(copyView(immediate(...args)));
      };
      expect([
        after("uint8", 1),
        after("float32", -0),
        after("float64", 5e-324),
        after("int64", -(2n ** 63n) + 1n),
        after("complex64", 1),
        after("complex64", 1, -0),
      ]).toEqual([[1], [-0], [5e-324], [-(2n ** 63n) + 1n], [1, 0], [1, -0]]);
    });

    test("can be both read and written by one job", () => {
      const x = packed("int16", [1, 0, 2, 0, 3, 0, 4, 0]);
      const adding = new Mapping("add", checkedKernel("add"), "int16");
      mapInto(x, adding, [x, x]);
      copyInto(x, along(x, 0, span(undefined, undefined, -1)));
      copyInto(along(x, 0, span(0, 1)), along(x, 0, span(3)));
      expect(itemsOf(x)).toEqual([2, 6, 4, 2]);
    });

    test("serves every kind of job", () => {
      const pair = () => packed("int32", [5, 0, 0, 0, 3, 0, 0, 0]);
      const picks = () => packed("int32", [1, 0, 0, 0, 1, 0, 0, 0]);
      const picking = (action) => ({ op: "test", axes: [0], place: 0, action });
      const sorting = { op: "sort", givesIndices: false, descending: false, nanFirst: false, kept: 2 };
      const results = [
        reduce("sum", "int64", [pair()], [0], []),
        gemm(reshapeView(pair(), [1, 2]), reshapeView(pair(), [2, 1]), "int32"),
        gatherAlong("test", pair(), 0, picks()),
        scatter(pair(), picks(), [picks()], picking("write")),
        scatter(pair(), picks(), [picks()], picking("add")),
        sortReals(pair(), sorting),
      ];
      expect(results.map((view) => itemsOf(view))).toEqual([[8n], [34], [3, 3], [5, 1], [5, 5], [3, 5]]);
    });

    test("takes its bits along when it gets memory, and is shared with its views from then on", () => {
      for (const reach of [(x) => inRoutine(() => host.write(x, "uint8")), (x) => x.storage.expose()]) {
        const x = packed("uint8", patterns[0]);
        const tail = along(x, 0, span(6));
        copyInto(along(x, 0, 7), immediate("uint8", 9));
        const bytes = new Uint8Array(reach(x).buffer, x.storage.byteOffset, 8);
        expect([...bytes]).toEqual(patterns[0].with(7, 9));
        bytes[6] = 1;
        copyInto(along(x, 0, 0), immediate("uint8", 2));
        expect([itemsOf(copyView(tail)), bytes[0]]).toEqual([[1, 9], 2]);
      }
    });

    test("leaves a waiting call its old value, and ends when it is disposed", () => {
      const x = immediate("float64", 1.5);
      const sums = mapRow("add", "float64", zerosView("float64", [thresholds.deferredItems]), x);
      copyInto(x, immediate("float64", 2.5));
      expect([itemsOf(sums)[0], itemsOf(x)]).toEqual([1.5, [2.5]]);
      x.storage.dispose();
      expect(() => copyView(x)).toThrow(DisposedError);
    });
  });

  describe.each([2, 100, 10_000])("the version of a storage of %i items", (length) => {
    const one = () => immediate("int32", 1);
    const first = () => viewOf("int32", [0]);
    const scattering = (action) => (x) =>
      scatter(x, first(), [first()], { op: "test", axes: [0], place: 0, action });
    const fill = counted(([x]) => copyInto(x, one()), { writes: true });
    const changeBy = (use) => {
      const x = zerosView("int32", [length]);
      // The second call runs from the plan.
      return [0, 1].map(() => {
        const before = x.storage.version;
        use(x);
        return Math.sign(x.storage.version - before);
      });
    };

    test.each([
      (x) => copyInto(x, one()),
      (x) => copyInto(along(bitcast(x, "float32"), 0, -1), one()),
      (x) => mapInto(x, new Mapping("add", checkedKernel("add"), "int32"), [x, one()]),
      (x) => fill([x]),
      scattering("write"),
      scattering("add"),
      (x) => inRoutine(() => host.write(x, "int32")),
    ])("rises at each write: %s", (use) => {
      expect(changeBy(use)).toEqual([1, 1]);
    });

    test.each([
      (x) => copyInto(zerosView("int32", [length]), x),
      (x) => mapRow("add", "int32", x, x),
      (x) => reduce("max", "int32", [x], [0], []),
      (x) => gatherAlong("test", x, 0, first()),
      (x) => inRoutine(() => [host.read(x, "int32"), host.peek(x, "int32")]),
    ])("stays at a read: %s", (use) => {
      expect(changeBy(use)).toEqual([0, 0]);
    });
  });

  test.each([9, 4096, 4097, 100_000])("%i bytes of zeros hold nothing of a dead array", (length) => {
    for (let i = 0; i < 3; i++) {
      const x = zerosView("uint8", [length]);
      expect(new Set(itemsOf(x))).toEqual(new Set([0]));
      copyInto(x, immediate("uint8", 7)).storage.dispose();
    }
  });
});

test("the version of a storage of texts rises at a write, and not at a read", () => {
  const texts = new View(zerosView("string", [2]).descriptor, Storage.allocateTexts(2), 0);
  const copy = copyView(texts);
  inRoutine(() => host.readTexts(texts));
  expect(texts.storage.version).toBe(0);
  copyInto(texts, copy);
  inRoutine(() => host.writeTexts(texts));
  expect(texts.storage.version).toBe(2);
});
