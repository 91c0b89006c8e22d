// GGUF, the format of llama.cpp: a header, then every tensor's items, row-major. A large model may be split over files.
import { describe } from "@ndkit/primitives";
import { checkLimits, sizeOf } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";
import type { Siblings } from "../../bytes/siblings.ts";
import type { Contents } from "../contents.ts";
import { type Extent, inStoredOrder, readExtents } from "../extents.ts";
import { storedBytes } from "../items.ts";
import { recognise } from "../recognise.ts";
import { type GgufHeader, readGgufHeader, type Tensor } from "./header.ts";
import type { Metadata } from "./values.ts";

/** How the name of a part ends, as in model-00001-of-00003.gguf. */
const endingOf = (part: number, parts: number) =>
  `-${[part + 1, parts].map((count) => String(count).padStart(5, "0")).join("-of-")}.gguf`;

function declare(reader: ByteReader, contents: Contents, tensor: Tensor): Extent {
  const { name, position, type, shape, stored, start, end } = tensor;
  const { placement } = contents;
  const keepsBlocks = contents.request.keepsBlocks && stored?.packing !== undefined;
  if (!contents.declare(reader, position, name, { dtype: stored?.dtype, shape, storedAs: type }, keepsBlocks))
    return { name, start, end, stored: undefined, placement };
  if (!keepsBlocks) return { name, start, end, stored, placement };
  const [rows, columns] = checkLimits(reader.place(position), [
    sizeOf(shape.slice(0, -1)),
    ...shape.slice(-1),
  ]);
  const blocks = { dtype: "uint8", shape: [rows, storedBytes({ ...stored, shape: [columns] })] } as const;
  return { name, start, end, stored: blocks, placement: { ...placement, convertsTo: undefined } };
}

async function readBody(
  reader: ByteReader,
  { tensors, alignment }: GgufHeader,
  extents: Extent[],
  contents: Contents,
) {
  // With nothing to read, the header will do, as for the metadata of a download that has only begun.
  if (contents.request.reads === "headers" || contents.request.names?.size === 0) return;
  const padding = () => (alignment - (reader.position % alignment)) % alignment;
  if (tensors.length > 0) await reader.skip(padding(), "the header's padding");
  await readExtents(reader, extents, contents);
  const last = inStoredOrder(tensors).at(-1);
  if (last !== undefined && last.stored === undefined) return;
  await reader.seek(reader.position + padding());
  await reader.expectEnd();
}

/** The names of the other parts, if this is the first of several and they can be found. */
function laterParts(reader: ByteReader, { metadata }: GgufHeader, siblings: Siblings | undefined): string[] {
  const parts = metadata.get("split.count");
  if (siblings === undefined || metadata.get("split.no") !== 0 || typeof parts !== "number" || !(parts > 1))
    return [];
  const [{ ownName }, ending] = [siblings, endingOf(0, parts)];
  if (parts >= 2 ** 16 || !ownName.endsWith(ending)) {
    throw reader.error(
      `expected a name that ends in "${ending}", since this is the first of ${parts} parts`,
      0,
    );
  }
  return Array.from(
    { length: parts - 1 },
    (_, i) => ownName.slice(0, -ending.length) + endingOf(i + 1, parts),
  );
}

/** It gives the metadata, which the first part has for the whole model. */
export async function readGguf(
  reader: ByteReader,
  contents: Contents,
  siblings?: Siblings,
): Promise<Metadata> {
  const header = await readGgufHeader(reader);
  const later = contents.request.names?.size === 0 ? [] : laterParts(reader, header, siblings);
  contents.noteMetadata(header.metadata);
  const extents = header.tensors.map((tensor) => declare(reader, contents, tensor));
  if (later.length === 0) contents.checkNoneMissing(reader.label);
  await readBody(reader, header, extents, contents);
  for (const [i, name] of later.entries()) {
    await siblings?.read(name, async (own) => {
      const format = await recognise(own, "gguf");
      const part = format === "gguf" ? await readGgufHeader(own) : undefined;
      const number = part?.metadata.get("split.no");
      if (part === undefined || number !== i + 1) {
        const found = part ? `one whose split.no is ${describe(number)}` : `a ${format} file`;
        throw own.error(`expected the GGUF part whose split.no is ${i + 1}, found ${found}`, 0);
      }
      await readBody(
        own,
        part,
        part.tensors.map((tensor) => declare(own, contents, tensor)),
        contents,
      );
    });
  }
  contents.checkNoneMissing(reader.label);
  return header.metadata;
}
