// Finds the ```ts blocks of a page, or the @example blocks of a source file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect } from "vitest";

export const root = join(import.meta.dirname, "../..");

/** A block with a word after `ts` is only type-checked here. packages/examples runs those marked `with-libraries`. */
export function examplesIn(file, languages = "ts") {
  const text = readFileSync(join(root, file), "utf8");
  const fenced = new RegExp(`^\`\`\`(?:${languages})\\n([\\s\\S]*?)^\`\`\``, "gm");
  if (file.endsWith(".md")) return [...text.matchAll(fenced)].map(([, code]) => code);
  const blocks = text.matchAll(/@example\n([\s\S]*?)(?= *\* @| *\*\/)/g);
  return [...blocks].map(([, code]) => code.replace(/^ *\* ?/gm, ""));
}

/** The example, in which each statement that is followed by `// => value` must give that value. */
export function withAssertions(code) {
  const source = ts.createSourceFile("example.ts", code, ts.ScriptTarget.Latest, true);
  const edits = [];
  const visit = (node) => {
    const shown = ts.isExpressionStatement(node) && /^\s*\/\/ => (.*)/.exec(code.slice(node.end));
    if (!shown) return ts.forEachChild(node, visit);
    const text = `showsResult(${node.expression.getText()}, ${shown[1]}\n);`;
    edits.unshift({ from: node.getStart(), to: node.end + shown[0].length, text });
  };
  visit(source);
  expect(edits.length, `each "// =>" must follow an expression in:\n${code}`).toBe(
    code.split("// =>").length - 1,
  );
  const checked = edits.reduce(
    (text, edit) => text.slice(0, edit.from) + edit.text + text.slice(edit.to),
    code,
  );
  return `import { deepStrictEqual as showsResult } from "node:assert";\n${checked}`;
}
