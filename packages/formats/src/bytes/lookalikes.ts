// Says what a file is, for the error when it is not what was expected.
import { fromCodePoints } from "./strings.ts";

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

export function inHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

/** What a file with these first bytes seems to be, to follow "found". */
export function describeStart(bytes: Uint8Array): string {
  if (bytes.length === 0) return "an empty file";
  const start = fromCodePoints(bytes);
  const known = lookalikes.find(([starts]) => starts.some((one) => start.startsWith(one)));
  return (
    known?.[1] ??
    `${/^[\t\n\r -~]+$/.test(start) ? "text" : "one"} that starts ${inHex(bytes.subarray(0, 8))}`
  );
}
