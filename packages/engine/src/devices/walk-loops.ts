// The innermost loops of a walk. One loop for each type of typed array keeps each call site monomorphic.
import {
  type DType,
  decodeHalf,
  dtypeInfo,
  encodeHalf,
  isComplexDType,
  isHalf,
  isInexact,
  isNumeric,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import type { View } from "../view.ts";
import type { GatherGeometry } from "./device.ts";
import { type Words, wordFormat } from "./words.ts";

export type Positions = Int32Array | Float64Array;

/** Any typed array, or a list of text. Bigints and strings move just as numbers do. */
export type Elements = Record<number, number>;

/**
 * For each `i` from `first` up to `end`, pairs `whole[at + picks[i] * stride]` with an element of `part`, beginning at
 * `partAt` and going on by `step`.
 */
type Loop = (
  whole: Elements,
  at: number,
  stride: number,
  picks: Positions,
  first: number,
  end: number,
  part: Elements,
  partAt: number,
  step: number,
) => void;

interface Visitor {
  elementsOf(view: View): Elements;
  /** How many of those elements make an item. */
  readonly perItem: number;
  readonly loop: Loop;
  /** Makes a quicker loop, if there is one, for when each pair stands for a long run of elements. */
  readonly loopOverRuns?: (length: number) => Loop;
}

interface Loops {
  readonly texts: Loop;
  readonly narrow: Loop;
  readonly wide: Loop;
  readonly runs: (length: number) => Loop;
}

const reading: Loops = {
  texts(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) part[partAt] = whole[at + picks[i] * stride];
  },
  narrow(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) part[partAt] = whole[at + picks[i] * stride];
  },
  wide(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) part[partAt] = whole[at + picks[i] * stride];
  },
  runs: (length) => (whole, at, stride, picks, first, end, part, partAt, step) => {
    for (let i = first; i < end; i++, partAt += step) {
      const start = at + picks[i] * stride;
      (part as Words).set((whole as Words).subarray(start, start + length), partAt);
    }
  },
};

const writing: Loops = {
  texts(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] = part[partAt];
  },
  narrow(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] = part[partAt];
  },
  wide(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] = part[partAt];
  },
  runs: (length) => (whole, at, stride, picks, first, end, part, partAt, step) => {
    for (let i = first; i < end; i++, partAt += step) {
      (whole as Words).set((part as Words).subarray(partAt, partAt + length), at + picks[i] * stride);
    }
  },
};

const adding: Record<"float32" | "float64" | "int64" | "words", Loop> = {
  float32(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
  float64(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
  int64(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
  words(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] += part[partAt];
  },
};

/** For the dtypes whose elements JavaScript cannot add: bools, and the bit patterns of 16-bit floats. */
function addingEncoded(dtype: "bool" | "float16" | "bfloat16"): Loop {
  return (whole, at, stride, picks, first, end, part, partAt, step) => {
    for (let i = first; i < end; i++, partAt += step) {
      const to = at + picks[i] * stride;
      if (dtype === "bool") whole[to] |= part[partAt];
      else whole[to] = encodeHalf(dtype, decodeHalf(dtype, whole[to]) + part[partAt]);
    }
  };
}

/** Integers wrap, so signed and unsigned ones can share their typed arrays. */
function elementDType(dtype: DType): NumericDType {
  if (isInexact(dtype)) return realDType(dtype) as NumericDType;
  return dtypeInfo[dtype].itemSize === 8 ? "int64" : wordFormat(dtype).word;
}

function adder(dtype: NumericDType): Visitor {
  const isEncoded = dtype === "bool" || isHalf(dtype);
  return {
    elementsOf: (view) => view.storage.read(elementDType(view.dtype)) as Elements,
    perItem: isComplexDType(dtype) ? 2 : 1,
    loop: isEncoded ? addingEncoded(dtype) : (adding[elementDType(dtype) as "int64"] ?? adding.words),
  };
}

export function visitorFor({ action, wholeDType }: GatherGeometry): Visitor {
  const loops = action === "read" ? reading : writing;
  if (!isNumeric(wholeDType)) {
    return {
      elementsOf: ({ storage }) => storage.texts as unknown as Elements,
      perItem: 1,
      loop: loops.texts,
    };
  }
  if (action === "add") return adder(wholeDType);
  const { word, perItem } = wordFormat(wholeDType);
  return {
    elementsOf: ({ storage }) => storage.read(word),
    perItem,
    loop: word === "int32" ? loops.wide : loops.narrow,
    loopOverRuns: loops.runs,
  };
}
