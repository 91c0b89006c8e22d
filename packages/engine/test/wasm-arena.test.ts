// The arena must never give bytes that an array no longer has.
import { afterAll, beforeAll, expect, test } from "vitest";
import { ARENA_BYTES, residence } from "../src/devices/wasm/arena.ts";
import { getScratch, MAX_KEPT_BYTES } from "../src/devices/wasm/scratch.ts";
import {
  apply,
  composite,
  configure,
  copyInto,
  copyView,
  host,
  immediate,
  reduce,
  routine,
} from "../src/index.ts";
import { itemsOf, viewOf } from "./support.ts";

beforeAll(() => void configure({ backend: "wasm", defer: false }));
afterAll(() => void configure({ backend: undefined, defer: undefined }));

const LENGTH = 10_000;

const totalOf = (view) => reduce("sum", "int32", [view], [0], []);
const sum = (view) => itemsOf(totalOf(view))[0];
const isResident = ({ storage }) => residence(storage, getScratch(0)) !== 0;
const filled = (value, length = LENGTH) => viewOf("int32", new Int32Array(length).fill(value));

function resident(value, length) {
  const view = filled(value, length);
  for (let use = 0; use < 3; use++) {
    expect(isResident(view)).toBe(false);
    sum(view);
  }
  expect(isResident(view)).toBe(true);
  return view;
}

const writeOp = routine("write", ([view], value) => void host.write(view, "int32").fill(value));

test.each([
  ["a job", (view) => copyInto(view, immediate("int32", 2))],
  ["a routine", (view) => apply(writeOp, [view], 2)],
  ["a user", ({ storage }) => storage.expose().fill(2)],
])("a write by %s is seen", (_, write) => {
  const view = resident(1);
  write(view);
  expect([1, 2, 3, 4].map(() => sum(view))).toEqual(Array(4).fill(2 * LENGTH));
});

test("exposed memory is read afresh every time", () => {
  const view = filled(0);
  const items = view.storage.expose();
  for (let value = 1; value < 6; value++) {
    items.fill(value);
    expect(sum(view)).toBe(value * LENGTH);
  }
});

test("so is an array that a routine is writing to", () => {
  const op = routine("refill", ([view]) => {
    const items = host.write(view, "int32");
    return [1, 2, 3, 4, 5].map((value) => items.fill(value) && sum(view) / LENGTH);
  });
  expect(apply(op, [resident(0)], undefined)).toEqual([1, 2, 3, 4, 5]);
});

test("so is a temporary that one plan reads, writes and reads again", () => {
  const op = composite("rewrite", ([view]) => {
    const own = copyView(view);
    const totals = ["sum", "max", "min"].map((name) => reduce(name, "int32", [own], [0], [1]));
    copyInto(own, totals[0]);
    return [...totals, totalOf(own)];
  });
  expect(apply(op, [filled(1)], undefined).flatMap((view) => itemsOf(view))).toEqual([
    LENGTH,
    1,
    1,
    LENGTH ** 2,
  ]);
});

test("a full arena begins again, and does not grow", () => {
  const length = Math.floor((0.4 * ARENA_BYTES) / 4);
  const views = [1, 2, 3, 4].map((value) => resident(value, length));
  expect(views.slice(0, 2).map(isResident)).toEqual([false, false]);
  expect(views.map(sum)).toEqual([1, 2, 3, 4].map((value) => value * length));
  expect(getScratch(0).words.uint8.length).toBeLessThanOrEqual(MAX_KEPT_BYTES + ARENA_BYTES + 2 ** 16);
});
