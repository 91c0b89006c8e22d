import { invalidArgument } from "./invalid-argument.ts";

/** Checks the option `signal`, which may be left out. */
export function checkSignal(op: string, signal: unknown): AbortSignal | undefined {
  if (signal === undefined || signal instanceof AbortSignal) return signal;
  throw invalidArgument(op, "signal", "an AbortSignal", signal);
}
