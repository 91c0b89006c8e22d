// The draws that take one 32-bit word each. The stream gives the words, and kernels make numbers of them all at once.
import {
  apply,
  bitcast,
  castView,
  composite,
  copyInto,
  describeDense,
  gatherAlong,
  immediate,
  mapRow,
  nonzeroPositions,
  ops,
  reshapeView,
  unlikely,
  type View,
  windowOf,
} from "@ndkit/engine";
import type { DType } from "@ndkit/primitives";
import { type Dims, sizeOf } from "@ndkit/shape";
import { WORD } from "../algorithms/words.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import { drawn } from "./results.ts";

const op = "integers";

const BLOCK_WORDS = 2 ** 17;
/** Up to this many, a loop in JavaScript is quicker than starting a kernel. */
const FEW_WORDS = 256;

/** What `nextUint32` would give. */
function drawWords(bits: Pcg64, count: number): View {
  return bitcast(
    drawn("int32", [count], [], (words) => bits.fillWords(words)),
    "uint32",
  );
}

/**
 * Draws a block of words at a time, so that only the result is large. `convert` gives at most one number for each word, so
 * none is drawn that would go unused.
 */
function fromWords(bits: Pcg64, shape: Dims, dtype: DType, convert: (words: View) => View): View {
  const size = sizeOf(shape);
  const next = (done: number) => convert(drawWords(bits, Math.min(size - done, BLOCK_WORDS)));
  let part = next(0);
  if (part.size === size) return reshapeView(part, shape);
  const result = apply(ops.empty, [], describeDense(dtype, shape));
  for (let done = 0; ; part = next(done)) {
    copyInto(windowOf(result, [part.size], [1], done), part);
    done += part.size;
    if (done === size) return result;
  }
}

const singlesOp = composite("random", ([words]) => {
  const top = bitcast(mapRow("bitwiseRightShift", "uint32", words, immediate("uint32", 8)), "int32");
  return mapRow("multiply", "float32", top, immediate("float32", 2 ** -24));
});

/** float32 multiples of 2^-24 in [0, 1). */
export function drawSingles(bits: Pcg64, shape: Dims): View {
  if (sizeOf(shape) <= FEW_WORDS) {
    return drawn("float32", shape, [], (items) => {
      for (let i = 0; i < items.length; i++) items[i] = (bits.nextUint32() >>> 8) * 2 ** -24;
    });
  }
  return fromWords(bits, shape, "float32", (words) => apply(singlesOp, [words], undefined));
}

/** Lemire's method, as in bounded.ts. It gives a vector, without the words that it rejects. */
const boundedOp = composite(op, ([words, least, count, threshold], dtype: DType) => {
  const high = mapRow(
    "bitwiseRightShift",
    "uint64",
    mapRow("multiply", "uint64", words, count),
    immediate("uint64", 32n),
  );
  const draws = castView(mapRow("add", "uint64", high, least), dtype);
  const isRejected = mapRow("less", "uint32", mapRow("multiply", "uint32", words, count), threshold);
  if (!unlikely(isRejected)) return draws;
  return gatherAlong(op, draws, 0, nonzeroPositions(op, mapRow("logicalNot", "bool", isRejected)));
});

/** Integers of 32 or 64 bits from `least` on, of which there are `count`, from 2 to 2^32. */
export function drawBounded(bits: Pcg64, shape: Dims, dtype: DType, least: bigint, count: bigint): View {
  const bounds = [
    immediate("uint64", least),
    immediate("uint64", count),
    immediate("uint32", WORD % Number(count)),
  ];
  return fromWords(bits, shape, dtype, (words) => apply(boundedOp, [words, ...bounds], dtype));
}
