// Writes a random program: its statements, and the blocks around them.
import { Draft, DTYPES, json, sameShape } from "./draft.ts";
import {
  barriers,
  binary,
  broadcast,
  indicesFor,
  maps,
  maskFor,
  rearrangements,
  reductions,
  stencil,
  views,
  windows,
} from "./expressions.ts";
import { nd } from "./runtime.ts";

const hasItems = ({ ndim, size }) => ndim > 0 && size > 0;
const position = (d, x) => x.shape.map((n) => d.between(0, n - 1)).join(", ");

function create(d, shape = d.chance(0.5) ? d.largeShape() : (d.array()?.shape ?? d.largeShape())) {
  const dtype = d.pick(DTYPES);
  if (d.chance(0.7)) return d.define(d.sample(shape, dtype));
  const size = shape.reduce((size, n) => size * n, 1);
  const x = d.define(
    d.pick([
      `nd.${d.pick("zeros zeros ones empty")}(${json(shape)}, { dtype: "${dtype}" })`,
      `nd.full(${json(shape)}, ${d.scalar("float")}, { dtype: "${d.pick("float32 float64")}" })`,
      `nd.${d.pick(["arange(", "linspace(-1, 2, "])}${size}).reshape(${json(shape)})`,
    ]),
  );
  if (x && hasItems(x) && d.chance(0.6)) write(d, x);
  return x;
}

const defining = (table) => (d, x) => d.define(d.choose(table, d, x));

/** A `{ out }` of the same dtype can take the result of these. */
const closed = (d, x) => d.pick(x.kind === "bool" ? "logicalXor logicalOr" : "add subtract multiply");

function overlappingOut(d, x) {
  const [a, b, out] = windows(d, x, 3);
  return `nd.${closed(d, x)}(${a}, ${d.pick([b, out, d.scalar(x.kind)])}, { out: ${out} })`;
}

/** From the same array, or from another of its shape. */
function stencilWrite(d, x) {
  const { target, value } = stencil(d, x, d.between(1, 4));
  const source = d.array((y) => sameShape(y.shape, x.shape) && y.kind === x.kind);
  return `${target}.assign(${d.chance(0.5) ? value : value.replaceAll(`${x}.`, `${source}.`)})`;
}

function reductionOut(d, x) {
  return `nd.${d.pick("sum max")}(${x}, { axis: 0, out: ${x}.slice(${d.between(0, x.shape[0] - 1)}, "...") })`;
}

const writes = [
  [4, (d, x) => `${x}.assign(${d.partner(x)})`],
  [6, stencilWrite],
  [4, (d, x) => `nd.${closed(d, x)}(${d.pick([x, x, d.partner(x)])}, ${d.partner(x)}, { out: ${x} })`],
  [2, (d, x) => binary(d, x, `, { out: ${x} }`)],
  [3, overlappingOut],
  [1, reductionOut],
  [2, (d, x) => `${d.pick([x, ...windows(d, x, 2)])}.fill(${d.scalar(x.kind)})`],
  [2, (d, x) => `${x}.set([${position(d, x)}], ${d.scalar(x.kind)})`],
  [2, (d, x) => `${x}.put([${maskFor(d, x)}], ${d.scalar(x.kind)})`],
  [1, (d, x) => `${x}.put([${indicesFor(d, x.shape[0], x.shape[0])}], ${d.partner(x)})`],
  [1, (d, x) => `nd.addAt(${x}, [${indicesFor(d, x.shape[0], x.shape[0])}], ${d.partner(x)})`],
];

function write(d, x) {
  d.emit(d.choose(writes, d, x));
}

/** Often an old array, since what was computed from it may still be waiting. */
function writeSomewhere(d, newest) {
  const writable = d.arrays.filter((x) => hasItems(x) && x.isWritable);
  write(d, (d.chance(0.6) && d.pick(writable)) || newest);
}

function copyAndWrite(d, x) {
  const copy = d.define(d.pick([`${x}.copy()`, `${x}.copy()`, `nd.zerosLike(${x})`]));
  if (copy) write(d, d.pick([copy, copy, x]));
}

/** The typed arrays of the 16-bit floats hold bits, and reading those would show a NaN's. */
function share(d, x) {
  if (x.dtype.endsWith("float16")) return;
  const buffer = `v.${d.newName("t")}`;
  const wraps = d.chance(0.5) && x.kind !== "complex";
  if (!d.emit(`${buffer} = ${x}.${wraps ? "toTypedArray()" : "data"}`)) return;
  d.buffers.push(buffer);
  if (wraps) d.define(`nd.asarray(${buffer}).reshape(${json(x.shape)})`);
  if (d.chance(0.6)) defining(maps)(d, d.arrays.includes(x) && !wraps ? x : d.arrays.at(-1));
  if (d.chance(0.6)) useBuffer(d);
}

function useBuffer(d) {
  const buffer = d.pick(d.buffers);
  if (buffer === undefined) return;
  const start = d.between(0, 9000);
  d.emit(d.pick([`${buffer}.reverse()`, `${buffer}.copyWithin(${start}, 1)`, `see(${buffer}.at(${start}))`]));
}

