// Reads what json.ts writes, in this version or any earlier one.
import { constant, type View } from "@ndkit/engine";
import {
  ArgumentError,
  Complex,
  checkArity,
  checkDType,
  type DType,
  describe,
  isComplexDType,
  isInexact,
  isNumeric,
} from "@ndkit/primitives";
import { checkShape, formatShape, ShapeError, sizeOf } from "@ndkit/shape";
import { NDArray } from "../ndarray.ts";
import { isWideInteger } from "../values/dtypes.ts";
import { itemWriter } from "../values/items.ts";
import { fromStoredBytes } from "../values/texts.ts";
import type { ArrayJSON } from "./json.ts";

const UNWRITABLE_FLOATS: unknown[] = ["NaN", "Infinity", "-Infinity", "-0"];

/** The item that `value` was written for, or undefined if no item of `dtype` is written so. */
function decodeItem(dtype: DType, value: unknown): unknown {
  if (isComplexDType(dtype)) {
    const parts = Array.isArray(value) ? value.map((part) => decodeItem("float64", part)) : [];
    return parts.length === 2 && !parts.includes(undefined)
      ? new Complex(...(parts as [number, number]))
      : undefined;
  }
  if (dtype === "bool") return typeof value === "boolean" ? value : undefined;
  if (typeof value === "number") {
    // A larger number has already lost digits in JSON.parse.
    const isIntact = !isWideInteger(dtype) || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    return isIntact && isNumeric(dtype) ? value : undefined;
  }
  if (typeof value !== "string") return undefined;
  if (dtype === "string") return value;
  if (dtype === "bytes") {
    return value.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(value)
      ? fromStoredBytes(atob(value))
      : undefined;
  }
  if (isInexact(dtype)) return UNWRITABLE_FLOATS.includes(value) ? Number(value) : undefined;
  return /^-?\d{1,20}$/.test(value) ? BigInt(value) : undefined;
}

/**
 * The array whose `toJSON` gave this value, after `JSON.parse`.
 *
 * @throws if a field is missing, if `data` does not fill the shape, or if an item is not one of the dtype.
 * @example
 * import { array, fromJSON } from "@ndkit/ndarray";
 * const text = JSON.stringify(array([0.5, NaN]));
 * text; // => '{"dtype":"float64","shape":[2],"data":[0.5,"NaN"]}'
 * fromJSON(JSON.parse(text)).toArray(); // => [0.5, NaN]
 */
export function fromJSON(json: ArrayJSON): NDArray {
  const op = "fromJSON";
  checkArity(op, arguments, 1);
  if (!Array.isArray(json?.data) || !Array.isArray(json.shape)) {
    throw new ArgumentError(
      `${op}: expected a parsed object { dtype, shape, data }, received ${describe(json)}`,
    );
  }
  const { data } = json;
  const [dtype, shape] = [checkDType(op, json.dtype), checkShape(op, json.shape)];
  if (data.length !== sizeOf(shape)) {
    throw new ShapeError(
      `${op}: shape ${formatShape(shape)} has ${sizeOf(shape)} items, but data has ${data.length}`,
    );
  }
  const fill = (view: View) => {
    const write = itemWriter(op, view);
    for (let i = 0; i < view.size; i++) {
      const item = decodeItem(dtype, data[i]);
      if (item === undefined) {
        throw new ArgumentError(
          `${op}: expected an item of ${dtype} at data[${i}], received ${describe(data[i])}`,
        );
      }
      write(i, item);
    }
  };
  return new NDArray(constant(dtype, shape, fill));
}
