// Reads what a layer's constructor is given, and makes the first values of its parameters.

import { type NDArray, ones, zeros } from "@ndkit/ndarray";
import { ArgumentError, checkChoice, checkFlag, checkInteger, describe } from "@ndkit/primitives";
import { defaultRng, Generator } from "@ndkit/random";
import { sizeOf } from "@ndkit/shape";

const FLOATS = ["float32", "float64", "float16", "bfloat16"] as const;

export type FloatDType = (typeof FLOATS)[number];

/** The options of every layer that has parameters. */
export interface ParameterOptions {
  /** That of the parameters. The default is float32. */
  readonly dtype?: "float32" | "float64" | "float16" | "bfloat16";
}

/** The options of every layer whose parameters begin at random. */
export interface RandomParameterOptions extends ParameterOptions {
  /** Draws the first values. Without one, they differ on every run. */
  readonly rng?: Generator;
}

export const RANDOM_PARAMETER_OPTIONS = ["rng", "dtype"];

export function checkDType(op: string, dtype: unknown = "float32"): FloatDType {
  return checkChoice(op, "dtype", dtype, FLOATS);
}

export function checkRng(op: string, rng: unknown = defaultRng()): Generator {
  if (rng instanceof Generator) return rng;
  throw new ArgumentError(`${op}: rng must be a generator from defaultRng(seed), received ${describe(rng)}`);
}

/** The size of each of `parts` equal shares of `count`. */
export function checkDivisible(
  op: string,
  name: string,
  count: unknown,
  partsName: string,
  parts: unknown,
): number {
  const share = checkInteger(op, name, count, 1) / checkInteger(op, partsName, parts, 1);
  if (Number.isInteger(share)) return share;
  throw new ArgumentError(
    `${op}: ${name} must be a multiple of ${partsName}, received ${count} and ${parts}`,
  );
}

export function uniformWithin(bound: number, shape: number[], rng: Generator, dtype: FloatDType): NDArray {
  return rng.uniform({ low: -bound, high: bound, shape, dtype });
}

/**
 * PyTorch's default for linear and convolutional layers: both are uniform within 1 / √fanIn, where the fan-in is the size
 * of the weight past its first axis.
 */
export function weightAndBias(
  op: string,
  shape: number[],
  biases: number | undefined,
  options: RandomParameterOptions | undefined,
): [NDArray, NDArray | undefined] {
  const [rng, dtype] = [checkRng(op, options?.rng), checkDType(op, options?.dtype)];
  const bound = sizeOf(shape.slice(1)) ** -0.5;
  const weight = uniformWithin(bound, shape, rng, dtype);
  return [weight, biases === undefined ? undefined : uniformWithin(bound, [biases], rng, dtype)];
}

/** A weight and a bias for each channel, which begin by changing nothing. */
export function scaleAndShift(
  op: string,
  channels: number,
  options: (ParameterOptions & { readonly affine?: boolean }) | undefined,
): [NDArray?, NDArray?] {
  const dtype = checkDType(op, options?.dtype);
  const isAffine = checkFlag(op, "affine", options?.affine, true);
  return isAffine ? [ones(channels, { dtype }), zeros(channels, { dtype })] : [];
}
