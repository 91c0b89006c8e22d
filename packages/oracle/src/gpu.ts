// Runs some of a function's calls with their arrays on a GPU. Each new kind of call compiles shaders, and so only a few can.
import { View } from "@ndkit/engine";
import { viewOf } from "@ndkit/ndarray/internal";
import { isNumeric } from "@ndkit/primitives";
import * as nd from "ndkit";
import { type Case, functionOf, spell, type Trial, trialsOf, wrongRefusal, wrongResult } from "./checker.ts";
import type { NumPy } from "./numpy.ts";
import { type ArraySample, forGpu, isSample, seed, uniform } from "./samples.ts";

const MAX_ITEMS = 20_000;

/** How a function's calls have fared. */
export interface Outcome {
  /** NumPy's answers. */
  agreed: number;
  /** The errors that point to `toHost`. */
  readonly refusals: Error[];
  readonly problems: string[];
}

const isPlain = (value: unknown): value is object => Array.isArray(value) || value?.constructor === Object;
const sizeOf = ({ shape }: ArraySample) => shape.reduce((a, b) => a * b, 1);

function arraysIn(value: unknown): ArraySample[] {
  if (isSample(value)) return "dtype" in value ? [value as ArraySample] : [];
  return isPlain(value) ? Object.values(value).flatMap(arraysIn) : [];
}

/** The calls that can be made, those on float32 and the largest first. float64 and complex numbers serve where there is nothing else. */
function candidatesAmong(calls: unknown[][]): unknown[][] {
  const where = (holds: (array: ArraySample) => boolean) =>
    calls.filter((call) => {
      const arrays = arraysIn(call);
      return (
        arrays.length > 0 &&
        arrays.every((array) => isNumeric(array.dtype) && sizeOf(array) <= MAX_ITEMS && holds(array))
      );
    });
  const narrow = where(({ dtype }) => !/float64|complex/.test(dtype));
  const all =
    [narrow, where(({ dtype }) => !/complex/.test(dtype)), where(() => true)].find(
      ({ length }) => length > 0,
    ) ?? [];
  const weightOf = (call: unknown[]) => {
    const arrays = arraysIn(call);
    return Math.max(...arrays.map(sizeOf)) + (arrays[0].dtype === "float32" ? MAX_ITEMS : 0);
  };
  return all.toSorted((a, b) => weightOf(b) - weightOf(a));
}

/** The first candidate that NumPy answers, and then others at random. */
async function chooseTrials(
  numpy: NumPy,
  name: string,
  own: Case,
  candidates: unknown[][],
  count: number,
): Promise<Trial[]> {
  const chosen: Trial[] = [];
  const rest = [...candidates];
  while (chosen.length === 0 && rest.length > 0) {
    const trials = await trialsOf(numpy, name, own, rest.splice(0, 1));
    if (trials.some(({ answer }) => answer.refusal === undefined)) chosen.push(...trials);
  }
  const others = candidates.toSpliced(candidates.length - rest.length - 1, 1);
  for (let i = 1; i < count && others.length > 0; i++)
    chosen.push(
      ...(await trialsOf(numpy, name, own, others.splice(Math.floor(uniform() * others.length), 1))),
    );
  return chosen;
}

/** Replaces each array, however deep it lies. */
async function mapArrays(value: unknown, change: (array: nd.NDArray) => unknown): Promise<unknown> {
  if (value instanceof nd.NDArray) return change(value);
  if (!isPlain(value)) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, part]) => [key, await mapArrays(part, change)] as const),
  );
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

/** The same view of a copy of all its memory, where `to` would put the items in order. It takes float64 too. */
function withLayoutOn(gpu: nd.WebGpu, array: nd.NDArray): nd.NDArray {
  const view = viewOf(array);
  const { device } = viewOf(nd.zeros(0, { dtype: "bool" }).to(gpu)).storage;
  const storage = view.storage.copyTo(device as NonNullable<typeof device>);
  return new nd.NDArray(new View(view.descriptor, storage, view.offset));
}

/**
 * @param count The most calls to make of each case.
 * @param salt Decides which those are.
 */
export async function checkOnGpu(
  numpy: NumPy,
  gpu: nd.WebGpu,
  name: string,
  cases: readonly Case[],
  count: number,
  salt: string,
): Promise<Outcome> {
  const outcome: Outcome = { agreed: 0, refusals: [], problems: [] };
  for (const own of cases) {
    seed(name);
    const calls = forGpu(MAX_ITEMS, () => [...own.calls()]);
    seed(name + salt);
    for (const { call, label, allowed, answer } of await chooseTrials(
      numpy,
      name,
      own,
      candidatesAmong(calls),
      count,
    )) {
      let problem: string | undefined;
      try {
        const args = (await mapArrays(spell(call, "forNdkit"), (array) =>
          withLayoutOn(gpu, array),
        )) as unknown[];
        const result = await mapArrays(functionOf(name, own)(...args), (array) => array.toHost());
        const flushes = /float32|complex64/.test(label) || !/float64|complex128/.test(label);
        problem = wrongResult(result, answer, { ...allowed, flushes });
      } catch (error) {
        // A check that has failed meanwhile belongs to this call too.
        await nd
          .zeros(0, { dtype: "bool" })
          .to(gpu)
          .toHost()
          .catch(() => {});
        if (error instanceof nd.NdkitError && error.message.includes("x.toHost() first")) {
          outcome.refusals.push(error);
          continue;
        }
        problem = wrongRefusal(error, answer);
      }
      if (problem !== undefined) outcome.problems.push(`${label}: ${problem}`);
      else if (answer.refusal === undefined) outcome.agreed++;
    }
  }
  return outcome;
}
