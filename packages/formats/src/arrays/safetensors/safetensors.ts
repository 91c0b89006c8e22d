// safetensors: a header, then every tensor's items, row-major and little-endian.

import { ArgumentError, describe, dtypeInfo } from "@ndkit/primitives";
import { roundUp } from "@ndkit/primitives/internal";
import type { ByteReader } from "../../bytes/reader.ts";
import type { Chunks } from "../../bytes/streams.ts";
import { toUtf8 } from "../../bytes/strings.ts";
import type { Contents } from "../contents.ts";
import { type Extent, readExtents } from "../extents.ts";
import { byteLengthOf, bytesOfItems, type Stored } from "../items.ts";
import { codeOf, type Outgoing } from "../outgoing.ts";
import { float8Packing, isFloat8 } from "./float8.ts";
import {
  checkHeaderSize,
  dtypesByName,
  LENGTH_BYTES,
  METADATA_KEY,
  readSafetensorsHeader,
  type Tensor,
} from "./header.ts";

/** The size of the widest item, so that programs which map the file find every tensor aligned. */
const ALIGNMENT = 8;
const SPACE = 0x20;

function storedOf({ type, shape }: Tensor): Stored | undefined {
  if (isFloat8(type)) return { dtype: "float32", shape, packing: float8Packing(type) };
  const dtype = dtypesByName.get(type);
  return dtype && { dtype, shape };
}

/** @param listed For a shard, the names that its index looks for in it. */
export async function readSafetensors(
  reader: ByteReader,
  contents: Contents,
  listed?: ReadonlySet<string>,
): Promise<void> {
  const { tensors, metadata } = await readSafetensorsHeader(reader);
  const extents = tensors.map((tensor): Extent => {
    const { name, type, shape, start, end } = tensor;
    const stored = storedOf(tensor);
    const header = { dtype: stored?.dtype, shape, storedAs: type };
    const isWanted = (listed?.has(name) ?? true) && contents.declare(reader, LENGTH_BYTES, name, header);
    return { name, start, end, stored: isWanted ? stored : undefined, placement: contents.placement };
  });
  for (const name of listed ?? []) {
    if (contents.headers.has(name)) continue;
    throw reader.error(
      `expected ${describe(name)}, which the index places here, found no such tensor`,
      LENGTH_BYTES,
    );
  }
  if (listed === undefined) {
    contents.metadata = metadata;
    contents.checkNoneMissing(reader.label);
  }
  if (contents.request.reads === "headers") return;
  await readExtents(reader, extents, contents);
  await reader.expectEnd();
}

export function writeSafetensors(
  op: string,
  arrays: readonly Outgoing[],
  metadata: Record<string, string> | undefined,
): Chunks {
  const itemSizeOf = ({ view }: Outgoing) => dtypeInfo[view.dtype].itemSize;
  const widestFirst = arrays.toSorted((a, b) => itemSizeOf(b) - itemSizeOf(a));
  const offsets = new Map<Outgoing, [start: number, end: number]>();
  let end = 0;
  for (const array of widestFirst) {
    const start = end;
    end += byteLengthOf(array.view.dtype, array.view.shape);
    offsets.set(array, [start, end]);
  }

  const entries = arrays.map((array, index): [string, object] => {
    if (array.name === METADATA_KEY) {
      throw new ArgumentError(`${op}: safetensors keeps the name "${METADATA_KEY}" for the option metadata`);
    }
    const dtype = codeOf(op, "safetensors", dtypesByName, array);
    return [
      array.name ?? String(index),
      { dtype, shape: array.view.shape, data_offsets: offsets.get(array) },
    ];
  });
  if (metadata !== undefined) entries.unshift([METADATA_KEY, metadata]);
  const text = JSON.stringify(Object.fromEntries(entries));
  const json = toUtf8(text);
  const length = roundUp(json.length, ALIGNMENT);
  checkHeaderSize(op, length, text);

  const header = new Uint8Array(LENGTH_BYTES + length).fill(SPACE);
  new DataView(header.buffer).setBigUint64(0, BigInt(length), true);
  header.set(json, LENGTH_BYTES);
  return (function* () {
    yield header;
    for (const { view } of widestFirst) yield* bytesOfItems(view);
  })();
}
