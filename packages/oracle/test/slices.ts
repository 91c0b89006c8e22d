import * as nd from "ndkit";
import { pick, spelt } from "../src/index.ts";

/** A random slice, as text or as a span. */
export function anySlice() {
  const [start, stop] = [0, 1].map(() => pick([undefined, undefined, -9, -3, -1, 0, 1, 2, 9]));
  const step = pick([undefined, 1, 2, -1, -3]);
  const text = [start, stop, step].join(":");
  return spelt(pick([text, nd.span(start, stop, step)]), `np.s_[${text}]`);
}
