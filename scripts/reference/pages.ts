// The reference as Markdown: a page for each package or family, and an index of every name.
import ts from "typescript";
import { allExports, described, type Export } from "./api.ts";
import { examplesOf, paragraphsOf } from "./comments.ts";
import { type Entry, entryOf, type Field } from "./entries.ts";

const TITLES: Record<string, string> = {
  ndarray: "NDArray and settings",
  "ndarray-creation": "Creating arrays",
  "ndarray-dtypes": "Dtypes and casting",
  "ndarray-elementwise": "Elementwise functions",
  "ndarray-reductions": "Reductions",
  "ndarray-products": "Products",
  "ndarray-arranging": "Reshaping, joining and splitting",
  "ndarray-indexing": "Indexing",
  "ndarray-sorting": "Sorting and sets",
  fuse: "Fusion and asynchronous work",
  linalg: "Linear algebra",
  fft: "Fourier transforms",
  signal: "Signals",
  sparse: "Sparse matrices",
  random: "Random arrays",
  stats: "Statistics",
  nn: "Neural network functions",
  autograd: "Gradients and trees",
  optim: "Optimisers",
  layers: "Layers",
  quantized: "Quantised weights",
  webgpu: "WebGPU",
  formats: "Files",
  io: "Batch iterators and checkpoints",
  pointer: "Pointers and calls into C",
  interop: "Native memory and DLPack",
  shape: "Shapes and tensor types",
  primitives: "Scalars and dtypes",
  testing: "Testing",
  errors: "Errors",
};

const NOTICE = "<!-- Generated from the doc comments by `pnpm run docs`. Edit those, not this file. -->";

const INTRODUCTION = `Everything that \`ndkit\` exports, under the name that follows \`nd.\` after \`import * as nd from "ndkit"\`.
The examples import from the single packages, such as \`@ndkit/ndarray\`, and \`ndkit\` has the same names.
To learn the library, begin with [Getting started](../getting-started.md).

- An {@link Operand} is an array, or anything that can be read as one: a typed array, a number or nested lists.
- An {@link Integer} is a whole number, a bigint or a 0-d array that holds one. A {@link DType} is a name such as \`"float32"\`.
- \`options\` is an object, whose fields are in the table below the signature. Each may be left out unless it is marked as required.
  A description gives the default. Where it gives none, a boolean is \`false\`, and any other option has no effect until it is given.
- Signatures are simplified. The real ones also [infer each result's dtype and shape](../types.md), with helper types that are not listed here.`;

/** Names without a doc comment, and links to nothing. */
export const problems = new Set<string>();

const fence = (code: string) => `\`\`\`ts\n${code}\n\`\`\``;

const entries = new Map([...described.values()].map((item) => [item, entryOf(item)]));
for (const { page } of entries.keys()) if (!(page in TITLES)) problems.add(`the page ${page} has no title`);

const calls = [...entries.values()]
  .flatMap(({ code }) => code.filter((line) => line.includes("(")))
  .join("\n");

/** Its fields are in its function's table, unless a signature names it for a parameter other than `options`. */
const isOptionsType = ({ symbol: { name } }: Export) =>
  name.endsWith("Options") && !calls.includes(` ${name}`);

function sectionOf(item: Export): string {
  if (item.symbol.flags & ts.SymbolFlags.Class) return "Classes";
  if (!(item.symbol.flags & ts.SymbolFlags.Value)) return isOptionsType(item) ? "Option types" : "Types";
  return entries.get(item)?.code[0].startsWith("const ") ? "Constants" : "Functions";
}

const pages = Object.entries(TITLES).map(([page, title]) => {
  const items = [...entries.keys()].filter((item) => item.page === page);
  const sections = ["Functions", "Classes", "Constants", "Types", "Option types"].map((heading) => ({
    heading,
    listed: items.filter((item) => sectionOf(item) === heading).map((item) => entries.get(item) as Entry),
  }));
  return { page, title, sections: sections.filter(({ listed }) => listed.length > 0) };
});

/** Where each name is described. An anchor is made as GitHub makes it, with a number if it repeats. */
const targets = new Map<string, string>();
for (const { page, title, sections } of pages) {
  const counts = new Map<string, number>();
  const addHeading = (text: string) => {
    const slug = text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
    const count = counts.get(slug) ?? 0;
    counts.set(slug, count + 1);
    return `${page}.md#${slug}${count > 0 ? `-${count}` : ""}`;
  };
  addHeading(title);
  for (const { heading, listed } of sections) {
    const section = addHeading(heading);
    for (const { name, fields = [], members = [] } of listed) {
      const target = heading === "Option types" ? section : addHeading(name);
      for (const key of [name, ...fields.map((field) => `${name}.${field.name}`)]) targets.set(key, target);
      if (heading !== "Option types")
        for (const member of members) targets.set(member.name, addHeading(member.name));
    }
  }
}
for (const { name, symbol } of allExports)
  targets.set(name, targets.get((described.get(symbol) as Export).name) as string);

