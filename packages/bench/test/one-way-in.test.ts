// The benchmark has a call of every function that computes, so it can show that none of them goes round `apply`.
import { intercept, Storage, View } from "@ndkit/engine";
import { viewOf } from "@ndkit/ndarray/internal";
import * as nd from "ndkit";
import { afterEach, describe, expect, test } from "vitest";
import { arraysIn } from "../src/evaluation.ts";
import { drawSize, functionRows } from "../src/functions/index.ts";

/** Every way to get memory, to reach it, to end it, or to lay a view over it. */
const DOORS = [
  [Storage, "allocate allocateTemporary allocateTexts withoutMemory reserved leased wrap"],
  [Storage.prototype, "reserve reserveZeros upload copyTo moveTo copyOnWrite twin adopt handOver"],
  [Storage.prototype, "prepareToRead prepareToWrite discard dispose"],
  [View, "over"],
  [View.prototype, "withLayout"],
].flatMap(([owner, names]) => names.split(" ").map((name) => ({ owner, name, open: owner[name] })));

/** The doors that a call opens outside `apply`, and "result" for an array that neither came in nor came from it. */
function trespasses(call, inputs) {
  const found = new Set();
  const known = new Set(arraysIn(inputs).map(viewOf));
  const { stackTraceLimit } = Error;
  let depth = 0;
  // As `fuse` ends, the queue runs the plans that `apply` gave it.
  const isInApply = () => depth > 0 || /at evaluateFused \(.*engine/.test(new Error().stack);
  for (const { owner, name, open } of DOORS) {
    owner[name] = function (...args) {
      if (!isInApply()) found.add(name);
      const result = open.apply(this, args);
      if (depth === 0) known.add(result);
      return result;
    };
  }
  const outer = intercept((op, views, params, proceed) => {
    depth++;
    try {
      const result = proceed(op, views, params);
      for (const part of result instanceof View ? [result] : Object.values(result ?? {})) known.add(part);
      return result;
    } finally {
      depth--;
    }
  });
  Error.stackTraceLimit = 100;
  try {
    const isForeign = (view) => !known.has(view) && !known.has(view.storage);
    if (arraysIn(call(inputs)).map(viewOf).some(isForeign)) found.add("result");
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    intercept(outer);
    for (const { owner, name, open } of DOORS) owner[name] = open;
  }
  return [...found];
}

const others = Object.entries({
  data: ({ a }) => a.copy().data,
  toString: ({ m }) => String(m),
  JSON: ({ m }) => nd.fromJSON(m.toJSON()),
  messages: ({ m }) => nd.fromMessage(nd.toMessage(m).message),
}).map(([name, call]) => ({ name, call, inputs: () => ({ a: nd.arange(9), m: nd.eye(9) }) }));

describe.each(["auto", "wasm"])("with the backend %s", (backend) => {
  afterEach(() => nd.configure({ backend: undefined }));

  test.each(["small", "medium"])("every function reaches memory only through apply, at %s sizes", (name) => {
    nd.configure({ backend });
    const size = drawSize(name, 1);
    const faults = [...functionRows, ...others].flatMap((row) =>
      trespasses(row.call, row.inputs(size)).map((door) => `${row.name}: ${door}`),
    );
    expect(faults).toEqual([]);
  });
});

test("every door exists, and every way to make a storage is one", () => {
  expect(DOORS.filter(({ open }) => typeof open !== "function").map(({ name }) => name)).toEqual([]);
  const factories = Object.getOwnPropertyNames(Storage).filter((name) => typeof Storage[name] === "function");
  const watched = DOORS.filter(({ owner }) => owner === Storage).map(({ name }) => name);
  // An immediate has no memory. Functions make one from each plain number that they are given.
  expect(factories.filter((name) => !watched.includes(name))).toEqual(["fromRegister"]);
});

test("a function that went round it would be found", () => {
  const inputs = { x: nd.arange(9) };
  const { descriptor, storage } = viewOf(inputs.x);
  expect(trespasses(() => storage.read("float64"), inputs)).toEqual(["prepareToRead"]);
  expect(trespasses(() => Storage.withoutMemory(64).reserve(), inputs)).toEqual(["withoutMemory", "reserve"]);
  expect(trespasses(({ x }) => x.add(1).dispose(), inputs)).toEqual(["dispose"]);
  expect(trespasses(() => new nd.NDArray(new View(descriptor, storage, 0)), inputs)).toEqual(["result"]);
});
