// `1:0.5 2:2` is a label with a weight and one feature, or two features with no label.
import { fieldError, type LibsvmLine, type LibsvmRecord } from "./records.ts";

/** Looks for a sign that the first field of each line is a label. */
export class LabelEvidence {
  #isProven: boolean;
  #first: { line: LibsvmLine; label: number; lastIndex: number } | undefined;
  /** `writeLibsvm` puts the greatest index in the first row, and spells each number in one way. */
  #isAsWritten = true;
  #rows = 0;
  /** In a dense file with no labels, every line begins with the same, least index. */
  #mayBeDense = true;

  /** @param isKnown Whether the caller has said what lines begin with. */
  constructor(isKnown: boolean) {
    this.#isProven = isKnown;
  }

  add(line: LibsvmLine, { labels: [label], weight, qid, indices }: LibsvmRecord): void {
    if (this.#isProven) return;
    if (weight === undefined || qid !== undefined || !/^\d+:/.test(line.text) || indices.includes(label)) {
      this.#isProven = true;
      return;
    }
    this.#first ??= { line, label, lastIndex: indices.at(-1) ?? -1 };
    const { lastIndex } = this.#first;
    const isInOrder = indices.every((index, i) => index <= lastIndex && (i === 0 || index > indices[i - 1]));
    this.#isAsWritten &&= isInOrder && !/\.(?:\d*0)?(?: |$)|:\.|\s\s|\t|\s$/.test(line.text);
    this.#mayBeDense &&= label === this.#first.label && label < indices[0];
    this.#rows++;
  }

  /** @throws `FormatError` if the lines so far may as well have no labels. */
  check(): void {
    if (this.#isProven || this.#first === undefined) return;
    if (this.#isAsWritten && !(this.#mayBeDense && this.#rows > 1)) return;
    const problem = "each line may begin with label:weight, or with a feature";
    throw fieldError(this.#first.line, 0, `${problem}; pass hasLabels: true or hasLabels: false`);
  }
}
