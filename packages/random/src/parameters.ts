// Checks on the parameters of distributions. They all run before any bits are drawn.
import { ArgumentError, checkDType, type DType, DTypeError, describe } from "@ndkit/primitives";

export function checkFinite(op: string, name: string, value: unknown): number {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  throw new ArgumentError(`${op}: ${name} must be a finite number, received ${describe(value)}`);
}

export function checkWhole(op: string, name: string, value: unknown): bigint {
  if (typeof value === "bigint") return value;
  if (typeof value === "number" && Number.isInteger(value)) return BigInt(value);
  throw new ArgumentError(`${op}: ${name} must be a whole number or a bigint, received ${describe(value)}`);
}

export function checkDTypeAmong<D extends DType>(op: string, value: unknown, allowed: readonly D[]): D {
  const dtype = checkDType(op, value) as D;
  if (allowed.includes(dtype)) return dtype;
  throw new DTypeError(`${op}: cannot draw ${dtype}; expected one of ${allowed.join(", ")}`);
}
