import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { load, readCsv } from "@ndkit/formats";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, inChunks, rejects, saved } from "./support.ts";

const read = (text, options?) => readCsv(Buffer.from(text), options);
const columnsOf = (table) => table.columns.map((name) => [name, table.column(name).toArray()]);
const cellsOf = async (text, options?) => Object.fromEntries(columnsOf(await read(text, options)));

describe("files as people save them", () => {
  const clean = "name,mass,age\nAda,3.5,2\nBo Bo,-4.25,1200\nCé,0.5,\n";
  const european = clean.replaceAll(",", ";").replaceAll(".", ",");
  const utf16 = Buffer.from(`\ufeff${clean.replaceAll(",", "\t").replaceAll("\n", "\r\n")}`, "utf16le");
  test.each(
    Object.entries({
      clean,
      gzip: gzipSync(clean),
      "gzip in several members": Buffer.concat(
        [clean.slice(0, 20), clean.slice(20), ""].map((part) => gzipSync(part)),
      ),
      "gzip padded with zeros": Buffer.concat([gzipSync(clean), Buffer.alloc(100_000)]),
      "byte-order mark": `\ufeff${clean}`,
      "UTF-16": utf16,
      "UTF-16, big-endian": Buffer.from(utf16).swap16(),
      CR: clean.replaceAll("\n", "\r"),
      "mixed line ends": clean.replace("\n", "\r\n").replace("2\n", "2\r").trimEnd(),
      "decimal commas": european,
      "thousands points": european.replace("1200", "1.200"),
      "thousands commas": clean.replace("1200", '"1,200"'),
      "quoted decimal commas": clean.replace(/(-?\d)\.(\d+)/g, '"$1,$2"'),
      bars: clean.replaceAll(",", "|"),
      "sep line": `sep=;\n${european}`,
      "blank lines, and empty rows at both ends": `\n,,\n${clean.replaceAll("\n", "\n\n  \n")},,\n,,\n`,
      "CR CR LF": clean.replaceAll("\n", "\r\r\n"),
      "1,100 comments": `${`# ${"a note, or two; ".repeat(20)}\n`.repeat(1100)}${clean}`,
      "spaces, as pandas writes them": 'name mass age\nAda 3.5 2\n"Bo Bo" -4.25 1200\nCé 0.5 \n',
      "aligned columns":
        'name\tmass   age\nAda      3.5     2 # odd\n"Bo Bo" -4.25  1200\nCé       0.5    NA\n',
      title: `Weights, week 7\n\n${clean}`,
      "padded title and notes": `Weights;;\nExported;2024-01-31;\n;;\n${european}`,
      comments: `# one, two\n${clean.replace("Bo Bo", "## more\nBo Bo")}# end\n`,
      "every cell quoted": clean.replace(/[^,\n]+/g, '"$&"'),
      "padded quotes": clean.replace(/[^,\n]+/g, '  "$&" '),
      padding: clean.replaceAll(",", " , "),
      "a delimiter ends each line": clean.replaceAll("\n", ",\n"),
      "NA and a true minus": clean.replace("0.5,", "0.5,NA").replace("-", "−"),
    }),
  )("%s", async (_, text) => {
    expect(columnsOf(await read(text))).toEqual([
      ["name", ["Ada", "Bo Bo", "Cé"]],
      ["mass", [3.5, -4.25, 0.5]],
      ["age", [2, 1200, Number.NaN]],
    ]);
  });

  test("what stands above the table is kept", async () => {
    expect((await read(`# note\nWeights,,\n,,\n${clean}`)).preamble).toEqual(["# note", "Weights"]);
  });

  test("another encoding is named, not guessed", async () => {
    const bytes = Buffer.from(clean, "latin1");
    await rejects(read(bytes), "FormatError", /line 4: expected utf-8.*windows-1252/);
    expect((await cellsOf(bytes, { encoding: "windows-1252" })).name[2]).toBe("Cé");
  });
});

