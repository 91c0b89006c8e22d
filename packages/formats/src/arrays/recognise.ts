// Tells the formats apart: by their first bytes when reading, and by a file's name when writing.
import type { ByteReader } from "../bytes/reader.ts";
import { fromCodePoints } from "../bytes/strings.ts";

export type FileFormat = "npy" | "idx" | "npz" | "safetensors" | "params";

export const NPY_MAGIC = "\x93NUMPY";
const SIGNATURE_BYTES = 32;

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
  ["idx", (start) => start.startsWith("\0\0") && start[2] !== "\0"],
];

/** What people have in hand when they think they have an array. */
const lookalikes: [starts: string[], account: string][] = [
  [["version https://git-lfs"], "a Git LFS pointer, which stands in for the real file"],
  [["<!DOCTYPE", "<!doctype", "<html", "<?xml"], "a web page, perhaps from a failed download"],
  [
    ["\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"],
    "a Python pickle, which can run code and is never loaded",
  ],
  [["\x89HDF"], "an HDF5 file"],
  [["GGUF"], "a GGUF file"],
  [["\x0a\x23\xd7\xce"], "RecordIO, which holds records and not arrays"],
  [["BZh", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "\x1f\x8b"], "compressed data; only one layer of gzip is undone"],
];

export function describeStart(bytes: Uint8Array): string {
  if (bytes.length === 0) return "an empty file";
  const start = fromCodePoints(bytes);
  const known = lookalikes.find(([starts]) => starts.some((one) => start.startsWith(one)));
  const hex = Array.from(bytes.subarray(0, 8), (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  return known?.[1] ?? `${/^[\t\n\r -~]+$/.test(start) ? "text" : "one"} that starts ${hex}`;
}

/** @throws {@link FormatError} if the first bytes are those of no format. */
export async function recognise(reader: ByteReader): Promise<FileFormat> {
  const bytes = await reader.peek(SIGNATURE_BYTES);
  const start = fromCodePoints(bytes);
  const match = signatures.find(([, matches]) => matches(start));
  if (match !== undefined) return match[0];
  const known = signatures.map(([format]) => format).join(", ");
  throw reader.error(`expected a file in a known format (${known}), found ${describeStart(bytes)}`);
}

const endings: [FileFormat, RegExp][] = [
  ["npy", /\.npy$/i],
  ["npz", /\.npz$/i],
  ["safetensors", /\.safetensors$/i],
  ["params", /\.(params|nd)$/i],
  // MNIST's own names end as "-idx3-ubyte" does.
  ["idx", /[.-]idx(\d+-\w+)?$/i],
];

export function formatOfPath(path: string): FileFormat | undefined {
  const inner = path.replace(/\.gz$/i, "");
  return endings.find(([, ending]) => ending.test(inner))?.[0];
}
