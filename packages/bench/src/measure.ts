// Measures time and memory.
import { execFile } from "node:child_process";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type * as ndkit from "ndkit";
import { rounds } from "./options.ts";

/** Makes so many calls, and says how many seconds they took. */
export type Timer = (calls: number) => Promise<number>;

export interface Pace {
  /** With 0, a round is one call, and nothing is warmed up. */
  readonly roundSeconds: number;
  /** Threads spin for a while after their work, and must not do so in another library's time. */
  readonly pauseMilliseconds: number;
  readonly average: "median" | "mean";
}

/** Each round is long enough to take in the garbage collections that its calls cause. */
const LONG_ROUNDS: Pace = { roundSeconds: 0.15, pauseMilliseconds: 150, average: "median" };

const mean = (values: number[]) => values.reduce((total, value) => total + value, 0) / values.length;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (ratios: number[]) => Math.exp(mean(ratios.map(Math.log)));

export function timerFor(job: () => unknown): Timer {
  return async (calls) => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) job();
    // Finalizers wait for the event loop, and are part of what the calls cost.
    await setImmediate();
    return (performance.now() - start) / 1000;
  };
}

export function asyncTimerFor(job: () => unknown): Timer {
  return async (calls) => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) await job();
    return (performance.now() - start) / 1000;
  };
}

/** Finds how many calls fill a round, which also warms the code up. Long pauses must not settle it. */
async function callsPerRound(timer: Timer, roundSeconds: number): Promise<number> {
  if (roundSeconds === 0) return 1;
  for (let calls = 1; ; calls *= 2) {
    if ((await timer(calls)) < roundSeconds) continue;
    // New inputs can set off two major collections in a row.
    const seconds = Math.min(await timer(calls), await timer(calls));
    if (seconds >= roundSeconds / 2) return Math.ceil((calls * roundSeconds) / seconds);
  }
}

/** The seconds per call of each timer. They take turns, so that a slow spell hits all of them. */
export async function measure(timers: Timer[], pace = LONG_ROUNDS): Promise<number[]> {
  const sides = [];
  for (const timer of timers) {
    sides.push({ timer, calls: await callsPerRound(timer, pace.roundSeconds), times: [] as number[] });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { timer, calls, times } of sides) {
      if (pace.pauseMilliseconds > 0) await sleep(pace.pauseMilliseconds);
      times.push((await timer(calls)) / calls);
    }
  }
  return sides.map(({ times }) => ({ mean, median })[pace.average](times));
}

/**
 * The most bytes that a new Node process holds at once while it runs `job`, Node's own included. The job
 * travels there as text, so it can use nothing but its arguments.
 */
export async function peakMemory(
  job: (nd: typeof ndkit, ...args: string[]) => unknown,
  ...args: string[]
): Promise<number> {
  // Linux starts a child's maxRSS from its parent's size, so there the process's own mark is read instead.
  const script = `
    import { readFileSync } from "node:fs";
    import * as nd from ${JSON.stringify(import.meta.resolve("ndkit"))};
    await (${job})(nd, ...process.argv.slice(1));
    const status = process.platform === "linux" ? readFileSync("/proc/self/status", "utf8") : "";
    console.log(String(/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS));`;
  const { stdout } = await promisify(execFile)(process.execPath, [
    "--input-type=module",
    "-e",
    script,
    ...args,
  ]);
  // The job may have printed lines of its own.
  return 1024 * Number(stdout.trimEnd().split("\n").at(-1));
}