test.each([
  ["\ufeff1,2\n3,4\n", { 0: [1, 3], 1: [2, 4] }],
  ['"a\nb",1\n"c,d",2\n', { 0: ["a\nb", "c,d"], 1: [1, 2] }],
  ['a,b\r\n"x\r\ny\nz ""q""",1\r\n', { a: ['x\r\ny\nz "q"'], b: [1] }],
  ["0,1\n2,3\n", { 0: [0, 2], 1: [1, 3] }],
  ["1,5;2,5\n3,5;4,5\n", { 0: [1.5, 3.5], 1: [2.5, 4.5] }],
  ["# x y\n1.0e+00  2.0e+00\n 3 4\n", { x: [1, 3], y: [2, 4] }],
  ["# x,y\n1,2\n", { x: [1], y: [2] }],
  [",0,1\n0,5,6\n1,7,8\n", { "0.1": [0, 1], 0: [5, 7], 1: [6, 8] }],
  ['"a"\t"b"\n"1"\t5\t6\n"2"\t7\t8\n', { 0: [1, 2], a: [5, 7], b: [6, 8] }],
  ["land,2019,2020\nPeru,5,6\n", { land: ["Peru"], 2019: [5], 2020: [6] }],
  ["Ada,1990,2010\nBo,1985,2001\n", { 0: ["Ada", "Bo"], 1: [1990, 1985], 2: [2010, 2001] }],
  ["city\nNew York\nSan Jose\n", { city: ["New York", "San Jose"] }],
  ["#,hex\n1,#FF0000\n", { "#": [1], hex: ["#FF0000"] }],
  ["hex,n\n#FF0000,1\n# 2 hit,2\nred,3\n", { hex: ["#FF0000", "# 2 hit", "red"], n: [1, 2, 3] }],
  ["x,x,x.1\n1,2,3\n", { x: [1], "x.2": [2], "x.1": [3] }],
  ["Report,,\n1,2,3\n", { 0: [1], 1: [2], 2: [3] }],
  ["name,city\nAda,Rome\nBo,Oslo\n", { name: ["Ada", "Bo"], city: ["Rome", "Oslo"] }],
  ['"word"\nthe\nword\n', { word: ["the", "word"] }],
  ["who,Why?\nAda,Fun\nBo,Why not?\n", { who: ["Ada", "Bo"], "Why?": ["Fun", "Why not?"] }],
  ["cat.jpg,pet\nelk.jpg,wild\n", { 0: ["cat.jpg", "elk.jpg"], 1: ["pet", "wild"] }],
  ["Ada,a@example.org\nBo,b@example.com\n", { 0: ["Ada", "Bo"], 1: ["a@example.org", "b@example.com"] }],
  ["0,1\nAda,3\nBo,4\n", { 0: ["Ada", "Bo"], 1: [3, 4] }],
  ["0,1,2\n5.1,3.0,0\n4.9,3.5,1\n", { 0: [5.1, 4.9], 1: [3, 3.5], 2: [0, 1] }],
  ["0,1\n3,4\n0.5,7\n", { 0: [0, 3, 0.5], 1: [1, 4, 7] }],
  ["nan,2020,2021\n1,5,6\n", { 0: [Number.NaN, 1], 1: [2020, 5], 2: [2021, 6] }],
  ["x\n2.354\n980\n2354\n", { x: [2.354, 980, 2354] }],
  ['"#REF!"\n1\n', { "#REF!": [1] }],
  ["word,n\nthe,nan\nword,nan\n", { word: ["the", "word"], n: [Number.NaN, Number.NaN] }],
  ["0,1,2\n3,4,5\n", { 0: [0, 3], 1: [1, 4], 2: [2, 5] }],
  ["id\n1234567890123456789.00\n7.00\n", { id: [1234567890123456789n, 7n] }],
  ["x\n100000000000000000000.0\n", { x: [1e20] }],
  [
    `code,n\n'-',1\n"split(x,'-')",2\n'@home',3\nit''s,4\n`,
    { code: ["'-'", "split(x,'-')", "'@home'", "it''s"], n: [1, 2, 3, 4] },
  ],
  ["a,b\n", { a: [], b: [] }],
  ["Report,,\na,x,y\n1,2,3\n", { a: [1], x: [2], y: [3] }],
  ["#####\n# note\n#####\nx\n1\n2\n", { x: [1, 2] }],
  ["a,b\n1e-999,0e-999\n1.5e-999,5e-324\n", { a: ["1e-999", "1.5e-999"], b: [0, 5e-324] }],
  ["2020-01-01 12:00:00\n2020-01-01 13:00:00\n", { 0: ["2020-01-01 12:00:00", "2020-01-01 13:00:00"] }],
  ["at\n1/2/2020 1:00 PM\n1/2/2020 2:00 PM\n", { at: ["1/2/2020 1:00 PM", "1/2/2020 2:00 PM"] }],
  ["a,1,2,3\nb,4,5,6\n", { 0: ["a", "b"], 1: [1, 4], 2: [2, 5], 3: [3, 6] }],
  ['x\n1\n""\n?\n-Inf\nnan\nInfinity\n', { x: [1, Number.NaN, Number.NaN, -Infinity, Number.NaN, Infinity] }],
  ["ok,code\nTrue,NA\nFALSE,PE\n", { ok: [true, false], code: ["NA", "PE"] }],
  ["zip\n02134\n90210\n", { zip: ["02134", "90210"] }],
  ["id\n9007199254740993\n-1\n", { id: [9007199254740993n, -1n] }],
  ["id\n18446744073709551615\n", { id: [18446744073709551615n] }],
  ["id\n9007199254740993\nNA\n", { id: ["9007199254740993", "NA"] }],
  ["id\n9007199254740993\n0.5\n", { id: ["9007199254740993", "0.5"] }],
  ["id\n123456789012345678901234567891\n", { id: ["123456789012345678901234567891"] }],
  ["x\n100000000000000000000\n0.5\n", { x: [1e20, 0.5] }],
  ["0\n1\n0\n", { 0: [0, 1, 0] }],
  [",0,1,2\n7,4,5,6\n3,1,2,9\n", { "0.1": [7, 3], 0: [4, 1], 1: [5, 2], 2: [6, 9] }],
  ["img/a.jpg 0\nimg/b.jpg 1\nimg/c.jpg 0\n", { 0: ["img/a.jpg", "img/b.jpg", "img/c.jpg"], 1: [0, 1, 0] }],
  ["5.1 3.5 setosa\n", { 0: [5.1], 1: [3.5], 2: ["setosa"] }],
  ["1 2\n3 4 # odd\n5 6\n", { 0: [1, 3, 5], 1: [2, 4, 6] }],
  ["1,2 # one, two\n3,4 #odd\n", { 0: [1, 3], 1: [2, 4] }],
  ["# source: lab, May\nname,city\nAda,Rome\n", { name: ["Ada"], city: ["Rome"] }],
  ["flat,n\n12 #b,7\n3 #c,8\n", { flat: ["12 #b", "3 #c"], n: [7, 8] }],
  ["1 2\n3 4 #odd\n5 6\n", { 0: [1, 3, 5], 1: [2, 4, 6] }],
  ["Title\nname x\na 1\nb 2\n", { name: ["a", "b"], x: [1, 2] }],
  ["item\nRoom 1\nRoom 2\n", { item: ["Room 1", "Room 2"] }],
  ["#1 a b\n1  3\n4  6\n", { "#1": [1, 4], a: [Number.NaN, Number.NaN], b: [3, 6] }],
  ["# a,b\n1,\n", { a: [1], b: [Number.NaN] }],
  ['id "price, net"\n7 a,b\n', { id: [7], "price, net": ["a,b"] }],
  ["# of rooms,city\n3,Rome\n", { "# of rooms": [3], city: ["Rome"] }],
  ["1.5D+03 2.0D-01\n-2.5D+00 4.0D+00\n", { 0: [1500, -2.5], 1: [0.2, 4] }],
  [
    "a,b,c\n73512e8004,12D3,0012e3\n1e999,7D1,5\n",
    { a: ["73512e8004", "1e999"], b: ["12D3", "7D1"], c: ["0012e3", "5"] },
  ],
  ["a b c\nx 1 2 3\ny 3 4 5\n", { 0: ["x", "y"], a: [1, 3], b: [2, 4], c: [3, 5] }],
  [
    "x,y\n#DIV/0!,none\nnone,none\nNull,none\nNaT,none\n#VALUE!,none\n1,none\n",
    { x: [...Array(5).fill(Number.NaN), 1], y: Array(6).fill("none") },
  ],
  ["a\tb\nx\t2.354\ny\t5.002\n", { a: ["x", "y"], b: [2.354, 5.002] }],
  ['a,b\n1,  "x, y" \n2," z "\n', { a: [1, 2], b: ["x, y", " z "] }],
  ['a,b\r"x\ny",1\r"z\r",2\n', { a: ["x\ny", "z\r"], b: [1, 2] }],
])("%j", async (text, expected) => {
  expect(await cellsOf(text)).toEqual(expected);
});

