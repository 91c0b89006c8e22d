import { RawArray } from "@ndkit/oracle";
import * as nd from "ndkit";
import { expect, test } from "vitest";
import { mismatch } from "../src/functions/check.ts";
import { drawSize, functionRows } from "../src/functions/index.ts";

const words = (...lines) => lines.flatMap((line) => line.split(" "));

const NOT_COMPUTING = words(
  // Settings, dtypes, shapes and single values.
  "backend configure evaluate canCast finfo iinfo isdtype resultType broadcastShapes span",
  "compareScalars isValidPrimitive fromMxnetCode toMxnetCode",
  "NDArray.dtype NDArray.shape NDArray.ndim NDArray.size NDArray.nbytes NDArray.isContiguous NDArray.valueOf",
  // Devices, and copies between them.
  "webgpu NDArray.device NDArray.to NDArray.toHost",
  // It runs other functions.
  "evaluateAsync",
  // They call other functions, on trees of arrays.
  "grad valueAndGrad vjp jvp jacobian hessian stopGradient checkpoint customGrad tree.map tree.flatten tree.assign",
  "tree.parameters tree.buffer tree.freeze tree.unfreeze saveCheckpoint loadCheckpoint Generator.resume",
  "optim.sgd optim.adam optim.adamW optim.clipByNorm optim.clipByValue",
  "optim.cosineDecay optim.linearDecay optim.exponentialDecay optim.warmup",
  // They serve tests.
  "testing.assertClose testing.assertEqual testing.equalityTester",
  // Memory and calls into C.
  "NDArray.data NDArray.dispose loadLibrary struct fromDLPack toDLPack fromPointer toPointer customFunction",
  // Text, messages and files.
  "setPrintOptions NDArray.toString NDArray.toJSON Generator.toJSON fromJSON fromMessage toMessage",
  "load loadGguf loadHeader loadNamed save saveToBytes saveNamed saveNamedToBytes",
  "readCsv writeCsv writeCsvToBytes readLibsvm writeLibsvm writeLibsvmToBytes",
  "loadSparse saveSparse saveSparseToBytes",
  "CsrMatrix.data CsrMatrix.indices CsrMatrix.indptr CsrMatrix.toJSON CsrMatrix.toString CsrMatrix.dispose",
  "QuantizedMatrix.data QuantizedMatrix.to QuantizedMatrix.toJSON QuantizedMatrix.toString QuantizedMatrix.dispose",
  "openRecords readRecords writeRecords writeRecordsToBytes packImageRecord unpackImageRecord",
);

/** Classes, whose names are capitalised, are left out. */
function functionsOf(prefix, namespace) {
  return Object.entries(namespace)
    .filter(([name, value]) => typeof value === "function" && /^[a-z]/.test(name))
    .map(([name, value]) => [prefix + name, value]);
}

function membersOf(prefix, instance) {
  return Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(instance)))
    .filter(([name]) => name !== "constructor")
    .map(([name, { value, get }]) => [prefix + name, value ?? get]);
}

const namespaces = Object.entries(nd).filter(([, value]) => typeof value === "object" && value !== null);
const api = new Map([
  ...functionsOf("", nd),
  ...namespaces.flatMap(([name, namespace]) => functionsOf(`${name}.`, namespace)),
  ...membersOf("NDArray.", nd.zeros(1)),
  ["NDArray.Symbol.iterator", nd.zeros(1)[Symbol.iterator]],
  ...membersOf("CsrMatrix.", nd.sparse.fromDense([[1]])),
  ...membersOf("QuantizedMatrix.", nd.quantize(nd.ones([1, 32]), { format: "q8_0" })),
  ...membersOf("Generator.", nd.random.defaultRng(1)),
]);
const timed = functionRows.map(({ name }) => name.split(",")[0]);

test("every function has a row, or is listed as one that does not compute", () => {
  // By identity, so that one row serves a function that has two names.
  const covered = new Set([...timed, ...NOT_COMPUTING].map((name) => api.get(name)));
  expect([...api.keys()].filter((name) => !covered.has(api.get(name)))).toEqual([]);
});

test("the rows and the list name only functions that exist, and none is in both", () => {
  expect([...timed, ...NOT_COMPUTING].filter((name) => !api.has(name))).toEqual([]);
  expect(NOT_COMPUTING.filter((name) => timed.includes(name))).toEqual([]);
});

test("no two rows have one name", () => {
  const names = functionRows.map(({ name }) => name);
  expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
});

test("every row runs without Python", () => {
  const size = drawSize("small", 1);
  for (const row of functionRows) expect(() => row.call(row.inputs(size)), row.name).not.toThrow();
});

test.each(["small", "medium", "large"])("%s lengths follow the seed, and none is a power of two", (name) => {
  const sizes = Array.from({ length: 50 }, (_, seed) => drawSize(name, seed));
  const lengths = sizes.flatMap(({ items, rows, columns, order }) => [items, rows, columns, order]);
  expect(lengths.filter((length) => (length & (length - 1)) === 0)).toEqual([]);
  expect(new Set(sizes.map(({ items }) => items)).size).toBeGreaterThan(5);
  expect(drawSize(name, 7)).toEqual(sizes[7]);
});

test("the check allows rounding and narrower indices, but no other items, dtype, shape or parts", () => {
  const x = nd.array([1e-6, 2e-6]);
  const expected = [RawArray.of(x)];
  expect(mismatch(x.multiply(1 + 1e-12), expected)).toBeUndefined();
  expect(mismatch(nd.array([3], { dtype: "int32" }), [RawArray.of(nd.array([3n]))])).toBeUndefined();
  expect(mismatch(x.multiply(1.001), expected)).toMatch("item 0");
  expect(mismatch(x.astype("float32"), expected)).toMatch("float32");
  expect(mismatch(x.expandDims(0), expected)).toMatch("[1,2]");
  expect(mismatch([x, x], expected)).toMatch("2 parts");
});
