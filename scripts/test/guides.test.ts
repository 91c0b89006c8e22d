// The parts of the pages that are not programs: their links, and the changes that CONTRIBUTING.md walks through.
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "./examples.ts";

const read = (path) => readFileSync(join(root, path), "utf8");

function anchorsIn(page) {
  const headings = [...read(page).matchAll(/^#+ (.*)/gm)];
  const slugs = headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
  // GitHub numbers a heading that repeats.
  return slugs.map((slug, i) => {
    const before = slugs.slice(0, i).filter((other) => other === slug).length;
    return before > 0 ? `${slug}-${before}` : slug;
  });
}

const anchors = new Map();

function anchorsOf(page) {
  if (!anchors.has(page)) anchors.set(page, new Set(anchorsIn(page)));
  return anchors.get(page);
}

test.each(globSync(["*.md", "docs/**/*.md"], { cwd: root }))("the links in %s lead somewhere", (page) => {
  const prose = read(page).replace(/```[\s\S]*?```/g, "");
  const broken = [...prose.matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).has(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the changes in CONTRIBUTING.md fit the source", () => {
  const changes = [...read("CONTRIBUTING.md").matchAll(/^--- (.*)\n((?:(?!---)[ +-].*\n)+)/gm)];
  expect(changes).not.toEqual([]);
  for (const [, path, lines] of changes) {
    expect(read(path), `CONTRIBUTING.md must follow ${path}`).toContain(
      lines.replace(/^\+.*\n/gm, "").replace(/^[ -]/gm, ""),
    );
  }
});