test.each([
  ["1,2\n3,5x\n", 'line 2, column 2: expected a number, found "5x"'],
  ["5x,2\n3,4\n", 'line 1, column 1: expected a number, found "5x"'],
  ["5x\n3\n4\n", "line 1, column 1"],
  ['a,b\n"x\ny",1\n"z\n",0x10\n', 'line 5, column 2 ("b")'],
  ["a,b\n1,2\n3\n", "line 3, column 2: expected 2 cells, as in the header, found 1"],
  ["a,b\n1,2,3\n", "line 2, column 3: expected 2 cells"],
  ["1\n2,3\n4,5\n", "line 2, column 2: expected 1 cells"],
  ['a,b\n1,"x\n2,y\n', "line 2, column 2: the quotation mark that opens this cell is not closed"],
  ['a,b\n1,"x"y\n2,"z"\n', "line 2, column 2: a quoted cell goes on"],
  ["a;b\n1,234;5\n", /line 2, column 1.*pass decimal/],
  ["a;b\n1.234;5\n", /line 2, column 1.*pass decimal/],
  ["price\n1,5\n2,25\n", /line 2.*pass decimal/],
  ["a,b\nkg,m\n1,2\n3,4\n", "line 2, column 1"],
  ["0,1,2\n0.5,0.2,0.1\n", /line 1: .*pass header/],
  ["0,1\n0.1,0.995\n", "pass header"],
  ["0,1,2\n7,4,9\n", "pass header"],
  ["0,1,2,3,4,5,6,7,8,9\n3,1,4,1,5,9,2,6,5,3\n", "pass header"],
  ["key,0\nAda,0.5\n", "pass header"],
  ["na\n1\n2\n", "pass header"],
  ["2020,2021,2022\n0.5,0.2,0.1\n", "pass header"],
  ["10,20,30\n0.5,0.2,0.1\n0.1,0.7,0.3\n0.4,0.2,0.9\n", "pass header"],
  ["region,1,2,3,4,5\na,19,23,31,20,27\nb,25,22,18,30,21\n", "pass header"],
  ["sample,1,2,5,10\ns0,0.6,0.2,0.1,0.3\n", "pass header"],
  [",1,2,5,10\ns0,6,2,1,3\n", "pass header"],
  [",0,2,3\n27,0.6,0.2,0.1\n", "pass header"],
  [",0.25,0.5,0.75\n0,0.6,0.2,0.1\n", "pass header"],
  ["0,1,3,4\n0.6,0.2,0.1,0.3\n", "pass header"],
  ["0,1,2,label\n0.6,0.2,0.1,cat\n", "pass header"],
  ["1,2,3,4,5,6\n0,0,255,31,0,0\n", "pass header"],
  ["a,,\nb,x,y\nc,1,2\nd,3,4\n", /line 1: .*skipLines/],
  ["a\n1\n#####\n2\n", /line 3, .*pass missing: \["#####"\]/],
  ["a b\n1 2\n#### 3\n4 5\n", /line 3, .*pass missing/],
  ["name,city\nAda,Rome\n# note, here\nBo,Oslo\n", /line 3: .*pass comment/],
  ["a\n1\n1e-999\n2\n", 'found "1e-999"'],
  ["start time\n2020-01-01 12:00:00\n2020-01-01 13:00:00\n", "pass delimiter"],
  ["p,x\ne,x\np,b\n", "pass header"],
  ['"Li, A",\nBo,2\n', "pass header"],
  ["# name,city\nAda,Rome\n", 'comment: "#"'],
  ["Ada\nBo,1\nCy,2\n", "pass skipLines"],
  ["a,b\n1.0,2.0\n,\n3.0,4.0\n", /line 3: .*pass emptyRows/],
  ["\t\n1\t2\n", /line 1: .*pass emptyRows/],
  ["a b\n1 2\n \n3 4\n", /line 3: .*pass emptyRows/],
  ["Ort\tZahl\nAa\t2.354\nBb\t5.002\nCc\t980\n", /line 2, column 2.*pass decimal/],
  ["Zahl\n980\n2.354\n", /line 3, column 1.*pass decimal/],
  ["a\tb\tc\n1,5\t0.5\t1.234\n2,5\t7\t8\n3,5\t7\t8\n", "line 2, column 2"],
  ["full name\nAda Li\nBo Ek\n", "pass delimiter"],
  ["a,b;c\nx,y;z\n", "pass delimiter"],
  ["1  3\n 5 6\n", "align columns, or hold empty cells"],
  ["a,b,c\n1,2,3\n4,5\n", /line 3, column 3.*pass pad/],
  ["name,x\nAda,1,5\nBo,2,5\n", "line 2, column 3"],
  ['1,"say \\"hi\\""\n', "pass escape"],
  ['a,b\n1, "x\n', "line 2, column 2"],
  ['a\r\ufeff"b\n', "line 2, column 1"],
  ["Sales, north\n\nname,city\nAda,Rome\n", "skipLines"],
  ["Sales, 2024\n\nname,x\nAda,1\n", "skipLines"],
  ["# only\n# comments\n", "found no rows"],
  ["x\n1\n2\n73512e8004\n", 'found "73512e8004"'],
  ["Ada,-,-\nBo,1,2\nCy,3,4\n", /line 1, column 2.*pass missing/],
  ["\n\n", "found no rows"],
  ["PK\x03\x04abcd", "Excel workbook"],
  ["<!DOCTYPE html>", "a web page"],
  ["a\0,\0b\0", "UTF-16"],
])("%j is refused", (text, message) => rejects(read(text), "FormatError", message));

