// The fast path for a line's `index:value` pairs: one pass over its bytes, with no substring for a short number.
import { POWERS_OF_TEN, parseNumber } from "../numbers.ts";

const SPACE = 0x20;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;

/** So that a zero-based row still fits along one axis. */
export const MAX_INDEX = 2 ** 31 - 2;

const encoder = new TextEncoder();
const scratch = new Uint8Array(2 ** 16);

/** The bytes of an ASCII line, and then a space, at which every loop stops. They are quicker to read than a substring is. */
function bytesOfLine(text: string): Uint8Array | undefined {
  const bytes = text.length < scratch.length ? scratch : new Uint8Array(text.length + 1);
  const { read, written } = encoder.encodeInto(text, bytes);
  bytes[text.length] = SPACE;
  return read === text.length && written === read ? bytes : undefined;
}

/**
 * Appends the pairs from `at` on. It gives false, part-way, unless spaces separate them, their indices rise, and no
 * value's magnitude is above `limit`. The general parser then reads the line, or says what is wrong with it.
 */
export function readPlainPairs(
  text: string,
  at: number,
  limit: number,
  indices: number[],
  values: number[],
): boolean {
  const bytes = bytesOfLine(text);
  if (bytes === undefined) return false;
  for (let previous = -1, { length } = text; at < length; at++) {
    let code = bytes[at];
    if (code === SPACE) continue;
    if (code === COLON) return false;
    let index = 0;
    for (; code >= ZERO && code <= NINE; code = bytes[++at]) index = 10 * index + (code - ZERO);
    if (code !== COLON || index <= previous || index > MAX_INDEX) return false;

    const start = ++at;
    // Signs come at random, so a branch on them would be mispredicted.
    const isNegative = +(bytes[at] === MINUS);
    at += isNegative;
    let digits = 0;
    for (code = bytes[at]; code >= ZERO && code <= NINE; code = bytes[++at])
      digits = 10 * digits + (code - ZERO);
    const point = code === POINT ? at : -1;
    if (point >= 0) {
      for (code = bytes[++at]; code >= ZERO && code <= NINE; code = bytes[++at])
        digits = 10 * digits + (code - ZERO);
    }
    const count = at - start - isNegative - (point < 0 ? 0 : 1);
    let value: number;
    if (code === SPACE && count > 0) {
      const isExact = count < POWERS_OF_TEN.length;
      value = isExact
        ? ((1 - 2 * isNegative) * digits) / POWERS_OF_TEN[point < 0 ? 0 : at - 1 - point]
        : Number(text.slice(start, at));
      // A long number that reads as 0 may have been too small for float64.
      if (value === 0 && digits !== 0) return false;
    } else {
      while (bytes[at] !== SPACE) at++;
      value = parseNumber(text.slice(start, at)) ?? Number.NaN;
    }
    if (!(Math.abs(value) <= limit)) return false;
    indices.push(index);
    values.push(value);
    previous = index;
  }
  return true;
}
