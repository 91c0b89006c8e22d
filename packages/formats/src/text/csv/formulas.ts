// A spreadsheet runs a cell that begins with =, +, - or @, quoted or not. An apostrophe before it keeps it text.
// Apostrophes that are there already get one more, so that reading can take away exactly what writing added.

const SIGN = "[=+\\-@＝＋－＠]";
const AT_START = `[\\t\\r\\n]|[ "\\0\\u00a0\\u3000]*${SIGN}`;
// A spreadsheet that expects another delimiter cuts the line at these, inside quotes too. A number is harmless.
const CUT = "[,;\\t\\r\\n]";
const AFTER_CUT = `"*(?![+-][\\d.]+(?:${CUT}|$))${SIGN}`;

const UNGUARDED = /* @__PURE__ */ new RegExp(`^(?='*(?:${AT_START}))|(?<=${CUT})(?='*${AFTER_CUT})`, "g");
const GUARD = /* @__PURE__ */ new RegExp(`^'(?='*(?:${AT_START}))|(?<=${CUT})'(?='*${AFTER_CUT})`, "g");

export function guardFormulas(text: string): string {
  return text.replace(UNGUARDED, "'");
}

export function removeGuards(text: string): string {
  return text.includes("'") ? text.replace(GUARD, "") : text;
}