test.each([
  ["a;b\n1,234;5\n", { decimal: "," }, { a: [1.234], b: [5] }],
  ["a;b\n1,234;5\n", { decimal: "." }, { a: [1234], b: [5] }],
  ["price\n1,5\n2\n", { decimal: "," }, { price: [1.5, 2] }],
  ["1::2\n", { delimiter: "::", names: ["a", "b"] }, { a: [1], b: [2] }],
  ["1,2\n3,4\n", { header: true }, { 1: [3], 2: [4] }],
  ["0,1,2\n0.5,0.2,0.1\n", { header: true }, { 0: [0.5], 1: [0.2], 2: [0.1] }],
  ["0,1,2\n0.5,0.2,0.1\n", { header: false }, { 0: [0, 0.5], 1: [1, 0.2], 2: [2, 0.1] }],
  ["a,b\nc,d\n", { header: false }, { 0: ["a", "c"], 1: ["b", "d"] }],
  [
    '"x\na,b\n%,"\n-999.0,-\n',
    { skipLines: 1, comment: "%", missing: ["-", "-999"] },
    { a: [Number.NaN], b: [Number.NaN] },
  ],
  ['a\tb\n"W" Al\t1\n', { quoting: false }, { a: ['"W" Al'], b: [1] }],
  ["a,b\n x ,1\n", { trim: false }, { a: [" x "], b: [1] }],
  ["a,b,c\n010,5x,1e2\n", { dtype: "int64", dtypes: { b: "string" } }, { a: [10n], b: ["5x"], c: [100n] }],
  ["a,b,c\n1,2,0.1\n3,5x,4\n", { columns: [-1], dtype: "float16" }, { c: [0.0999755859375, 4] }],
  ["a,b\n1,2\n,\n3,4\n,\n", { emptyRows: "keep", columns: ["a"] }, { a: [1, Number.NaN, 3, Number.NaN] }],
  ["a,b\n1,2\n,\n3,4\n", { emptyRows: "skip" }, { a: [1, 3], b: [2, 4] }],
  ["a,b,c\n1,2,3\n4,5\n", { pad: true }, { a: [1, 4], b: [2, 5], c: [3, Number.NaN] }],
  ["1\n2,3\n", { pad: true }, { 0: [1, 2], 1: [Number.NaN, 3] }],
  ['1,"say \\"hi\\", C:\\\\x"\n', { escape: "\\" }, { 0: [1], 1: ['say "hi", C:\\x'] }],
  ['"C:\\\\",1\n"\\\\\\"\n",2\n', { escape: "\\" }, { 0: ["C:\\", '\\"\n'], 1: [1, 2] }],
  ['1,\\"a\\\\, "b,\\"\\\\"\r\n', { escape: "\\", header: false }, { 0: [1], 1: ['"a\\'], 2: ['b,"\\'] }],
  ["a,,\nb,x,y\nc,1,2\n", { header: true, columns: ["a"] }, { a: ["b", "c"] }],
  ["a\n1\n#####\n2\n", { missing: ["#####"] }, { a: [1, Number.NaN, 2] }],
  ["a,b\nx,y\n# p, q\n", { comment: "#" }, { a: ["x"], b: ["y"] }],
  ["a,b\nx,y\n# p, q\n", { comment: "//" }, { a: ["x", "# p"], b: ["y", "q"] }],
  ["a,b\n'=1,2\n", { escapeFormulas: false }, { a: ["'=1"], b: [2] }],
  [
    "# name,city\nAda,Rome\nBo,Oslo\n",
    { comment: "#", header: false },
    { 0: ["Ada", "Bo"], 1: ["Rome", "Oslo"] },
  ],
])("%j with %j", async (text, options, expected) => {
  expect(await cellsOf(text, options)).toEqual(expected);
});

