// A sharded model: JSON, such as model.safetensors.index.json, whose "weight_map" names the file of each tensor.
import { ArgumentError, describe } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { type Siblings, staysInFolder } from "../../bytes/siblings.ts";
import { type Contents, MAX_ARRAYS, tooManyArrays } from "../contents.ts";
import { recognise } from "../recognise.ts";
import { checkHeaderSize, describeJson, isObject, parseJson } from "./header.ts";
import { readSafetensors } from "./safetensors.ts";

async function readIndex(reader: ByteReader): Promise<Record<string, unknown>> {
  const decoder = new TextDecoder();
  let json = "";
  for await (const chunk of reader.chunks()) {
    checkHeaderSize(reader.place(0), reader.position);
    json += decoder.decode(chunk, { stream: true });
  }
  json += decoder.decode();
  checkHeaderSize(reader.place(0), reader.position, json);
  return parseJson(reader, 0, json, "an index");
}

/** The file of each tensor. */
function checkWeightMap(reader: ByteReader, weightMap: unknown): Map<string, string> {
  if (!isObject(weightMap))
    throw reader.error(
      `expected a safetensors index, found JSON whose weight_map is ${describeJson(weightMap)}`,
      0,
    );
  const entries = Object.entries(weightMap);
  if (entries.length > MAX_ARRAYS) throw tooManyArrays(reader.place(0));
  for (const [name, shard] of entries) {
    if (typeof shard === "string" && staysInFolder(shard)) continue;
    throw reader.error(
      `expected a file in the index's folder for ${describe(name)}, found ${describeJson(shard)}`,
      0,
    );
  }
  return new Map(entries as [string, string][]);
}

/** It opens only the shards that have a tensor which is asked for. */
export async function readShards(reader: ByteReader, contents: Contents, siblings?: Siblings): Promise<void> {
  const { metadata, weight_map: weightMap } = await readIndex(reader);
  const shardsByName = checkWeightMap(reader, weightMap);
  if (siblings === undefined) {
    throw new ArgumentError(
      `${reader.label}: is the index of a sharded model, so pass its path or URL, beside which the shards lie`,
    );
  }
  contents.checkNoneMissing(reader.label, shardsByName);
  contents.noteMetadata(Object.entries(isObject(metadata) ? metadata : {}));
  const namesByShard = new Map<string, Set<string>>();
  for (const [name, shard] of shardsByName) {
    if (contents.request.names?.has(name) ?? true)
      namesByShard.set(shard, (namesByShard.get(shard) ?? new Set<string>()).add(name));
  }
  for (const [shard, listed] of namesByShard) {
    await siblings.read(shard, async (own) => {
      const format = await recognise(own, "safetensors");
      if (format !== "safetensors")
        throw own.error(`expected a shard in safetensors, found a ${format} file`);
      await readSafetensors(own, contents, listed);
    });
  }
}
