import { setTimeout as sleep } from "node:timers/promises";

/** Makes so many calls, and says how many seconds they took. */
export type Timer = (calls: number) => Promise<number>;

const ROUNDS = 7;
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

/** Finds how many calls fill a round, which also warms the code up. */
async function callsPerRound(timer: Timer): Promise<number> {
  for (let calls = 1; ; calls *= 2) {
    const seconds = await timer(calls);
    if (seconds >= ROUND_SECONDS) return Math.ceil((calls * ROUND_SECONDS) / seconds);
  }
}

/** The median seconds per call of each timer. They take turns, so that a slow spell hits all of them. */
export async function measure(timers: Timer[]): Promise<number[]> {
  const sides = [];
  for (const timer of timers)
    sides.push({ timer, calls: await callsPerRound(timer), rounds: [] as number[] });
  for (let round = 0; round < ROUNDS; round++) {
    for (const { timer, calls, rounds } of sides) {
      await sleep(PAUSE_MILLISECONDS);
      rounds.push((await timer(calls)) / calls);
    }
  }
  return sides.map(({ rounds }) => rounds.sort((a, b) => a - b)[ROUNDS >> 1]);
}
