// What every layer's `forward` has in common. The mode is an argument and has no default, so a model cannot be left in the
// wrong one, and a layer that it fails to reach says so.
import { NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkArity, checkFlag, checkOptions, describe } from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";

/** Whether a pass is for training or for evaluation. */
export interface Mode {
  /** Dropout and batch normalisation need it. Other layers ignore it. */
  readonly training?: boolean;
}

/** Any object with this method is a layer. There is no class to extend. */
export interface Layer {
  /** The layer's output for the input `x`. */
  forward(x: NDArray, mode?: Mode): NDArray;
}

const MODE_OPTIONS = ["training"];

export function checkArray(op: string, name: string, value: unknown): NDArray {
  if (value instanceof NDArray) return value;
  throw new ArgumentError(`${op}: ${name} must be an array, received ${describe(value)}`);
}

/** Checks the arguments of `forward(x, options)`. */
export function checkForward(op: string, given: IArguments, known: readonly string[] = MODE_OPTIONS): void {
  checkArity(op, given, 2);
  checkArray(op, "the input", given[0]);
  checkOptions(op, given[1], known);
  checkFlag(op, "training", given[1]?.training);
}

export function isTraining(op: string, mode: Mode | undefined): boolean {
  if (mode?.training !== undefined) return mode.training;
  throw new ArgumentError(
    `${op}: expected forward(x, { training: true }) or { training: false }, but received no mode; ` +
      "a model passes its own on to its layers",
  );
}

export function checkChannels(op: string, x: NDArray, channels: number): void {
  if (x.shape[1] === channels) return;
  throw new ShapeError(`${op}: expected ${channels} channels along axis 1, received ${formatShape(x.shape)}`);
}
