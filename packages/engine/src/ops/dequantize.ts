// The weights that blocks stand for, in other ops.
import {
  type BitField,
  type BitPlane,
  type BlockFormat,
  type BlockFormatName,
  blockFormats,
  type Factor,
  type Packed,
  RUN_ITEMS,
} from "@ndkit/kernels";
import { span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { host } from "../host.ts";
import { composite } from "../op.ts";
import type { View } from "../view.ts";
import { gatherAlong } from "./gather.ts";
import { castView, copyView, mapRow } from "./map.ts";
import { along, bitcast, reshapeView } from "./movement.ts";
import { constant, immediate } from "./sources.ts";

const op = "dequantize";

function listOf(dtype: "uint8" | "int32", length: number, item: (index: number) => number): View {
  return constant(dtype, [length], (view) =>
    host.write(view, dtype).set(Array.from({ length }, (_, index) => item(index))),
  );
}

const byte = (value: number) => immediate("uint8", value);

function bitsAt(bytes: View, shifts: View, bits: number): View {
  if (bits === 8) return bytes;
  return mapRow(
    "bitwiseAnd",
    "uint8",
    mapRow("bitwiseRightShift", "uint8", bytes, shifts),
    byte(2 ** bits - 1),
  );
}

/** One part for each item, as `[blocks, runs, items of a run]`. */
function readPlane(blocks: View, { items }: BlockFormat, { at, bits, span: width }: BitPlane): View {
  const [count, perByte] = [blocks.shape[0], 8 / bits];
  const bytes = along(blocks, 1, span(at, at + items / perByte));
  const shifts = listOf("uint8", perByte, (layer) => layer * bits);
  const layers = bitsAt(
    reshapeView(bytes, [count, items / perByte / width, 1, width]),
    reshapeView(shifts, [perByte, 1]),
    bits,
  );
  return reshapeView(layers, [count, items / RUN_ITEMS, RUN_ITEMS]);
}

/** One part for each run, as `[blocks, runs]`. */
function readField(blocks: View, { items }: BlockFormat, { bits, locate }: BitField): View {
  const runs = items / RUN_ITEMS;
  const places = listOf("int32", runs, (run) => locate(run).byte);
  const shifts = listOf("uint8", runs, (run) => locate(run).shift);
  return bitsAt(gatherAlong(op, blocks, 1, places), shifts, bits);
}

function unpack<Part extends { bits: number }>(
  { parts, zero }: Packed<Part>,
  read: (part: Part) => View,
): View {
  let [whole, low] = [read(parts[0]), parts[0].bits];
  for (const part of parts.slice(1)) {
    whole = mapRow("bitwiseOr", "uint8", whole, mapRow("bitwiseLeftShift", "uint8", read(part), byte(low)));
    low += part.bits;
  }
  const centred = zero === "signed" ? whole : mapRow("subtract", "uint8", whole, byte(zero));
  return castView(castView(centred, "int8"), "float32");
}

/** As `[blocks, runs or 1, 1]`. */
function readFactor(blocks: View, format: BlockFormat, { half, times }: Factor): View {
  // The bytes may lie at an odd address.
  let factor = castView(bitcast(copyView(along(blocks, 1, span(half, half + 2))), "float16"), "float32");
  if (times !== undefined) {
    const multipliers = unpack(times, (field) => readField(blocks, format, field));
    factor = mapRow("multiply", "float32", factor, multipliers);
  }
  return reshapeView(factor, [...factor.shape, 1]);
}

const dequantizeOp = composite(op, ([bytes], name: BlockFormatName) => {
  const format = blockFormats[name];
  const { items, code, scale, offset } = format;
  const blocks = reshapeView(bytes, [bytes.size / format.bytes, format.bytes]);
  const codes = unpack(code, (plane) => readPlane(blocks, format, plane));
  let weights = mapRow("multiply", "float32", readFactor(blocks, format, scale), codes);
  if (offset !== undefined)
    weights = mapRow(
      offset.isNegated ? "subtract" : "add",
      "float32",
      weights,
      readFactor(blocks, format, offset),
    );
  return reshapeView(weights, bytes.shape.with(-1, (bytes.shape[bytes.ndim - 1] / format.bytes) * items));
});

/** New float32 weights from uint8 items, whose last axis has whole blocks. */
export function dequantize(bytes: View, format: BlockFormatName): View {
  return apply(dequantizeOp, [bytes], format);
}
