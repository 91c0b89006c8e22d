// A program's first run, which has no plan, schedule or kernel to reuse. Each one has a new process.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type * as nd from "ndkit";
import { scale } from "../options.ts";
import type { Contender } from "./contender.ts";

const script = fileURLToPath(new URL("first-run-process.ts", import.meta.url));

export function firstRun(name: string, settings: nd.Settings): Contender {
  return {
    name,
    enter: async (row) => ({
      async timer(calls) {
        const args = [script, row.name, String(scale), JSON.stringify(settings)];
        let seconds = 0;
        for (let i = 0; i < calls; i++)
          seconds += Number((await promisify(execFile)(process.execPath, args)).stdout);
        return seconds;
      },
    }),
  };
}
