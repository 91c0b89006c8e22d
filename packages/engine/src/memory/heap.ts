import { LimitError } from "@ndkit/primitives";
import { canGrowHeap } from "@ndkit/primitives/internal";
import { collectEverything } from "./collector.ts";

/**
 * Running out of JavaScript heap ends the process, so lists, text and objects are weighed before they are made.
 *
 * @throws {@link LimitError} if the heap cannot hold `bytes` more.
 */
export function checkHeap(op: string, bytes: number, remedy = "raise --max-old-space-size"): void {
  if (canGrowHeap(bytes, collectEverything)) return;
  throw new LimitError(
    `${op}: the JavaScript heap cannot hold another ${Math.ceil(bytes / 1e6)} MB; ${remedy}`,
  );
}
