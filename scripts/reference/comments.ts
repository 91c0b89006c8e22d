// Doc comments as Markdown. They are read as text, since the compiler takes the `{@link}` after `@throws` for a type.
import ts from "typescript";

export interface Comment {
  readonly summary: string;
  readonly tags: readonly { name: string; text: string }[];
}

export function commentOf(declaration: ts.Node | undefined): Comment | undefined {
  const source = declaration && ts.getJSDocCommentsAndTags(declaration).findLast(ts.isJSDoc)?.getText();
  if (source === undefined) return undefined;
  const [summary, ...tags] = source
    .slice("/**".length, -"*/".length)
    .replace(/^ *\* ?/gm, "")
    .trim()
    .split(/^@/m);
  return {
    summary: summary.trim(),
    tags: tags.map((tag) => {
      const [, name, text] = /(\w+)\s*([\s\S]*)/.exec(tag) as string[];
      return { name, text: text.trim() };
    }),
  };
}

export function isInternal(declaration: ts.Declaration): boolean {
  return (
    (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
    ts.getNameOfDeclaration(declaration)?.kind === ts.SyntaxKind.PrivateIdentifier ||
    commentOf(declaration)?.tags.some(({ name }) => name === "internal") === true
  );
}

/** The paragraphs of a comment, without its examples. */
export function paragraphsOf({ summary, tags }: Comment): string[] {
  const notes = tags.flatMap(({ name, text }) => {
    if (name === "param") return [text.replace(/^(\w+)\s+/, "`$1`: ")];
    if (name === "returns") return [`**Returns** ${text}`];
    return name === "throws" ? [`**Throws** ${text}`] : [];
  });
  return [summary, ...notes].filter((text) => text !== "");
}

export function examplesOf({ tags }: Comment): string[] {
  return tags.filter(({ name }) => name === "example").map(({ text }) => text);
}
