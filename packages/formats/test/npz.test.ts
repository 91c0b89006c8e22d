import { gzipSync } from "node:zlib";
import { load, loadHeader, loadNamed, saveNamed, saveNamedToBytes } from "@ndkit/formats";
import { broadcastTo } from "@ndkit/ndarray";
import { expect, test, vi } from "vitest";
import { concat, entriesOf, f32, hex, i64, inChunks, npyFile, rejects, zipFile } from "./support.ts";

const a = npyFile("<i8", [2], i64(1, 2));
const b = npyFile("<f4", [1], f32(3.5));
const members = [
  ["a.npy", a],
  ["b.npy", b],
];
const expected = [
  ["a", "int64", [1n, 2n]],
  ["b", "float32", [3.5]],
];

test.each([
  { deflate: false, zip64: false },
  { deflate: true, zip64: false },
  { deflate: false, zip64: true },
  { deflate: true, zip64: true },
  { deflate: false, zip64: true, zip64End: true },
  { deflate: true, zip64: true, zip64End: true },
])("reads an archive with %o, from a source that can seek or not", async (options) => {
  const file = zipFile(members, options);
  for (const source of [file, inChunks(file, 13), gzipSync(file)]) {
    expect(entriesOf(await loadNamed(source))).toEqual(expected);
  }
});

test("reads and writes an archive of nothing", async () => {
  expect((await loadNamed(zipFile([]))).size).toBe(0);
  expect([...(await saveNamedToBytes({}))]).toEqual([...zipFile([])]);
});

test("a list is named as NumPy names it", async () => {
  expect([...(await loadNamed(await saveNamedToBytes([[1], [2]]))).keys()]).toEqual(["arr_0", "arr_1"]);
});

test("the members that are not asked for are not read", async () => {
  const file = zipFile([["objects.npy", npyFile("|O", [])], ["broken.npy", hex("00")], ...members]);
  expect(entriesOf(await loadNamed(file, { names: ["b", "a"] }))).toEqual(expected.toReversed());
  await rejects(loadNamed(file), "FormatError", /member "objects.npy", byte 10: .*pickled/);
  await rejects(loadNamed(file, { names: ["c"] }), "ArgumentError", /"c" among its 4: .*"broken", "a", "b"/);
  await rejects(loadNamed(file, { names: ["b", "a"], dtype: "float32" }), "DTypeError", '"a" is int64');
});

test("the header lists every member, pickled ones too", async () => {
  const { format, arrays } = await loadHeader(
    zipFile(
      [
        ["o.npy", npyFile("|O", [3])],
        ["b.npy", b],
      ],
      { deflate: true },
    ),
  );
  expect([format, ...arrays]).toEqual([
    "npz",
    ["o", { dtype: undefined, shape: [3], storedAs: "|O" }],
    ["b", { dtype: "float32", shape: [1], storedAs: "<f4" }],
  ]);
});

test("a structured member's columns follow its name", async () => {
  const file = zipFile([
    ["t.v1.npy", npyFile("[('x', '|u1'), ('y', '|u1')]", [1], hex("0102"))],
    ["t.npy", b],
  ]);
  expect([...(await loadNamed(file)).keys()]).toEqual(["t.v1.x", "t.v1.y", "t"]);
  expect(entriesOf(await loadNamed(file, { names: ["t.v1.y"] }))).toEqual([["t.v1.y", "uint8", [2]]]);
});

test("reads an archive that a person or another library made", async () => {
  const extras = [
    ["data/", hex("")],
    ["__MACOSX/data/._a.npy", hex("0005")],
    ["bare", b],
    ["note.txt", hex("6869")],
  ];
  expect(entriesOf(await loadNamed(zipFile([["data/a.npy", a], ...extras])))).toEqual([
    ["data/a", "int64", [1n, 2n]],
    ["bare", "float32", [3.5]],
    ["note.txt", "uint8", [104, 105]],
  ]);
  expect(entriesOf(await loadNamed(zipFile([["b", b]])))).toEqual([expected[1]]);
});

const flipped = (file, at) => Buffer.from(file).fill(file[at] ^ 1, at, at + 1);
const stored = zipFile(members);
const large = zipFile(members, { zip64End: true });
const zeros = npyFile("|u1", [4000], Buffer.alloc(4000));

