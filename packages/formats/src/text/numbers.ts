// Numbers as programs write them. The platform does the rounding, which is correct; this file only keeps
// it from taking "", "0x10" and the like for numbers.
import type { NumericDType } from "@ndkit/primitives";

export const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const [MINUS, POINT, ZERO, NINE] = [..."-.09"].map((character) => character.charCodeAt(0));
/** More digits than any integer dtype holds. */
const MAX_DIGITS = 21;

/**
 * The quick way for the usual case: a decimal number below 2^53 with no padding, plus sign or leading zero.
 * Anything else gives NaN.
 */
export function ordinaryNumber(text: string): number {
  const start = text.length > 1 && text.charCodeAt(0) === MINUS ? 1 : 0;
  const first = text.length > 0 ? text.charCodeAt(start) : 0;
  if (first < ZERO || first > NINE) return Number.NaN;
  if (first === ZERO && text.length > start + 1 && text.charCodeAt(start + 1) !== POINT) return Number.NaN;
  const value = Number(text);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : Number.NaN;
}

/** Any decimal number, or an infinity or a NaN as C, Python, R or JavaScript spells it. */
export function parseNumber(text: string): number | undefined {
  const value = ordinaryNumber(text);
  if (!Number.isNaN(value)) return value;
  if (DECIMAL.test(text)) return Number(text);
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(text) ? Number.NaN : undefined;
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
