// Runs one function's calls through NumPy, and through ndkit on every backend.
import { thresholds } from "@ndkit/engine";
import * as nd from "ndkit";
import { everyBackend } from "./backends.ts";
import { difference, numbersOf, RoundedArray, rawArrayOf, type Tolerance } from "./compare.ts";
import type { Answer, NumPy } from "./numpy.ts";
import { type Int32Rule, overflows } from "./overflow.ts";
import { missedErrors } from "./planting.ts";
import { type ArraySample, isSample, seed } from "./samples.ts";
import { RawArray } from "./wire.ts";

export interface Case {
  /** Lists of arguments. A plain object at the end holds the options, which NumPy gets in snake case. */
  calls(): Iterable<unknown[]>;
  /** A Python expression for the function that has the right answers. The default is `np.name`. */
  numpy?: string;
  /** The default is ndkit's function of that name. */
  ndkit?(...args: never[]): unknown;
  tolerance?: Tolerance | ((...args: never[]) => Tolerance);
  /** It throws a PrecisionError where an int32 result overflows. At least one of the calls must. */
  int32?: Int32Rule;
}

export interface Trial {
  readonly call: unknown[];
  readonly label: string;
  readonly allowed: Tolerance;
  readonly answer: Answer;
}

const OVERFLOW: Answer = { refusal: "nothing, though the result overflows int32" };

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const isPlain = (value: unknown): value is object => value?.constructor === Object && !isSample(value);

/** Replaces each sample, however deep it lies. */
export function spell(value: unknown, side: "forNdkit" | "forNumPy" | "label"): unknown {
  if (isSample(value)) return side === "label" ? value.label : value[side]();
  if (Array.isArray(value)) return value.map((item) => spell(item, side));
  if (!isPlain(value)) return side === "label" && typeof value === "bigint" ? `${value}n` : value;
  const rename = side === "forNumPy" ? snakeCase : String;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), spell(item, side)]));
}

/** Takes the values from a float32 run, and rounds to `dtype` those that a float16 run gives as float16. */
function rounded(wide: unknown, half: unknown, dtype: nd.DType): unknown {
  if (wide instanceof RawArray) {
    if ((half as RawArray).dtype !== "float16") return wide;
    return new RoundedArray(rawArrayOf(dtype, wide.shape, numbersOf(wide)), wide);
  }
  if (typeof wide !== "object" || wide === null) return half === "float16" ? dtype : wide;
  const parts = half as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(wide).map(([key, part]) => [key, rounded(part, parts[key], dtype)]),
  );
}

function forNumPy(call: unknown[]): [args: unknown[], options: object] {
  const args = spell(call, "forNumPy") as unknown[];
  const options = isPlain(call.at(-1)) ? (args.pop() as object) : {};
  return [args, options];
}

async function askNumPy(
  numpy: NumPy,
  source: string,
  call: unknown[],
  tolerance: Tolerance,
): Promise<Answer> {
  const [args, options] = forNumPy(call);
  // NumPy has no bfloat16, and rounds each step of some float16 functions.
  const widened: nd.DType[] = tolerance.roundedOnce ? ["bfloat16", "float16"] : ["bfloat16"];
  const dtype = widened.find((one) =>
    call.flat().some((argument) => (argument as ArraySample)?.dtype === one),
  );
  if (dtype === undefined) return numpy.ask(source, args, options);
  const wide = await numpy.ask(source, args, options, { [dtype]: "float32" });
  if (wide.refusal !== undefined) return wide;
  const half = await numpy.ask(source, args, options, { [dtype]: "float16" });
  return half.refusal === undefined ? { value: rounded(wide.value, half.value, dtype) } : wide;
}

const isInt32 = (answer: Answer) =>
  answer.refusal === undefined && answer.value instanceof RawArray && answer.value.dtype === "int32";

/** Turns a trial whose answer is int32 into the one that ndkit checks, and the one in which it is asked to wrap. */
async function underInt32Rule(numpy: NumPy, source: string, rule: Int32Rule, trial: Trial): Promise<Trial[]> {
  const { call, label } = trial;
  const [args, options] = isPlain(call.at(-1)) ? [call.slice(0, -1), call.at(-1) as object] : [call, {}];
  if ("dtype" in options) return [trial];
  const isTooLarge = await overflows(numpy, rule.steps ?? source, ...forNumPy(call));
  const checked = isTooLarge ? { ...trial, answer: OVERFLOW } : trial;
  const wrapped = { ...trial, call: [...args, { ...options, dtype: "int32" }], label: `${label}, wrapping,` };
  return rule.canWrap ? [checked, wrapped] : [checked];
}

