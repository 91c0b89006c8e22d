// Numbers as programs write them. `Number` rounds correctly, but also takes "", "0x10" and the like for numbers.
import { describe, type NumericDType, PrecisionError } from "@ndkit/primitives";

export const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** Fortran writes the exponent of a double with a D. With neither a point nor a sign, as in 12D3, it is a code. */
const FORTRAN_EXPONENT = /(?<=^[+-]?\d*\.\d*)d(?=[+-]?\d+$)|(?<=^[+-]?\d+)d(?=[+-]\d+$)/i;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
/** More digits than any integer dtype holds. */
const MAX_DIGITS = 21;
/** Each is exact, as is any integer of 15 digits. So their quotient is correctly rounded (Clinger's fast path). */
export const POWERS_OF_TEN = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];
/** The least magnitude that rounds to infinity. */
const OVERFLOW: Partial<Record<NumericDType, number>> = {
  float16: 65520,
  bfloat16: 2 ** 128 - 2 ** 119,
  float32: 2 ** 128 - 2 ** 103,
};

/** Up to this magnitude there is no need to ask {@link wouldChange}. */
export function safeMagnitude(dtype: NumericDType): number {
  if (dtype === "float64") return Number.MAX_SAFE_INTEGER;
  return dtype === "float16" ? 65504 : dtype in OVERFLOW ? 2 ** 24 : Infinity;
}

/**
 * The fast path: a decimal number below 2^53 with no padding, plus sign or leading zero. Anything else gives NaN.
 *
 * @param mark The character code of the decimal mark, or 0 to take whole numbers only.
 */
export function ordinaryNumber(text: string, mark = POINT): number {
  const { length } = text;
  // Signs come at random, so a branch on them would be mispredicted.
  const start = length > 1 ? Number(text.charCodeAt(0) === MINUS) : 0;
  let digits = 0;
  let markAt = -1;
  let at = start;
  for (; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = 10 * digits + (code - ZERO);
    else if (code === mark && mark !== 0 && markAt < 0) markAt = at;
    else break;
  }
  const wholeDigits = (markAt < 0 ? at : markAt) - start;
  if (wholeDigits === 0 || (wholeDigits > 1 && text.charCodeAt(start) === ZERO)) return Number.NaN;
  if (at === length && length - start <= 15) {
    return ((1 - 2 * start) * digits) / POWERS_OF_TEN[markAt < 0 ? 0 : length - 1 - markAt];
  }
  if (markAt < 0) return Number.NaN;
  const value = Number(mark === POINT ? text : text.replace(",", "."));
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER && fitsFloat64(text, value) ? value : Number.NaN;
}

/** Whether float64 has room for a decimal number: 1e999 would be infinite, and 1e-999 zero. */
export function fitsFloat64(digits: string, value = Number(digits)): boolean {
  return value === 0 ? !/^[^e1-9]*[1-9]/i.test(digits) : Number.isFinite(value);
}

export function withExponentAsE(text: string): string {
  return /d/i.test(text) ? text.replace(FORTRAN_EXPONENT, "e") : text;
}

/** Any decimal number that float64 has room for, or an infinity or a NaN as C, Python, R or JavaScript spells it. */
export function parseNumber(text: string): number | undefined {
  const value = ordinaryNumber(text);
  if (!Number.isNaN(value)) return value;
  const digits = withExponentAsE(text);
  if (DECIMAL.test(digits)) return fitsFloat64(digits) ? Number(digits) : undefined;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(text) ? Number.NaN : undefined;
}

/**
 * Whether a float dtype would make a number infinite or, unless `mayRound`, another whole number. With an
 * exponent and a few digits, as in 1.5e10, it is a measurement, which may always be rounded.
 */
export function wouldChange(digits: string, value: number, dtype: NumericDType, mayRound: boolean): boolean {
  if (!Number.isFinite(value)) return false;
  if (Math.abs(value) >= (OVERFLOW[dtype] ?? Infinity)) return true;
  if (mayRound || !Number.isInteger(value)) return false;
  const stored = dtype === "float32" ? Math.fround(value) : value;
  const whole = /^([+-]?\d+)(?:\.0*)?$/.exec(digits)?.[1];
  if (whole !== undefined) return BigInt(whole) !== BigInt(stored);
  return stored !== value && Number.isSafeInteger(value) && Number(value.toPrecision(7)) !== value;
}

/** @param place The file and the place in it. */
export function precisionError(
  place: string,
  text: string,
  value: number,
  dtype: NumericDType,
): PrecisionError {
  if (Math.abs(value) >= (OVERFLOW[dtype] ?? Infinity))
    return new PrecisionError(`${place}: ${describe(text)} is too large for ${dtype}; pass dtype: "float64"`);
  return new PrecisionError(
    dtype === "float64"
      ? `${place}: float64 would round ${describe(text)}, and store it as ${BigInt(value)}; no dtype here is ` +
          'wider, and the default does not round unless it is named, so pass dtype: "float64" to accept that'
      : `${place}: ${dtype} would round ${describe(text)}; pass dtype: "float64", or dtype: "${dtype}" to allow it`,
  );
}

/** The exact value of a decimal number that is whole, such as "7", "7.0" or "7e3", and not far past 64 bits. */
export function parseInteger(text: string): bigint | undefined {
  if (/^-?\d{1,20}$/.test(text)) return BigInt(text);
  if (!DECIMAL.test(text)) return undefined;
  const [mantissa, exponent = "0"] = text.replace(/^[+-]/, "").split(/e/i);
  const [whole, fraction = ""] = mantissa.split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return 0n;
  const length = digits.length - fraction.length + Number(exponent);
  if (length <= 0 || length > MAX_DIGITS || /[1-9]/.test(digits.slice(length))) return undefined;
  return BigInt((text.startsWith("-") ? "-" : "") + digits.slice(0, length).padEnd(length, "0"));
}

/** The shortest text that reads back as the same value. A large float has an exponent, to tell it from an id. */
export function formatNumber(value: number | bigint): string {
  if (typeof value === "bigint") return String(value);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Object.is(value, -0) ? "-0" : String(value);
  if (Number.isNaN(value)) return "nan";
  return Number.isFinite(value) ? value.toExponential() : value > 0 ? "inf" : "-inf";
}

/** The dtype whose typed array takes and gives a dtype's values as they are. Halves are stored as bits. */
export function carrierOf(dtype: NumericDType): NumericDType {
  return dtype === "float16" || dtype === "bfloat16" ? "float64" : dtype;
}
