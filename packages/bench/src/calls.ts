// Times calls to C through loadLibrary and through koffi alone, which shows what the checks cost.
import { deepStrictEqual } from "node:assert";
import koffi from "koffi";
import * as nd from "ndkit";
import { evaluated } from "./evaluation.ts";
import { measure, timerFor } from "./measure.ts";
import { formatTime, judge, printLine } from "./report/print.ts";

/** The most that a call with scalar or pointer arguments may cost, as a multiple of koffi's. */
const TARGET = 2;

const ours = nd.loadLibrary(null, {
  abs: { args: ["int32"], returns: "int32" },
  ldexp: { args: ["float64", "int32"], returns: "float64" },
  memcmp: { args: ["pointer", "float32*", "size_t"], returns: "int32" },
  memset: { args: ["pointer", "int32", "size_t"], returns: "pointer" },
});
const library = koffi.load(null);
const theirs = {
  abs: library.func("int abs(int)"),
  ldexp: library.func("double ldexp(double, int)"),
  memcmp: library.func("int memcmp(const void *, const float *, size_t)"),
  memset: library.func("void *memset(void *, int, size_t)"),
};

const pointer = new nd.FloatPointer(4);
const address = pointer.address();
const array = evaluated(nd.zeros(4, { dtype: "float32" }));
const typed = array.data;

const rows: [name: string, ndkit: () => unknown, koffi: () => unknown, target?: number][] = [
  ["an integer", () => ours.abs(-7), () => theirs.abs(-7), TARGET],
  ["a float and an integer", () => ours.ldexp(1.5, 3), () => theirs.ldexp(1.5, 3), TARGET],
  [
    "two pointers",
    () => ours.memcmp(pointer, pointer, 16),
    () => theirs.memcmp(address, address, 16),
    TARGET,
  ],
  ["a pointer in and out", () => ours.memset(pointer, 0, 16), () => theirs.memset(address, 0, 16), TARGET],
  ["two typed arrays", () => ours.memcmp(typed, typed, 16), () => theirs.memcmp(typed, typed, 16)],
  ["two ndkit arrays", () => ours.memcmp(array, array, 16), () => theirs.memcmp(typed, typed, 16)],
];

console.log(`koffi ${koffi.version}, Node ${process.versions.node}\n`);
printLine("a call with", ["ndkit", "koffi", "ratio"]);
for (const [name, checked, bare, target] of rows) {
  const result = checked();
  deepStrictEqual(result instanceof nd.Pointer ? result.address() : result, bare());
  const times = await measure([timerFor(checked), timerFor(bare)]);
  printLine(name, [...times.map(formatTime), judge(times[0] / times[1], target)]);
}
