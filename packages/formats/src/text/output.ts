// What the writers of the text formats share.
import { checkCanAllocate, copyView, type View } from "@ndkit/engine";
import { dtypeInfo, LimitError, type NumericDType } from "@ndkit/primitives";
import { toUtf8 } from "../bytes/strings.ts";
import { MAX_ROW_CHARACTERS } from "./lines.ts";
import { carrierOf } from "./numbers.ts";

const CHUNK_CHARACTERS = 2 ** 16;

/** A row-major copy whose items can be read as they are. The caller may change its own array during the writing. */
export function snapshot(op: string, view: View): View {
  if (view.dtype === "string") return copyView(view);
  const dtype = carrierOf(view.dtype as NumericDType);
  checkCanAllocate(op, view.size * dtypeInfo[dtype].itemSize);
  return copyView(view, dtype);
}

/** @throws {@link LimitError} for a row that could not be read again. */
export function checkRowLength(op: string, row: number, characters: number): void {
  if (characters <= MAX_ROW_CHARACTERS) return;
  throw new LimitError(`${op}: a row may have ${MAX_ROW_CHARACTERS} characters, but row ${row} has more`);
}

/** UTF-8, with a line feed after each line. */
export function* encodeLines(lines: Iterable<string>): Generator<Uint8Array, void> {
  let text = "";
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < CHUNK_CHARACTERS) continue;
    yield toUtf8(text);
    text = "";
  }
  yield toUtf8(text);
}
