// The lines of a LibSVM file: `label[:weight] [qid:n] index:value …`, with comments after "#".
import { describe } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { FormatError } from "../../errors.ts";
import { LINE_END, placeOf, readBlocks } from "../lines.ts";
import { parseInteger, parseNumber, precisionError, safeMagnitude, wouldChange } from "../numbers.ts";

/** So that a zero-based row still fits along one axis. */
const MAX_INDEX = 2 ** 31 - 2;

/** A line that holds a record, without its comment. */
export interface LibsvmLine {
  /** What errors begin with. */
  readonly label: string;
  readonly line: number;
  readonly text: string;
}

/** How lines are to be read. */
export interface LineFormat {
  /** What a line begins with. */
  readonly labels: "one" | "classes" | "none";
  /** Those that the labels and the values are stored as. */
  readonly labelDType: "float32" | "float64";
  readonly dtype: "float32" | "float64";
  /** Whether these may round a whole number. */
  readonly mayRound: boolean;
}

export interface LibsvmRecord {
  /** One, unless the file is multi-label. It is 0 if the file has none. */
  readonly labels: number[];
  readonly weight: number | undefined;
  readonly qid: bigint | undefined;
  /** In the file's order, which may be any. */
  readonly indices: number[];
  readonly values: number[];
}

/** The lines that hold records, some at a time. */
export async function* readLibsvmLines(
  reader: ByteReader,
  encoding?: string,
): AsyncGenerator<LibsvmLine[], void> {
  for await (const block of readBlocks(reader, encoding)) {
    const lines: LibsvmLine[] = [];
    for (const [i, whole] of block.text.split(LINE_END).entries()) {
      const comment = whole.indexOf("#");
      const text = comment < 0 ? whole : whole.slice(0, comment);
      if (text.trim() !== "") lines.push({ label: reader.label, line: block.line + i, text });
    }
    yield lines;
  }
}

/** @param field Counts the line's fields from 0, or from its end if negative. The column counts characters. */
function placeOfField({ label, line, text }: LibsvmLine, field: number): string {
  return placeOf(label, line, ([...text.matchAll(/\S+/g)].at(field)?.index ?? 0) + 1);
}

export function fieldError(line: LibsvmLine, field: number, problem: string): FormatError {
  return new FormatError(`${placeOfField(line, field)}: ${problem}`);
}

export function parseIndex(text: string): number | undefined {
  return /^\d+$/.test(text) && Number(text) <= MAX_INDEX ? Number(text) : undefined;
}

function parseClasses(line: LibsvmLine, field: string): number[] {
  const classes = field.split(",").map(parseIndex);
  if (!classes.includes(undefined)) return classes as number[];
  throw fieldError(line, 0, `expected the numbers of classes, such as 0,3, found ${describe(field)}`);
}

function parseLabel(line: LibsvmLine, field: string): number[] {
  const numbers = field.split(":").map(parseNumber);
  // A multi-label row that has no labels begins with a space, and then a pair that is no label and weight.
  const mayLackLabels = numbers.length === 2 && /^\s/.test(line.text);
  if (numbers.length <= 2 && !numbers.includes(undefined) && !mayLackLabels) return numbers as number[];
  const isList = mayLackLabels || (/^[\d,]+$/.test(field) && line.text.includes(":"));
  const advice = isList
    ? "; if rows have lists of classes, pass multilabel: true, and if they have no labels, hasLabels: false"
    : /[,;]/.test(field)
      ? "; this may be CSV"
      : "";
  throw fieldError(line, 0, `expected a label, found ${describe(field)}${advice}`);
}

/** @throws {@link FormatError} if the line breaks the format, and `PrecisionError` if a number does not fit. */
export function parseLibsvmLine(line: LibsvmLine, format: LineFormat): LibsvmRecord {
  const fields = line.text.trim().split(/\s+/);
  function checkFits(field: number, text: string, value: number, dtype: LineFormat["dtype"]): void {
    if (Math.abs(value) <= safeMagnitude(dtype) || !wouldChange(text, value, dtype, format.mayRound)) return;
    throw precisionError(placeOfField(line, field), text, value, dtype);
  }
  let at = 0;
  let labels: number[] = format.labels === "classes" ? [] : [0];
  let weight: number | undefined;
  if (format.labels === "one") {
    [labels[0], weight] = parseLabel(line, fields[at++]);
    checkFits(0, fields[0].split(":")[0], labels[0], format.labelDType);
  } else if (format.labels === "classes" && !fields[0].includes(":")) {
    labels = parseClasses(line, fields[at++]);
  }

  let qid: bigint | undefined;
  if (fields[at]?.startsWith("qid:")) {
    qid = parseInteger(fields[at].slice("qid:".length));
    if (qid === undefined || qid !== BigInt.asIntN(64, qid)) {
      throw fieldError(line, at, `expected a qid that fits int64, found ${describe(fields[at])}`);
    }
    at++;
  }

  const [indices, values]: number[][] = [[], []];
  // Only a line that is out of order needs it.
  let seen: Set<number> | undefined;
  for (; at < fields.length; at++) {
    const field = fields[at];
    const colon = field.indexOf(":");
    const index = colon < 0 ? undefined : parseIndex(field.slice(0, colon));
    const text = field.slice(colon + 1);
    const value = parseNumber(text);
    if (index === undefined || value === undefined) {
      throw fieldError(
        line,
        at,
        `expected index:value, with an index from 0 to ${MAX_INDEX}, found ${describe(field)}`,
      );
    }
    if (indices.length > 0 && index <= indices[indices.length - 1]) seen ??= new Set(indices);
    if (seen?.has(index)) throw fieldError(line, at, `index ${index} comes twice in this row`);
    seen?.add(index);
    checkFits(at, text, value, format.dtype);
    indices.push(index);
    values.push(value);
  }
  return { labels, weight, qid, indices, values };
}

/** @throws {@link FormatError} if a multi-label record names a class that there is not. */
export function checkClasses(line: LibsvmLine, { labels }: LibsvmRecord, count: number): void {
  const outside = labels.find((label) => label >= count);
  if (outside !== undefined)
    throw fieldError(line, 0, `class ${outside} is past the last of ${count}, which count from 0`);
}
