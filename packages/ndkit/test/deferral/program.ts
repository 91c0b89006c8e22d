// A program is a list of statements as JavaScript, and of blocks `{ open, body, close }`. Its variables are the fields
// of `v`, so that it still runs when any statement is dropped.
import { nd, sample } from "./runtime.ts";

const AsyncFunction = (async () => {}).constructor;

function linesOf(program) {
  return program.flatMap((item) => {
    if (typeof item === "string") return item.startsWith("await") ? `${item};` : `step(() => ${item});`;
    return [item.open, ...linesOf(item.body).map((line) => `  ${line}`), item.close];
  });
}

export function compile(program) {
  return new AsyncFunction("nd", "sample", "v", "step", "see", linesOf(program).join("\n")).bind(
    undefined,
    nd,
    sample,
  );
}

/** A module that runs the program, and prints the difference. */
export function report(program, settings) {
  return [
    `import { compare, nd, sample } from "${new URL("runtime.ts", import.meta.url)}";`,
    `console.log(await compare(${JSON.stringify(settings)}, async (v, step, see) => {`,
    ...linesOf(program).map((line) => `  ${line}`),
    "}));",
  ].join("\n");
}

/** What may take an item's place: nothing, or for a block, its body, or the block with less in it. */
function* replacements(item) {
  yield [];
  if (typeof item === "string") return;
  yield item.body;
  for (const [i, inner] of item.body.entries()) {
    for (const items of replacements(inner)) yield [{ ...item, body: item.body.toSpliced(i, 1, ...items) }];
  }
}

/** Drops statements for as long as the program still fails. The last go first, since nothing depends on them. */
export async function shrink(program, fails) {
  for (let i = program.length - 1; i >= 0; i--) {
    for (const items of replacements(program[i])) {
      const smaller = program.toSpliced(i, 1, ...items);
      if (!(await fails(smaller))) continue;
      program = smaller;
      i += items.length;
      break;
    }
  }
  return program;
}
