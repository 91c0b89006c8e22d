// The header of a .npy file is a Python literal. This reads the part of Python that headers use, and runs none of it.
import { describe } from "@ndkit/primitives";

/** Tuples and lists both become arrays. In a header, their places and their items tell them apart. */
export type Literal = string | number | boolean | null | Literal[] | Map<Literal, Literal>;

const MAX_DEPTH = 64;

/** Python 2 put `u` before its text, and `L` after its long integers. */
const TOKEN =
  /\s*(?:[ub]?'((?:[^'\\]|\\[\s\S])*)'|[ub]?"((?:[^"\\]|\\[\s\S])*)"|([-+]?\d+)L?|(True|False|None|[()[\]{}:,]))/y;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[\\'"nrt])/g;

const constants: Record<string, Literal> = { True: true, False: false, None: null };
const closers: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const escapedLetters: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, code: string) =>
    code.length > 1
      ? String.fromCodePoint(Number.parseInt(code.slice(1), 16))
      : (escapedLetters[code] ?? code),
  );
}

/** @param fail Makes the error for a problem at an index of `text`. */
export function parseLiteral(text: string, fail: (problem: string, index: number) => Error): Literal {
  let index = 0;

  function unexpected(expected: string): Error {
    const rest = text.slice(index).trim();
    return fail(`expected ${expected} in the header, found ${rest ? describe(rest) : "its end"}`, index);
  }

  function nextToken(): RegExpExecArray | null {
    TOKEN.lastIndex = index;
    return TOKEN.exec(text);
  }

  function skipIfNext(symbol: string): boolean {
    const token = nextToken();
    if (token?.[4] !== symbol) return false;
    index += token[0].length;
    return true;
  }

  function container(opener: string, depth: number): Literal {
    if (depth > MAX_DEPTH) throw unexpected(`at most ${MAX_DEPTH} levels of nesting`);
    const closer = closers[opener];
    const items: Literal[] = [];
    const entries = new Map<Literal, Literal>();
    while (!skipIfNext(closer)) {
      const item = value(depth);
      if (opener !== "{") items.push(item);
      else if (skipIfNext(":")) entries.set(item, value(depth));
      else throw unexpected('":"');
      if (!skipIfNext(",") && nextToken()?.[4] !== closer) throw unexpected(`"," or "${closer}"`);
    }
    return opener === "{" ? entries : items;
  }

  function value(depth: number): Literal {
    const token = nextToken();
    if (token === null || ")]}:,".includes(token[4] ?? "?")) throw unexpected("a value");
    index += token[0].length;
    const [, singleQuoted, doubleQuoted, digits, symbol] = token;
    if (digits !== undefined) return Number(digits) + 0;
    if (symbol === undefined) return unescaped(singleQuoted ?? doubleQuoted);
    return symbol in closers ? container(symbol, depth + 1) : constants[symbol];
  }

  const result = value(0);
  if (text.slice(index).trim() !== "") throw unexpected("only spaces after the dictionary");
  return result;
}
