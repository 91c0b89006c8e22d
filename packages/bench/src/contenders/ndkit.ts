// ndkit on the main thread.
import * as nd from "ndkit";
import { evaluating } from "../evaluation.ts";
import { asyncTimerFor, timerFor } from "../measure.ts";
import type { Contender } from "./contender.ts";

export function ndkit(name: string, settings: nd.Settings, { disposes = false } = {}): Contender {
  const configure = () =>
    nd.configure({ backend: undefined, threads: undefined, defer: undefined, ...settings });
  return {
    name,
    async enter(row, inputs) {
      configure();
      const call = row.ndkit.bind(undefined, ...inputs);
      const first = call();
      const job = evaluating(call, first);
      const timed = disposes ? () => (job() as nd.NDArray).dispose() : job;
      const timer = first instanceof Promise ? asyncTimerFor(timed) : timerFor(timed);
      return {
        result: row.digest ? row.digest.ndkit((await first) as never) : await first,
        timer(calls) {
          configure();
          return timer(calls);
        },
      };
    },
  };
}