const link = (name: string, text = name) => `[\`${text}\`](${targets.get(name)})`;

/** A link names a member of the same class or namespace, or an export, which the source may qualify by its module. */
function withLinks(text: string, owner: string): string {
  return text.replace(/\{@link\s+([\w.]+)\s*\}/g, (_, written: string) => {
    const scopes = owner.split(".").map((_, i, parts) => parts.slice(0, parts.length - i).join("."));
    const last = written.split(".").at(-1) as string;
    const found =
      [...scopes.map((scope) => `${scope}.${written}`), written, last].find((name) => targets.has(name)) ??
      [...targets.keys()].find((name) => name.endsWith(`.${written}`));
    if (found === undefined) problems.add(`${owner} links to ${written}, which is not public`);
    return link(found ?? written, found === last ? last : written);
  });
}

function table(heading: string, fields: readonly Field[], owner: string): string {
  const rows = fields.map(({ name, type, isOptional, comment }) => {
    if (comment === undefined) problems.add(`${owner}: ${name} has no doc comment`);
    const mark = heading === "Option" ? (isOptional ? "" : " (required)") : isOptional ? " (optional)" : "";
    const text = withLinks(comment ? paragraphsOf(comment).join(" ") : "", owner).replace(/\s+/g, " ");
    const cells = [`\`${name}\`${mark}`, targets.has(type) ? link(type) : `\`${type}\``, text];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  return [`| ${heading} | Type | Description |`, "| --- | --- | --- |", ...rows].join("\n");
}

/** The first name under which each table of options was shown. Scores of functions share a few of them. */
const firstWithOptions = new Map<string, string>();

function optionsText({ name, options = [] }: Entry): string[] {
  if (options.length === 0) return [];
  const text = table("Option", options, name);
  const first = firstWithOptions.get(text);
  if (first !== undefined)
    return [`Options, as for ${link(first)}: ${options.map((option) => `\`${option.name}\``).join(", ")}.`];
  firstWithOptions.set(text, name);
  return [text];
}

function entryText(entry: Entry, level = "###"): string[] {
  const { name, code, comments, fields = [], members = [] } = entry;
  if (comments.length === 0) problems.add(`${name} has no doc comment`);
  return [
    `${level} ${name}`,
    fence(code.join("\n")),
    ...comments.flatMap(paragraphsOf).map((text) => withLinks(text, name)),
    ...optionsText(entry),
    ...(fields.length > 0 ? [table("Property", fields, name)] : []),
    ...comments.flatMap(examplesOf).map(fence),
    ...(members.length > 5
      ? [
          `Methods: ${members.map((member) => link(member.name, member.name.slice(name.length).replace(/^\./, ""))).join(", ")}.`,
        ]
      : []),
    ...members.flatMap((member) => entryText(member, "####")),
  ];
}

function optionTypeText({ name, comments }: Entry): string {
  return `- \`${name}\`: ${withLinks(comments[0]?.summary ?? "", name).replace(/\s+/g, " ")}`;
}

function pageText({ page, title, sections }: (typeof pages)[number]): string {
  const origin = page === "errors" ? "" : `In \`ndkit\` and \`@ndkit/${page.split("-")[0]}\`. `;
  const blocks = sections.flatMap(({ heading, listed }) => [
    `## ${heading}`,
    ...(heading === "Option types"
      ? [listed.map(optionTypeText).join("\n")]
      : listed.flatMap((entry) => entryText(entry))),
  ]);
  const lead = `${origin}The [index](README.md) lists every name, and says how to read a signature.`;
  return [NOTICE, `# ${title}`, lead, ...blocks].join("\n\n").replaceAll(`](${page}.md#`, "](#");
}

function indexText(): string {
  const blocks = pages.flatMap(({ page, title }) => {
    // Every namespace exports the errors again.
    const items = allExports.filter(
      (item) => item.page === page && (page !== "errors" || described.get(item.symbol) === item),
    );
    const list = (isValue: boolean) =>
      items
        .filter(({ symbol }) => !!(symbol.flags & ts.SymbolFlags.Value) === isValue)
        .map(({ name }) => link(name));
    const types = list(false).length > 0 ? [`Types:\n${list(false).join(",\n")}`] : [];
    return [`## [${title}](${page}.md)`, list(true).join(",\n"), ...types];
  });
  return [NOTICE, "# API reference", withLinks(INTRODUCTION, "the index"), ...blocks].join("\n\n");
}

/** The text of each file, by its name. The class comes last, so that its methods refer to their functions' options. */
export const files = new Map([
  ["README.md", `${indexText()}\n`],
  ...[...pages.slice(1), pages[0]].map((page) => [`${page.page}.md`, `${pageText(page)}\n`] as const),
]);