test.each(["1.5", "256", "-1", "0x10", "1.00000000000000000001", "1e-999", "NA"])("%s is no uint8", (cell) =>
  rejects(read(`a\n1\n${cell}\n`, { dtype: "uint8" }), "FormatError", "line 3, column 1"),
);

test.each([
  { sep: "," },
  { delimiter: '"' },
  { encoding: "x" },
  { columns: ["z"] },
  { dtypes: { z: "int8" } },
  { names: ["x"] },
])("the options %j are refused", (options) => rejects(read("a,b\n1,2\n", options), "ArgumentError"));

test("much text among numbers makes a column of text, and a matrix of it says why", async () => {
  const table = await read(`ticket,fare\n${"330911,7\n17599,8\nA/5 21171,9\n".repeat(5)}`);
  expect(table.dtypes).toEqual(["string", "float64"]);
  expect(() => table.data).toThrow(/line 4, column 1.*"A\/5 21171" is not a number/);
  expect(() => table.column("Fare")).toThrow('there is "fare"');
});

test("a table's arrays are the caller's own, and never round an id", async () => {
  const table = await read("id,x,y\n9007199254740993,1,2\n");
  table.column("x").set([0], 7);
  expect(table.select(["y", 1]).toArray()).toEqual([[2, 1]]);
  expect(() => table.data).toThrow("would round 9007199254740993");
  expect(await read("a\n1\n")).not.toEqual(await read("a\n2\n"));
});

