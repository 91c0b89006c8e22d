// The declarations that shaders may use. Each shader gets only those that it reaches, since compiling is slow.
import { doubles } from "./doubles.ts";
import { longs } from "./longs.ts";
import { singles } from "./singles.ts";

interface Declaration {
  readonly source: string;
  /** Every word in it. */
  readonly words: readonly string[];
}

const declarations = new Map<string, Declaration>();

const wordsOf = (source: string) => [...new Set(source.replace(/\/\/.*/g, "").match(/\w+/g))];

/** Adds declarations that lie between blank lines. */
function declareAll(sources: string): void {
  for (const source of sources.trim().split(/\n\n+/)) {
    const [, name] = source.match(/^(?:fn|struct|const|var<private>) (\w+)/m) as RegExpMatchArray;
    declarations.set(name, { source, words: wordsOf(source) });
  }
}

function library(): Map<string, Declaration> {
  if (declarations.size === 0) [singles, longs, doubles, "var<private> hasFailed: bool;"].forEach(declareAll);
  return declarations;
}

/** Gives `name`, having added its declaration the first time. */
export function declare(name: string, source: () => string): string {
  if (!library().has(name)) declareAll(source());
  return name;
}

/** The shader, followed by all that it uses of the library. */
export function link(shader: string): string {
  const words = new Set(wordsOf(shader));
  const sources = [shader];
  for (const word of words) {
    const declaration = library().get(word);
    if (declaration === undefined) continue;
    sources.push(declaration.source);
    for (const used of declaration.words) words.add(used);
  }
  return sources.join("\n");
}