/** Says what is wrong with throwing `error`, if anything is. */
export function wrongRefusal(error: unknown, answer: Answer): string | undefined {
  const wanted = answer === OVERFLOW ? nd.PrecisionError : nd.NdkitError;
  const isRight = answer.refusal !== undefined && error instanceof wanted;
  return isRight ? undefined : `ndkit throws ${(error as Error).stack}`;
}

/** Says what is wrong with giving `result`, if anything is. */
export function wrongResult(result: unknown, answer: Answer, tolerance: Tolerance): string | undefined {
  if (answer.refusal !== undefined) return `ndkit answers, but NumPy raises ${answer.refusal}`;
  return difference(result, answer.value, tolerance);
}

function disagreement(run: () => unknown, answer: Answer, tolerance: Tolerance): string | undefined {
  let result: unknown;
  try {
    result = run();
  } catch (error) {
    return wrongRefusal(error, answer);
  }
  return wrongResult(result, answer, tolerance);
}

/** ndkit's side of a case. */
export function functionOf(name: string, { ndkit }: Case): (...args: unknown[]) => unknown {
  const exported = name
    .split(".")
    .reduce((scope, key) => scope?.[key], nd as unknown as Record<string, never>);
  return (ndkit ?? exported) as (...args: unknown[]) => unknown;
}

/** Some of a case's calls, with NumPy's answers. */
export async function trialsOf(
  numpy: NumPy,
  name: string,
  own: Case,
  calls: readonly unknown[][],
): Promise<Trial[]> {
  const { tolerance = {}, int32, numpy: source = `np.${snakeCase(name)}` } = own;
  const trials: Trial[] = [];
  for (const call of calls) {
    const allowed = typeof tolerance === "function" ? tolerance(...(call as never[])) : tolerance;
    const label = JSON.stringify(spell(call, "label"));
    const trial = { call, label, allowed, answer: await askNumPy(numpy, source, call, allowed) };
    if (int32 && isInt32(trial.answer)) trials.push(...(await underInt32Rule(numpy, source, int32, trial)));
    else trials.push(trial);
  }
  return trials;
}

const MAX_PROBLEMS = 8;

/**
 * The calls on which ndkit and NumPy disagree, and the planted errors that the tolerance lets through. Where NumPy
 * refuses, ndkit must throw a named error.
 */
export async function check(numpy: NumPy, name: string, own: Case): Promise<string[]> {
  const ours = functionOf(name, own);
  seed(name);
  const trials = await trialsOf(numpy, name, own, [...own.calls()]);
  if (own.int32 && !trials.some(({ answer }) => answer === OVERFLOW))
    return ["none of the calls overflows int32"];
  if (trials.every(({ answer }) => answer.refusal !== undefined)) {
    return [`NumPy answers none of the calls: ${trials[0]?.answer.refusal}`];
  }

  const problems: string[] = [];
  const backends = everyBackend();
  // Deferring must change no function's answer. To show that on small arrays, here every call that can wait does.
  const fused = nd.fuse((...args: unknown[]) => {
    const usual = { ...thresholds };
    Object.assign(thresholds, { fusedItems: 1, workBeforeFusing: 0 });
    try {
      return ours(...args);
    } finally {
      Object.assign(thresholds, usual);
    }
  });
  const passes = [
    ...backends.map((settings) => ({ settings, run: ours })),
    { settings: backends[0], run: fused },
  ];
  for (const { settings, run } of passes) {
    const isa = nd.configure(settings).isa + (run === fused ? ", fused" : "");
    for (const { call, label, allowed, answer } of trials) {
      const problem = disagreement(() => run(...(spell(call, "forNdkit") as unknown[])), answer, allowed);
      if (problem !== undefined) problems.push(`${label} on ${isa}: ${problem}`);
      if (problems.length === MAX_PROBLEMS) return problems;
    }
  }
  return [...problems, ...missedErrors(trials)];
}