test("what a column is may show only in its last row, in a stream too", async () => {
  const bytes = Buffer.from(`zip,id\n${"1.50,7\n".repeat(12_000)}007,9007199254740993\n`);
  for (const source of [saved(bytes), inChunks(bytes, 1000)]) {
    const table = await readCsv(source);
    expect([0, -1].flatMap((row) => [0, 1].map((i) => table.column(i).get(row)))).toEqual([
      "1.50",
      7n,
      "007",
      9007199254740993n,
    ]);
  }
});

test.skipIf(process.platform === "win32")(
  "so it may in a pipe, which has a path but cannot be read twice",
  async () => {
    const path = join(folder, "pipe");
    execFileSync("mkfifo", [path]);
    const [table] = await Promise.all([readCsv(path), writeFile(path, `zip\n${"10\n".repeat(2000)}007\n`)]);
    expect([table.column(0).get(0), table.column(0).get(-1)]).toEqual(["10", "007"]);
  },
);

test("a name that is asked of a table with no header points to the option", async () => {
  const table = await read("7\n3\n");
  expect(() => table.column("7")).toThrow("pass header: true");
});

test.each(["\n", "\n\n"])("a note far down does not turn the rows above it into titles (%j)", async (end) => {
  const rows = Array.from({ length: 600 }, (_, i) =>
    i === 500 ? "d500,broken,sensor swapped" : `d${i},7.5,`,
  );
  const text = ["day,temp,", ...rows].join(end);
  for (const header of [undefined, true]) {
    await rejects(read(text, { header }), "FormatError", 'found "broken"');
    expect((await read(text, { header, missing: ["broken"] })).rowCount).toBe(600);
  }
});

