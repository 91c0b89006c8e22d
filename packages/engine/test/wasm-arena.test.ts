// The arena must never give bytes that an array no longer has.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ARENA_BYTES, residence } from "../src/devices/wasm/arena.ts";
import { getScratch, MAX_KEPT_BYTES } from "../src/devices/wasm/scratch.ts";
import {
  apply,
  composite,
  configure,
  copyInto,
  copyView,
  gemm,
  host,
  immediate,
  reduce,
  reshapeView,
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

/** More than any array needs to earn its place. */
const MANY_USES = 12;
const uses = Array.from({ length: MANY_USES }, (_, use) => use);

function resident(value, length) {
  const view = filled(value, length);
  sum(view);
  expect(isResident(view)).toBe(false);
  for (const _ of uses) sum(view);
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
  expect(uses.map(() => sum(view))).toEqual(Array(MANY_USES).fill(2 * LENGTH));
});

test("exposed memory is read afresh every time", () => {
  const view = filled(0);
  const items = view.storage.expose();
  for (const value of uses) {
    items.fill(value);
    expect(sum(view)).toBe(value * LENGTH);
  }
});

test("so is an array that a routine is writing to", () => {
  const op = routine("refill", ([view]) => {
    const items = host.write(view, "int32");
    return uses.map((value) => items.fill(value) && sum(view) / LENGTH);
  });
  expect(apply(op, [resident(0)], undefined)).toEqual(uses);
});

test("so is a temporary that one plan reads, writes and reads again", () => {
  const op = composite("rewrite", ([view]) => {
    const own = copyView(view);
    // A product is never fused with the others, so each is a job of its own.
    const square = () => gemm(reshapeView(own, [2, LENGTH / 2]), reshapeView(own, [LENGTH / 2, 2]), "int32");
    const before = uses.map(square);
    copyInto(own, immediate("int32", 3));
    return [...before, square()];
  });
  const firsts = apply(op, [filled(1)], undefined).map((view) => itemsOf(view)[0] / (LENGTH / 2));
  expect(firsts).toEqual([...uses.map(() => 1), 9]);
});

test("a full arena begins again, and does not grow", () => {
  const length = Math.floor((0.4 * ARENA_BYTES) / 4);
  const views = [1, 2, 3, 4].map((value) => resident(value, length));
  expect(views.slice(0, 2).map(isResident)).toEqual([false, false]);
  expect(views.map(sum)).toEqual([1, 2, 3, 4].map((value) => value * length));
  expect(getScratch(0).words.uint8.length).toBeLessThanOrEqual(MAX_KEPT_BYTES + ARENA_BYTES + 2 ** 16);
});

test("an idle arena gives up its memory", async () => {
  const view = resident(5);
  const scratch = getScratch(0);
  await vi.waitFor(() => expect(getScratch(0) === scratch).toBe(false), { timeout: 20_000, interval: 200 });
  expect([isResident(view), sum(view)]).toEqual([false, 5 * LENGTH]);
});