function forget(d, x) {
  d.arrays = d.arrays.filter((other) => other !== x);
}

function isDisposed(array) {
  try {
    array.copy();
    return false;
  } catch (error) {
    return error instanceof nd.DisposedError;
  }
}

/** The array's views end too. Now and then one is used again. */
function dispose(d) {
  d.emit(`${d.pick(d.arrays)}.dispose()`);
  for (const x of d.arrays.filter(({ name }) => isDisposed(d.values[name]))) {
    if (d.chance(0.3)) d.emit(`see(${x}.add(1))`);
    forget(d, x);
  }
}

function drop(d) {
  const x = d.pick(d.arrays);
  d.emit(`${x} = undefined`);
  forget(d, x);
}

function read(d, x) {
  const old = d.pick(d.arrays);
  const whole = d.repeats > 10 ? [] : [old, old, windows(d, x, 1)[0]];
  d.emit(`see(${d.pick([`${x}.get(${position(d, x)})`, `${old}.sum().item()`, `${x}.any()`, ...whole])})`);
}

function evaluate(d) {
  d.emit(`nd.evaluate(${Array.from({ length: d.between(0, 2) }, () => d.array()).join(", ")})`);
}

function pause(d) {
  if (!d.isFused) d.body.push(d.pick(["await null", "await new Promise(setImmediate)"]));
}

function mistake(d, x) {
  d.emit(
    d.pick([
      `${x}.add(nd.zeros([2, 4, 6]))`,
      `${x}.sum({ axis: 5 })`,
      `${x}.astype("int32").multiply(${2 ** 30}n)`,
    ]),
  );
}

/** Writes the body of a block, in which `changes` hold. */
function bodyOf(d, changes, fill) {
  const { body, repeats, isFused } = d;
  const inner = [];
  Object.assign(d, { ...changes, body: inner });
  fill();
  Object.assign(d, { body, repeats, isFused });
  return inner;
}

function fused(d) {
  if (d.isFused && d.chance(0.7)) return;
  const before = new Set(d.arrays);
  const body = bodyOf(d, { isFused: true }, () => {
    if (d.chance(0.5)) create(d, d.smallShape());
    statements(d, d.between(2, d.repeats > 1 ? 4 : 10));
  });
  const results = d.arrays.filter((x) => !before.has(x) && d.chance(0.3));
  d.body.push({ open: "nd.fuse(() => {", body, close: `return [${results.join(", ")}]; })();` });
}

/** A result is carried into the next turn in place of an input of its shape and dtype, so the structure repeats. */
function loop(d, x) {
  if (d.repeats > 1) return;
  const repeats = d.pick([3, 3, 4, 5, 7, 12, 33, d.between(34, 300)]);
  const before = [...d.arrays];
  const body = bodyOf(d, { repeats }, () => {
    defining(maps)(d, x);
    statements(d, d.between(1, repeats > 33 ? 3 : 7));
    const last = d.arrays.findLast(
      (y) => !before.includes(y) && sameShape(y.shape, x.shape) && y.kind === x.kind,
    );
    if (last) d.emit(`${x} = ${last}${last.dtype === x.dtype ? "" : `.astype("${x.dtype}")`}`);
    // Every turn's array, to be read long afterwards.
    if (last && repeats <= 33 && d.chance(0.3)) d.emit(`(v.history ??= []).push(${last})`);
  });
  d.body.push({ open: `for (let i = 0; i < ${repeats}; i++) {`, body, close: "}" });
}

/** Slow ones, and those that would break a loop's next turn, stay out of long loops. */
const outsideLoops = (f) => (d, x) => d.repeats <= 5 && f(d, x);

const kinds = [
  [36, defining(maps)],
  [9, (d, x) => d.define(d.choose(views, d, x), x)],
  [2, (d, x) => d.define(broadcast(d, x), { isWritable: false })],
  [12, defining(rearrangements)],
  [13, defining(reductions)],
  [4, outsideLoops(defining(barriers))],
  [3, outsideLoops((d) => create(d))],
  [12, writeSomewhere],
  [2, copyAndWrite],
  [2, outsideLoops(share)],
  [1, useBuffer],
  [2, outsideLoops(dispose)],
  [4, outsideLoops(drop)],
  [3, read],
  [1, evaluate],
  [1, pause],
  [1, mistake],
  [3, fused],
  [3, loop],
];

function statements(d, count) {
  for (let i = 0; i < count; i++) {
    const x = d.array(hasItems);
    if (x === undefined) create(d, d.largeShape());
    else d.choose(kinds, d, x);
  }
}

/** It ends by reading everything that is still alive, in any order. */
export function generate(seed, settings) {
  nd.configure({ ...settings, defer: false });
  const d = new Draft(seed);
  statements(d, d.between(6, 36));
  const history = d.values.history ? [0, 1, -2, -1].map((turn) => `v.history.at(${turn})`) : [];
  return [...d.body, ...d.shuffled([...d.arrays, ...d.buffers, ...history]).map((x) => `see(${x})`)];
}
