// A spreadsheet runs a cell that begins with =, +, - or @, quoted or not. An apostrophe before it keeps it text.
// In a text that gets such a guard, its own apostrophes are doubled. That is how reading tells a guard from
// an apostrophe that merely stands before a sign, as in split(x,'-'), and takes away only what writing added.

const SIGN = "[=+\\-@＝＋－＠]";
const AT_START = `[\\t\\r\\n]|[ "\\0\\u00a0\\u3000]*${SIGN}`;
// A spreadsheet that expects another delimiter cuts the line at these, inside quotes too. A number is harmless.
const CUT = "[,;\\t\\r\\n]";
const AFTER_CUT = `"*(?![+-][\\d.]+(?:${CUT}|$))${SIGN}`;

/** Matches, with no width, where a formula could begin after `lead`. */
const startsAfter = (lead: string, flags: string) =>
  new RegExp(`^(?=${lead}(?:${AT_START}))|(?<=${CUT})(?=${lead}${AFTER_CUT})`, flags);

const FORMULA = startsAfter("", "");
const PLACE_FOR_GUARD = startsAfter("'*", "g");

const withGuards = (text: string) => text.replaceAll("'", "''").replace(PLACE_FOR_GUARD, "'");

export function guardFormulas(text: string): string {
  // Text that would be taken for guarded needs guards too, in order to come back as it is.
  return FORMULA.test(text) || removeGuards(text) !== text ? withGuards(text) : text;
}

/** Changes only text that has a guard, and is in every apostrophe as {@link guardFormulas} would write it. */
export function removeGuards(text: string): string {
  if (!text.includes("'")) return text;
  // A guard is the odd one in its run.
  const hasGuard = text.replaceAll("''", "").includes("'");
  const plain = text.replace(/'('?)/g, "$1");
  return hasGuard && withGuards(plain) === text ? plain : text;
}
