// Bits to bytes and back. Eight bools lie as one little-endian 64-bit word, so a few steps on words move all eight.

import {
  along,
  apply,
  bitcast,
  castView,
  composite,
  concatViews,
  contiguous,
  immediate,
  mapRow,
  swapAxes,
  type View,
  zerosView,
} from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import {
  checkArity,
  checkChoice,
  checkInteger,
  DTypeError,
  type Integer,
  isInteger,
} from "@ndkit/primitives";
import { checkLimits, span } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Result } from "../../typing.ts";
import { axisOrFlat } from "../../values/axes.ts";
import { scalarView } from "../../values/items.ts";
import { type Operand, readyFor, toSource } from "../../values/operands.ts";
import { paramsOf } from "../../values/options.ts";

/** The options of {@link packbits}. */
export interface PackbitsOptions {
  /** By default `x` is read as one row-major list, and the result is a vector. */
  readonly axis?: number | null;
  /** Whether the first of a byte's bits is its highest, which is the default, or its lowest. */
  readonly bitorder?: "big" | "little";
}

/** The options of {@link unpackbits}. */
export interface UnpackbitsOptions extends PackbitsOptions {
  /** How many bits to give along the axis, with zeros for any beyond the last. A negative count drops so many. */
  readonly count?: Integer | null;
}

const LOW_BITS = 0x0101010101010101n;
/** Byte `i` of these has bit `i`, and bit `7 − i`. */
const RISING_BITS = 0x8040201008040201n;
const FALLING_BITS = 0x0102040810204080n;

const onWords = (name: ElementwiseName, words: View, value: bigint) =>
  mapRow(name, "uint64", words, immediate("uint64", value));

/** Runs `convert` with the chosen axis last. */
function alongAxis(
  op: string,
  given: View,
  options: PackbitsOptions | undefined,
  convert: (rows: View, isBig: boolean) => View,
): View {
  const isBig = checkChoice(op, "bitorder", options?.bitorder ?? "big", ["big", "little"]) === "big";
  const { view, axis } = axisOrFlat(op, given, options?.axis);
  const last = view.ndim - 1;
  return contiguous(swapAxes(convert(swapAxes(view, axis, last), isBig), axis, last));
}

/** Cuts each row to a length, or pads it with zeros. */
function withLength(op: string, rows: View, length: number): View {
  const last = rows.ndim - 1;
  const missing = length - rows.shape[last];
  if (missing <= 0) return along(rows, last, span(0, length));
  checkLimits(op, rows.shape.with(last, length));
  return concatViews(op, [rows, zerosView(rows.dtype, rows.shape.with(last, missing))], last, rows.dtype);
}

const packOp = composite("packbits", ([given], options?: PackbitsOptions) => {
  const op = "packbits";
  if (given.dtype !== "bool" && !isInteger(given.dtype)) {
    throw new DTypeError(`${op}: expected bools or integers, received ${given.dtype}`);
  }
  return alongAxis(op, given, options, (rows, isBig) => {
    const truths = mapRow("notEqual", rows.dtype, rows, scalarView(op, rows.dtype, 0));
    const words = bitcast(withLength(op, truths, 8 * Math.ceil(rows.shape[rows.ndim - 1] / 8)), "uint64");
    // The product has the low bit of every byte in its top byte.
    const gathered = onWords("multiply", words, isBig ? RISING_BITS : FALLING_BITS);
    return castView(onWords("bitwiseRightShift", gathered, 56n), "uint8");
  });
});

/** A plain list of numbers is weak, and takes the dtype that the function is for. */
function readItems(op: string, x: Operand, dtype: "int64" | "uint8"): View {
  const source = toSource(op, x);
  return "values" in source ? readyFor(op, source, dtype) : source;
}

/**
 * Packs each eight bools or integers along an axis into a uint8, with a 1 for each that is not zero. The last byte is
 * filled with zeros.
 *
 * @example
 * import { packbits } from "@ndkit/ndarray";
 * packbits([true, false, true]).toArray(); // => [0b10100000]
 * packbits([true, false, true], { bitorder: "little" }).toArray(); // => [0b101]
 */
export function packbits(x: Operand, options?: PackbitsOptions): Result<"uint8"> {
  const op = "packbits";
  checkArity(op, arguments, 2);
  const params = paramsOf(op, options, ["axis", "bitorder"]);
  return new NDArray(apply(packOp, [readItems(op, x, "int64")], params));
}

const unpackOp = composite("unpackbits", ([given], options?: UnpackbitsOptions) => {
  const op = "unpackbits";
  if (given.dtype !== "uint8") throw new DTypeError(`${op}: expected uint8, received ${given.dtype}`);
  return alongAxis(op, given, options, (rows, isBig) => {
    const bits = 8 * rows.shape[rows.ndim - 1];
    const count = checkInteger(op, "count", options?.count ?? bits, -bits);
    checkLimits(op, rows.shape.with(-1, bits));
    // Each byte of a word gets a copy of the item, and keeps one bit of it.
    const kept = onWords(
      "bitwiseAnd",
      onWords("multiply", rows, LOW_BITS),
      isBig ? FALLING_BITS : RISING_BITS,
    );
    // Adding 127 carries that bit to the top of its byte. All steps are on words, and so make one loop.
    const tops = onWords("add", kept, 0x7fn * LOW_BITS);
    const ones = onWords("bitwiseAnd", onWords("bitwiseRightShift", tops, 7n), LOW_BITS);
    return withLength(op, bitcast(ones, "uint8"), count < 0 ? bits + count : count);
  });
});

/**
 * The reverse of {@link packbits}: each uint8 along an axis becomes eight, which are 0 or 1.
 *
 * @example
 * import { unpackbits } from "@ndkit/ndarray";
 * unpackbits([0b10100000], { count: 3 }).toArray(); // => [1, 0, 1]
 */
export function unpackbits(x: Operand, options?: UnpackbitsOptions): Result<"uint8"> {
  const op = "unpackbits";
  checkArity(op, arguments, 2);
  const params = paramsOf(op, options, ["axis", "bitorder", "count"]);
  return new NDArray(apply(unpackOp, [readItems(op, x, "uint8")], params));
}
