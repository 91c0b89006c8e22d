// Snippets that move items between memory and registers. A complex item is two registers, one for each part.
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { memoryFormat } from "../language/term.ts";
import { Value } from "../language/value.ts";
import { float, memory, shuffle } from "./opcodes.ts";
import { Selector } from "./selector.ts";
import { littleEndian, type Register, type SnippetBuilder } from "./snippet.ts";

/** One dtype for each way that items lie in registers. */
export const FORMATS = ["bool", "uint8", "uint16", "uint32", "uint64", "complex64", "complex128"] as const;
export type Format = (typeof FORMATS)[number];

export function formatOf(dtype: NumericDType): Format {
  const { kind, itemSize } = dtypeInfo[dtype];
  return (kind === "bool" || kind === "complex" ? dtype : `uint${8 * itemSize}`) as Format;
}

function layoutOf(format: Format): { parts: number; size: number } {
  const { parts } = memoryFormat(format);
  return { parts, size: dtypeInfo[format].itemSize / parts };
}

/** Picks items of `size` bytes from two registers, as if they were one list. */
function permuteTwo(
  code: SnippetBuilder,
  size: number,
  [reg, rm]: Register[],
  indexOf: (lane: number) => number,
) {
  const indices = Array.from({ length: code.lanes }, (_, lane) => littleEndian(size, BigInt(indexOf(lane))));
  return code.emit(shuffle.permuteTwo[size], size, { reg, vvvv: code.constant(indices.flat()), rm });
}

/** AVX2 interleaves within each half of a register. Swapping the middle quarters makes up for that. */
function swapMiddle(code: SnippetBuilder, size: number, rm: Register): Register {
  return code.lanes * size === 16
    ? rm
    : code.emit(shuffle.permuteDoubles, size, { rm, immediate: 0b11_01_10_00 });
}

function deinterleave(code: SnippetBuilder, size: number, vectors: Register[]): Register[] {
  const [vvvv, rm] = vectors;
  return [0, 1].map((part) => {
    if (code.isEvex) return permuteTwo(code, size, vectors, (lane) => 2 * lane + part);
    const picked =
      size === 4
        ? code.emit(shuffle.singles, size, { vvvv, rm, immediate: [0b10_00_10_00, 0b11_01_11_01][part] })
        : code.emit([float.unpackLow, float.unpackHigh][part][size], size, { vvvv, rm });
    return swapMiddle(code, size, picked);
  });
}

function interleave(code: SnippetBuilder, size: number, parts: Register[]): Register[] {
  const { lanes } = code;
  if (code.isEvex) {
    return [0, lanes / 2].map((first) =>
      permuteTwo(code, size, parts, (lane) => first + (lane >> 1) + (lane % 2) * lanes),
    );
  }
  const [vvvv, rm] = parts.map((part) => swapMiddle(code, size, part));
  return [float.unpackLow, float.unpackHigh].map((unpack) => code.emit(unpack[size], size, { vvvv, rm }));
}

function convert(
  code: SnippetBuilder,
  register: Register,
  from: "bool" | "uint8",
  to: "bool" | "uint8",
): Register[] {
  const value = new Value("input", from);
  return [new Selector(code, [[value, register]]).registerOf(value.convert(to))];
}

export function load(code: SnippetBuilder, format: Format): Register[] {
  const { parts, size } = layoutOf(format);
  const bytes = code.lanes * size;
  const vectors = Array.from({ length: parts }, (_, i) =>
    code.emit(memory.loadPart[bytes] ?? memory.load, size, { displacement: i * bytes }),
  );
  if (format === "bool") return convert(code, vectors[0], "uint8", "bool");
  return parts === 1 ? vectors : deinterleave(code, size, vectors);
}

/** Loads one item into every lane. */
export function broadcast(code: SnippetBuilder, format: Format): Register[] {
  const { parts, size } = layoutOf(format);
  const vectors = Array.from({ length: parts }, (_, i) =>
    code.emit(memory.broadcast[size], size, { displacement: i * size }),
  );
  return format === "bool" ? convert(code, vectors[0], "uint8", "bool") : vectors;
}

/** Stores the snippet's inputs. All that it reads comes before its first write, since an output may lie on an input. */
export function store(code: SnippetBuilder, format: Format): Register[] {
  const { parts, size } = layoutOf(format);
  const bytes = code.lanes * size;
  let vectors = [0];
  if (format === "bool") vectors = convert(code, 0, "bool", "uint8");
  if (parts === 2) vectors = interleave(code, size, [0, 1]);
  for (const [i, reg] of vectors.entries()) {
    code.emit(memory.storePart[bytes] ?? memory.store, size, { reg, displacement: i * bytes });
  }
  return [];
}