test("0 to 783 over pixels is a header", async () => {
  const row = (cell) => `${Array.from({ length: 784 }, (_, i) => cell(i))}\n`;
  const table = await read(row((i) => i) + row((i) => (7 * i) % 256).repeat(2));
  expect([table.hasNames, table.data.shape, table.data.get(0, 1)]).toEqual([true, [2, 784], 7]);
});

test("wide tables read in a small heap", () => {
  const program = `
    import { readCsv } from "@ndkit/formats";
    const rows = (count, width, cell) =>
      Buffer.from(Array.from({ length: count }, (_, row) => Array.from({ length: width }, (_, i) => cell(row, i))).join("\\n"));
    const numbers = await readCsv(rows(3, 1e6, (row, i) => (7 * i + row) % 997));
    const texts = await readCsv(rows(5, 40_000, (row, i) => "vwxyz"[row] + i));
    console.log(JSON.stringify([numbers.data.shape, numbers.data.get(2, 1), texts.data.shape]));`;
  const flags = ["--max-old-space-size=600", "--input-type=module", "--eval", program];
  const output = execFileSync(process.execPath, flags, { cwd: import.meta.dirname, encoding: "utf8" });
  expect(JSON.parse(output)).toEqual([[3, 1e6], 9, [4, 40_000]]);
});

test("a number that is too large for its dtype is not made infinite", async () => {
  await rejects(read("1e39\n", { dtype: "float32" }), "PrecisionError", "too large for float32");
  await rejects(read("-65520\n", { dtype: "float16" }), "PrecisionError", "too large for float16");
  expect(await cellsOf("65519\ninf\n", { dtype: "float16" })).toEqual({ 0: [65504, Infinity] });
});

test("short decimals are rounded as the platform rounds them", async () => {
  const cells = await fc.sample(fc.stringMatching(/^-?(0|[1-9]\d{0,8})\.\d{1,9}$/), {
    seed: 4,
    numRuns: 5000,
  });
  expect((await read(cells.join("\n"))).column(0).toArray()).toEqual(cells.map(Number));
});

test("a table has the tag by which Vue leaves it out of a Proxy", async () => {
  expect(Object.prototype.toString.call(await read("a\n1\n"))).toBe("[object Table]");
});

