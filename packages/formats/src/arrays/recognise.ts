// Tells the formats of arrays apart by their first bytes.
import { describeStart, nameOfFormat } from "../bytes/magic-numbers.ts";
import type { ByteReader } from "../bytes/reader.ts";
import { fromCodePoints } from "../bytes/strings.ts";
import { refuseTextTable } from "../text/hint.ts";

/** The formats of arrays. "params" is MXNet's, and "idx" is that of MNIST. */
export type FileFormat = "npy" | "idx" | "npz" | "safetensors" | "safetensors index" | "params" | "gguf";

export const NPY_MAGIC = "\x93NUMPY";
const SIGNATURE_BYTES = 32;
/** JSON whose first key is one of an index's two, perhaps after a byte order mark. */
const INDEX_START = /^(?:\xef\xbb\xbf)?\s*\{\s*"(?:metadata|weight_map)"/;

/**
 * A safetensors file has no signature: just a length in eight bytes, then JSON. That length can look like
 * any other format's start, but those have zeros where JSON cannot.
 */
function isSafetensors(start: string): boolean {
  const length = [0, 1, 2, 3].reduce((sum, i) => sum + start.charCodeAt(i) * 256 ** i, 0);
  const json = start.slice(8, 8 + length);
  return start.startsWith("\0\0\0\0", 4) && json.trimStart().startsWith("{") && !json.includes("\0");
}

/** The first that matches wins. */
const signatures: [FileFormat, (start: string) => boolean][] = [
  ["safetensors", isSafetensors],
  ["npy", (start) => start.startsWith(NPY_MAGIC)],
  // The second is an archive with no members.
  ["npz", (start) => start.startsWith("PK\x03\x04") || start.startsWith("PK\x05\x06")],
  ["params", (start) => start.startsWith("\x12\x01\0\0\0\0\0\0")],
  ["gguf", (start) => start.startsWith("GGUF")],
  ["safetensors index", (start) => INDEX_START.test(start)],
  ["idx", (start) => start.startsWith("\0\0") && start[2] !== "\0"],
];

/** @throws {@link FormatError} if the first `count` bytes show a format that ndkit does not load. */
export async function refuseKnownFormat(reader: ByteReader, count: number): Promise<void> {
  const name = nameOfFormat(await reader.peek(count));
  if (name !== undefined) throw reader.error(`expected a file of arrays that ndkit reads, found ${name}`);
}

/**
 * @param known The formats that the caller reads, for the error.
 * @throws {@link FormatError} if the first bytes are those of no format.
 */
export async function recognise(
  reader: ByteReader,
  known = signatures.map(([format]) => format).join(", "),
): Promise<FileFormat> {
  const bytes = await reader.peek(SIGNATURE_BYTES);
  const start = fromCodePoints(bytes);
  const match = signatures.find(([, matches]) => matches(start));
  if (match !== undefined) return match[0];
  await refuseKnownFormat(reader, SIGNATURE_BYTES);
  await refuseTextTable(reader);
  throw reader.error(`expected a file in a known format (${known}), found ${describeStart(bytes)}`);
}
