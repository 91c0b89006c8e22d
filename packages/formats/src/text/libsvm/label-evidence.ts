// `1:0.5 2:2` is a label with a weight and one feature, or two features with no label.
import { fieldError, type LibsvmLine, type LibsvmRecord, parseIndex } from "./records.ts";

/** Looks for a sign that the first field of each line is a label. */
export class LabelEvidence {
  #isProven: boolean;
  #first: { line: LibsvmLine; lastIndex: number; isPadded: boolean } | undefined;
  /** `writeLibsvm` keeps indices in order, has the greatest in the first row, and spells each number in one way. */
  #isAsWritten = true;
  /** Whether some line would be out of order, or leave out a feature, if its first field were one. */
  #hasDescent = false;
  #hasGap = false;

  /** @param isKnown Whether the caller has said what lines begin with. */
  constructor(isKnown: boolean) {
    this.#isProven = isKnown;
  }

  add(line: LibsvmLine, { labels: [label], weight, qid, indices, values }: LibsvmRecord): void {
    if (this.#isProven) return;
    const isIndex = parseIndex(line.text.split(":", 1)[0]) !== undefined;
    if (weight === undefined || qid !== undefined || !isIndex || indices.includes(label)) {
      this.#isProven = true;
      return;
    }
    this.#first ??= { line, lastIndex: indices.at(-1) ?? -1, isPadded: Object.is(values.at(-1), 0) };
    const { lastIndex } = this.#first;
    const isInOrder = indices.every((index, i) => index <= lastIndex && (i === 0 || index > indices[i - 1]));
    // The only zeros that it writes are those that show the base and the width, in the first row.
    const mayBeZero = (index: number) => line === this.#first?.line && (index === 0 || index === lastIndex);
    const isSparse = values.every((value, i) => !Object.is(value, 0) || mayBeZero(indices[i]));
    this.#isAsWritten &&= isInOrder && isSparse && !/\.(?:\d*0)?(?: |$)|:\.|\s\s|\t|\s$/.test(line.text);
    this.#hasDescent ||= label > indices[0];
    this.#hasGap ||= indices.length < lastIndex - label;
  }

  /** @throws `FormatError` if the lines so far may as well have no labels. */
  check(): void {
    if (this.#isProven || this.#first === undefined) return;
    // A zero that ends the first row, in a file that leaves out all others, is the mark of `writeLibsvm`.
    if (this.#isAsWritten && (this.#hasDescent || (this.#first.isPadded && this.#hasGap))) return;
    const problem = "each line may begin with label:weight, or with a feature";
    throw fieldError(this.#first.line, 0, `${problem}; pass hasLabels: true or hasLabels: false`);
  }
}