test("a block may end anywhere in a row", async () => {
  const tail = '"é\r\n""😀",1\r\nb,5x\r\n';
  const head = `a,n\r\n${"a,1\r\n".repeat(9)}`;
  for (let shift = 0; shift < 24; shift++) {
    const text = `${head}${"x".repeat(2 ** 16 - head.length - 4 - shift)},1\r\n${tail}`;
    expect((await read(text, { columns: ["a"] })).column(0).get(-2)).toBe('é\r\n"😀');
    await rejects(read(text), "FormatError", "line 14, column 2");
  }
});

test("a quoted cell may span many blocks, up to the limit of a row", async () => {
  const cell = "line\n".repeat(60_000);
  expect((await cellsOf(`a,b\n${"x,1\n".repeat(1000)}"${cell}",2\n`)).a[1000]).toBe(cell);
  await rejects(read(Buffer.alloc(2 ** 24 + 1, "1")), "LimitError", "line 1: a row may have");
});

test("a padded cell may hold millions of quotation marks", async () => {
  expect((await cellsOf(`a,b\n1, "${'""'.repeat(5e6)}"\n`)).b[0]).toHaveLength(5e6);
});

test.each([1, 8, 100_000])("gzip that goes on after %i zeros is not cut short in silence", (count) =>
  rejects(
    read(Buffer.concat([gzipSync("1,2\n"), Buffer.alloc(count), gzipSync("3,4\n")])),
    "FormatError",
    "the gzip data is damaged",
  ),
);

test("a broken quote does not ask for the escape that was given", () =>
  rejects(read('a,b\n1,"x"y\n', { escape: "\\" }), "FormatError", "mark; pass quoting: false"));

test("windows-1252 is not Latin-1", async () => {
  expect(await cellsOf([97, 10, 0x80, 10], { encoding: "windows-1252" })).toEqual({ a: ["€"] });
});

test("load says which function reads text", async () => {
  await rejects(load(Buffer.from("a;b\n1;2\n")), "FormatError", "readCsv");
  await rejects(load(Buffer.from("+1 1:0.5 2:1\n")), "FormatError", "readLibsvm");
});

test("a long column of text keeps every cell, whether few or many differ", async () => {
  const [few, many] = [7, 6000].map((count) => Array.from({ length: 9000 }, (_, i) => `w${i % count}`));
  const text = `few,many\n${few.map((cell, i) => `${cell},${many[i]}\n`).join("")}`;
  expect(await cellsOf(text)).toEqual({ few, many });
});

test("a quoted cell does not change how the rest of its block is read", async () => {
  const cell = fc.constantFrom(
    "a",
    "b c",
    "1.5",
    "",
    "NA",
    "True",
    "False",
    " a",
    "a\t",
    "\u00a0b",
    "b\u3000",
  );
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom("\n", "\r\n", "\r"),
    fc.boolean(),
    async (cells, end, trim) => {
      // The long name keeps the spaces few.
      const [bare, quoted] = ["k".repeat(400), `"${"k".repeat(400)}"`].map((name) =>
        [`${name},x,y`, ...cells.map((pair) => `0,${pair.join(",")}`), ""].join(end),
      );
      const options = { trim, header: true, dtype: "string", delimiter: "," };
      expect(await cellsOf(bare, options)).toEqual(await cellsOf(quoted, options));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("flags and missing cells are counted, in however many spellings", async () => {
  const flags = ["true", "False", "TRUE", "false", "True", "FALSE", "tRue"];
  const lines = (cells) => `k,x\n${[...cells, ...cells].map((cell, i) => `${i},${cell}\n`).join("")}`;
  const values = [true, false, true, false, true, false, true];
  expect((await cellsOf(lines(flags))).x).toEqual([...values, ...values]);
  const gappy = [Number.NaN, ...values.map(Number), Number.NaN];
  expect((await cellsOf(lines(["NA", ...flags, ""]))).x).toEqual([...gappy, ...gappy]);
});
