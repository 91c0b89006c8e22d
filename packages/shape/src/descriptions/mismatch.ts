// How a value differs from a dtype and dimensions that were declared for it.
import { ArgumentError, type DType, DTypeError, describe } from "@ndkit/primitives";
import { ShapeError } from "../errors.ts";
import { type Dims, formatShape } from "../layout/dims.ts";
import { MAX_DECLARED_AXES } from "./declared-lengths.ts";

const ANY_LENGTH = -1;

/** The dtype and shape of an array from any library, or undefined if `value` is not one. */
export function readTensor(value: unknown): { dtype: string; shape: Dims } | undefined {
  const { dtype, shape } = Object(value);
  if (typeof dtype !== "string" || !Array.isArray(shape) || shape.length > MAX_DECLARED_AXES)
    return undefined;
  // Unlike `every`, a loop visits holes.
  for (const length of shape) if (!Number.isInteger(length) || length < 0) return undefined;
  return { dtype, shape };
}

/** A phrase for each way in which a shape breaks the dimensions. */
export function shapeDifferences(shape: Dims, dimensions: Dims | undefined): string[] {
  if (dimensions === undefined) return [];
  if (shape.length !== dimensions.length) return [`the rank is ${shape.length}, not ${dimensions.length}`];
  return dimensions.flatMap((length, axis) =>
    length === ANY_LENGTH || length === shape[axis]
      ? []
      : `axis ${axis} has length ${shape[axis]}, not ${length}`,
  );
}

/** The error for a value that does not fit. It lists every difference. */
export function mismatchError(
  name: string,
  value: unknown,
  dtype: DType,
  dimensions: Dims | undefined,
): Error {
  const expected = `${name}: expected ${dtype} ${dimensions ? formatShape(dimensions) : "of any shape"}`;
  const tensor = readTensor(value);
  if (tensor === undefined) {
    const reason =
      value === null
        ? "the type is not nullable"
        : "an array has the name of a dtype and a shape of whole numbers";
    return new ArgumentError(`${expected}, received ${describe(value)}: ${reason}`);
  }
  const hasDType = tensor.dtype === dtype;
  const differences = shapeDifferences(tensor.shape, dimensions);
  if (!hasDType) differences.unshift(`the dtype is ${tensor.dtype}, not ${dtype}`);
  const message = `${expected}, received ${tensor.dtype} ${formatShape(tensor.shape)}: ${differences.join("; ")}`;
  return hasDType ? new ShapeError(message) : new DTypeError(message);
}
