// The interface behind which every library is timed.
import type * as nd from "ndkit";
import type { Timer } from "../measure.ts";
import type { AnyRow } from "../rows/row.ts";

export type Inputs = readonly (nd.NDArray | string)[];

/** One row, ready to be timed. */
export interface Entry {
  readonly timer: Timer;
  /** What one call gave, to be checked against NumPy's result. */
  readonly result?: unknown;
  /** Printed beside the row. */
  readonly note?: string | undefined;
  release?(): void;
}

export interface Contender {
  readonly name: string;
  /** If so, a result is checked only loosely, to show that the right work is timed. */
  readonly isPeer?: boolean;
  /** Gives undefined if the library cannot do the row. */
  enter(row: AnyRow, inputs: Inputs): Promise<Entry | undefined>;
  close?(): void;
}