test.each([
  ["a changed item", flipped(stored, 35 + a.length - 1), /byte 0: the ZIP member "a.npy" .*CRC32/],
  [
    "a count that leaves a member out",
    Buffer.from(stored).fill(1, stored.length - 12, stored.length - 11),
    /ZIP directory/,
  ],
  [
    "end records that disagree",
    Buffer.from(large).fill(1, large.length - 12, large.length - 11),
    /ZIP directory/,
  ],
  [
    "a changed checksum of deflated data",
    zipFile([["a.npy", a, { checksum: 1 }]], { deflate: true }),
    /CRC32/,
  ],
  [
    "fewer bytes than declared",
    zipFile([["a.npy", a, { size: 999 }]], { deflate: true }),
    /uncompressed size/,
  ],
  ["a name that differs in the directory", flipped(stored, 30), /"a.npy" .*filename/],
  ["a cut-off end", stored.subarray(0, -30), /the ZIP directory .*truncated/],
  ["a member that is no .npy", zipFile([["a.npy", hex("0000000000")]]), /"a.npy", byte 0: expected a .npy/],
  [
    "a short member",
    zipFile([["a.npy", a.subarray(0, -1)]], { deflate: true }),
    /"a.npy", byte 68: truncated/,
  ],
  ["a long member", zipFile([["a.npy", concat(a, "x")]]), /"a.npy", byte 84: .*trailing/],
  [
    "more bytes than declared",
    zipFile([["a.npy", zeros, { size: 99 }]], { deflate: true }),
    /uncompressed size/,
  ],
  ["bzip2", zipFile([["a.npy", a, { method: 12 }]]), /Compression method not supported/],
  ["Deflate64", zipFile([["a.npy", a, { method: 9 }]]), /stored or deflated, found method 9/],
  [
    "two members of one name",
    zipFile([
      ["a.npy", a],
      ["a.npy", b],
    ]),
    /duplicate filename/,
  ],
  [
    "members that overlap",
    zipFile([
      ["a.npy", zeros],
      ["b.npy", zeros, { offset: 0 }],
    ]),
    /members claim/,
  ],
  ["a PyTorch checkpoint", zipFile([["model/data.pkl", hex("8002")]]), /PyTorch checkpoint/],
  ["an archive of other things", zipFile([["t.csv", Buffer.from("1,2\n")]]), /"t.csv".*found text/],
])("refuses %s", async (_, file, message) => {
  await rejects(loadNamed(file), "FormatError", message);
});

test("does not allocate what a lying member asks for", async () => {
  const lying = npyFile("|u1", [2 ** 25, 2 ** 25]);
  for (const deflate of [false, true]) {
    await rejects(
      loadNamed(zipFile([["a.npy", lying]], { deflate })),
      "FormatError",
      `expected ${2 ** 50} bytes`,
    );
  }
});

test("a ZIP64 end record is found behind appended bytes", async () => {
  expect(entriesOf(await loadNamed(concat(large, Buffer.alloc(2 ** 16))))).toEqual(expected);
});

test.each([load, loadNamed, loadHeader])(
  "%o names what torch.save wrote, and says what to do",
  async (read) => {
    const checkpoint = zipFile(
      [
        ["model/data.pkl", hex("8002")],
        ["model/data/0", f32(1)],
      ],
      { zip64End: true },
    );
    await rejects(read(checkpoint), "FormatError", /found a PyTorch checkpoint.*safetensors/);
  },
);

test("load points to loadNamed", async () => {
  await rejects(load(stored), "FormatError", "found a npz file of named ones; loadNamed");
});

test("refuses names that ZIP or Python cannot keep", async () => {
  await rejects(saveNamedToBytes({ "a\0b": [1] }), "ArgumentError", "zero character");
  await rejects(saveNamedToBytes({ ["é".repeat(40000)]: [1] }), "LimitError", "65531 bytes");
});

test("a member's sizes come before it, for readers that ignore the directory", async () => {
  const file = Buffer.from(await saveNamedToBytes({ a: [1] }));
  const [flags, storedSize, size] = [file.readUInt16LE(6), file.readUInt32LE(18), file.readUInt32LE(22)];
  expect([flags & 8, storedSize, size]).toEqual([0, 136, 136]);
});

// The larger is streamed into its archive, and the smaller is held until it is complete.
test.each([2 ** 22, 2 ** 27])("stalled saves of %i bytes hold up no other archive", async (size) => {
  const array = broadcastTo(new Uint8Array(2 ** 12), [size / 2 ** 12, 2 ** 12]);
  const { promise: released, resolve: release } = Promise.withResolvers();
  const saves = [];
  for (let i = 0; i <= navigator.hardwareConcurrency; i++) {
    await new Promise((stalled) => {
      const write = () => {
        stalled();
        return released;
      };
      saves.push(saveNamed(new WritableStream({ write }), [array], { copy: false }));
    });
  }
  expect(entriesOf(await loadNamed(await saveNamedToBytes({ x: [1] })))).toEqual([["x", "float64", [1]]]);
  release();
  await Promise.all(saves);
});

test.each([false, true])(
  "a member that is streamed loads again, with compress: %s",
  async (compress) => {
    const large = new Uint8Array(2 ** 27).fill(7, -2);
    const arrays = await loadNamed(await saveNamedToBytes({ large, é: [1] }, { compress }));
    expect([Buffer.compare(arrays.get("large").data, large), arrays.get("é").toArray()]).toEqual([0, [1]]);
  },
  60_000,
);

test("more members than 16 bits can count are all listed", async () => {
  const one = broadcastTo(0, [1]);
  const { arrays } = await loadHeader(await saveNamedToBytes(Array(2 ** 16).fill(one), { copy: false }));
  expect([arrays.size, arrays.get("arr_65535").shape]).toEqual([2 ** 16, [1]]);
}, 120_000);

test("starts no worker, which a content security policy may forbid", async ({ onTestFinished }) => {
  const Worker = vi.fn();
  vi.stubGlobal("Worker", Worker);
  onTestFinished(() => vi.unstubAllGlobals());
  expect(entriesOf(await loadNamed(await saveNamedToBytes({ x: [1] }, { compress: true })))).toEqual([
    ["x", "float64", [1]],
  ]);
  expect(Worker).not.toHaveBeenCalled();
});
