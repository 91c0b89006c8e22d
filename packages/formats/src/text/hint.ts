// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what tells other files from text.
import type { ByteReader } from "../bytes/reader.ts";

const LIBSVM_LINE = /^[\d.,:e+-]*[ \t]+(?:qid|\d+):[\d.+-]+(?:[ \te]|$)/m;

/** @throws {@link FormatError} that names the right function, if a source begins as CSV or LibSVM does. */
export async function refuseTextTable(reader: ByteReader): Promise<void> {
  const bytes = await reader.peek(512);
  const isUtf16 = bytes[0] + bytes[1] === 0xff + 0xfe;
  const start = new TextDecoder().decode(isUtf16 ? bytes.filter((byte) => byte !== 0) : bytes);
  if (/[\0-\x08]|^\s*[<{[]|^version https:/.test(start)) return;
  if (LIBSVM_LINE.test(start))
    throw reader.error("expected a file of arrays, found LibSVM text; readLibsvm reads that");
  if (/[,;\t|]|^[\d .e+-]+$/m.test(start)) {
    throw reader.error("expected a file of arrays, found text that may be CSV; readCsv reads that");
  }
}
