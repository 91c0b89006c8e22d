// Says what a file is, for the error when it is not what was expected.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers are made of them.
import { fromCodePoints } from "./strings.ts";

export const PYTORCH_CHECKPOINT =
  "a PyTorch checkpoint, whose pickle can run code and is never loaded; " +
  "in Python, save its tensors with safetensors.torch.save_file or numpy.savez";

/** What people have in hand when they think they have an array, by its first bytes. The first match wins. */
const MAGIC_NUMBERS: [start: RegExp, name: string][] = [
  [/^version https:\/\/git-lfs/, "a Git LFS pointer, which stands in for the real file"],
  [/^<(?:!doctype|html|\?xml)/i, "a web page, perhaps from a failed download"],
  // A ZIP archive that starts with the pickle, or the format before PyTorch 1.6.
  [/^PK\x03\x04.{26}[^/]*\/data\.pkl|^\x80\x02\x8a\x0a\x6c\xfc\x9c\x46/s, PYTORCH_CHECKPOINT],
  [
    /^\x80[\x02-\x05]/,
    "a Python pickle, which can run code and is never loaded; in Python, save its arrays with numpy.savez",
  ],
  [/^%%?MatrixMarket/i, "a MatrixMarket file; loadSparse reads those"],
  [
    /^MATLAB \d/,
    "a MATLAB file; in Python, read it with scipy.io.loadmat or h5py and save it with numpy.savez",
  ],
  [/^\x89HDF/, "an HDF5 file; in Python, read it with h5py and save it with numpy.savez"],
  [/^CDF[\x01\x02\x05]/, "a NetCDF file; in Python, read it with xarray and save it with numpy.savez"],
  [/^PAR1\x15/, "a Parquet file; read it with an Arrow library, whose columns are typed arrays"],
  [/^ARROW1\0/, "an Arrow file; read it with an Arrow library, whose columns are typed arrays"],
  [/^GGUF/, "a GGUF file; loadGguf reads those"],
  [/^(?:lmgg|fmgg|tjgg)/, "a GGML file, which GGUF has replaced; llama.cpp has a script that converts it"],
  [/^\x0a\x23\xd7\xce/, "RecordIO, which holds records and not arrays; readRecords reads those"],
  [/^(?:BZh|\xfd7zXZ|\x28\xb5\x2f\xfd|\x1f\x8b)/, "compressed data; only one layer of gzip is undone"],
];

/** The name of a format that ndkit does not load, with what to do about it, to follow "found". */
export function nameOfFormat(bytes: Uint8Array): string | undefined {
  const start = fromCodePoints(bytes);
  return MAGIC_NUMBERS.find(([magic]) => magic.test(start))?.[1];
}

export function inHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

/** What a file with these first bytes seems to be, to follow "found". */
export function describeStart(bytes: Uint8Array): string {
  if (bytes.length === 0) return "an empty file";
  const kind = /^[\t\n\r -~]+$/.test(fromCodePoints(bytes)) ? "text" : "one";
  return nameOfFormat(bytes) ?? `${kind} that starts ${inHex(bytes.subarray(0, 8))}`;
}
