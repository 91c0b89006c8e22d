// The kinds of row. Each is given a temporary folder for any files it needs, which all rows share.
import type { Tolerance } from "@ndkit/oracle";
import type { NDArray } from "ndkit";

/** Our time against NumPy's. The inputs are arrays, or the paths of files. */
export interface Row<Input extends NDArray | string = NDArray> {
  readonly name: string;
  /** Both libraries get these same inputs. Making them is not timed. */
  inputs(folder: string): Input[] | Promise<Input[]>;
  /** If it returns a promise, each call is awaited before the next. */
  ndkit(...inputs: Input[]): unknown;
  /** A Python expression for the same function. */
  readonly numpy: string;
  /** For results too large to send from Python: a function for each side, whose results are compared instead. */
  readonly digest?: { ndkit(result: never): unknown; readonly numpy: string };
  /** How closely the results must agree. By default, exactly. */
  readonly tolerance?: Tolerance;
  /** The most that our time may be, as a multiple of NumPy's. */
  readonly target?: number;
  readonly group?: Group;
}

/** Rows that are also judged together. */
export interface Group {
  readonly name: string;
  /** The most that the geometric mean of their ratios may be. */
  readonly target: number;
}

/** A peak of memory against some reference, such as a file's size or another peak. See `peakMemory`. */
export interface MemoryRow {
  readonly name: string;
  bytes(folder: string): Promise<{ peak: number; reference: number }>;
  /** The most that the peak may be, as a multiple of the reference. */
  readonly target: number;
}
