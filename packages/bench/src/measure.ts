// Measures time and memory.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type * as ndkit from "ndkit";
import { rounds } from "./options.ts";

/** Makes so many calls, and says how many seconds they took. */
export type Timer = (calls: number) => Promise<number>;

/** Long enough to take in the garbage collections that the calls cause. */
const ROUND_SECONDS = 0.15;
/** Both libraries' threads spin for a while after their work, and must not do so in the other's time. */
const PAUSE_MILLISECONDS = 150;

export function timerFor(job: () => unknown): Timer {
  return async (calls) => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) job();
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

/** Finds how many calls fill a round, which also warms the code up. One long pause must not settle it. */
async function callsPerRound(timer: Timer): Promise<number> {
  for (let calls = 1; ; calls *= 2) {
    if ((await timer(calls)) < ROUND_SECONDS) continue;
    const seconds = await timer(calls);
    if (seconds >= ROUND_SECONDS / 2) return Math.ceil((calls * ROUND_SECONDS) / seconds);
  }
}

/** The median seconds per call of each timer. They take turns, so that a slow spell hits all of them. */
export async function measure(timers: Timer[]): Promise<number[]> {
  const sides = [];
  for (const timer of timers) sides.push({ timer, calls: await callsPerRound(timer), times: [] as number[] });
  for (let round = 0; round < rounds; round++) {
    for (const { timer, calls, times } of sides) {
      await sleep(PAUSE_MILLISECONDS);
      times.push((await timer(calls)) / calls);
    }
  }
  return sides.map(({ times }) => times.sort((a, b) => a - b)[rounds >> 1]);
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
  return 1024 * Number(stdout);
}
