import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { load, loadHeader, loadNamed, save, saveNamed, saveNamedToBytes, saveToBytes } from "@ndkit/formats";
import { arange, array, broadcastTo } from "@ndkit/ndarray";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { writeChunks } from "../src/bytes/targets.ts";
import { entriesOf, folder, rejects } from "./support.ts";

let here: string;
beforeEach(() => {
  here = fs.mkdtempSync(join(folder, "save-"));
});
const at = (name) => join(here, name);
const itemsAt = async (path) => (await load(path)).toArray();
const namedFormats = ["npz", "safetensors", "params"];

describe("the format", () => {
  test.each([
    ["a.npy", "npy"],
    ["A.NPY.GZ", "npy"],
    ["a.idx", "idx"],
    ["t10k-images-idx3-ubyte.gz", "idx"],
    ["a.npz", "npz"],
    ["a.npz.gz", "npz"],
    ["a.safetensors", "safetensors"],
    ["model-0007.params", "params"],
    ["a.nd.gz", "params"],
  ])("of %s is %s", async (name, format) => {
    await (namedFormats.includes(format) ? saveNamed(at(name), [[1.5]]) : save(at(name), [1.5]));
    const stored = fs.readFileSync(at(name));
    const plain = /gz$/i.test(name) ? gunzipSync(stored) : stored;
    expect([(await loadHeader(plain)).format, plain[0] === 0x1f]).toEqual([format, false]);
    expect([...(await loadNamed(at(name))).values()][0].toArray()).toEqual([1.5]);
  });

  test("and gzip can be given, whatever the name", async () => {
    await save(pathToFileURL(at("a b.bin")), [1], { format: "idx", gzip: true });
    expect([...gunzipSync(fs.readFileSync(at("a b.bin"))).subarray(0, 4)]).toEqual([0, 0, 0x0e, 1]);
    await save(at("a.npy.gz"), [1], { gzip: false });
    expect(fs.readFileSync(at("a.npy.gz"))[0]).toBe(0x93);
    expect(gunzipSync(await saveToBytes([1], { gzip: true }))).toEqual(Buffer.from(await saveToBytes([1])));
  });

  test("is never guessed, and options are never ignored", async () => {
    await rejects(save(at("a.csv"), [1]), "ArgumentError", /\.npy, \.idx, .*give the option format/);
    await rejects(save(at("a.npz"), [1]), "ArgumentError", "saveNamed writes npz");
    await rejects(saveNamed(at("a.npy"), {}), "ArgumentError", "save writes npy");
    await rejects(saveNamed(at("a.npz"), {}, { metadata: {} }), "ArgumentError", "only safetensors");
    await rejects(saveNamed(at("a.params"), {}, { compress: true }), "ArgumentError", "compress is for npz");
    await rejects(save(at("a.npy"), [1], { compress: true }), "ArgumentError", "unknown option");
    await rejects(
      save([1], at("a.npy")),
      "ArgumentError",
      "expected a path, a file URL or a writable stream",
    );
    for (const arrays of [
      array([1]),
      Promise.resolve({}),
      "w",
      new Map([[1, [1]]]),
      { w: undefined },
      { "\ud800": [1] },
    ]) {
      await rejects(saveNamed(at("a.npz"), arrays), "ArgumentError");
    }
    expect(fs.readdirSync(here)).toEqual([]);
  });
});

describe.each(namedFormats)("%s", (format) => {
  test("keeps any name as a plain name, and their order", async () => {
    const names = [
      "z",
      "__proto__",
      "constructor",
      "../x",
      "/etc/x",
      "a\\b",
      "dir/",
      "",
      " a ",
      "a.npy",
      "温度😀",
      "\ufeffa",
      'q"\n',
    ];
    await saveNamed(at("x"), new Map(names.map((name, i) => [name, [i]])), { format });
    const expected = names.map((name, i) => [name, "float64", [i]]);
    expect(entriesOf(await loadNamed(at("x")))).toEqual(expected);
    expect(entriesOf(await loadNamed(at("x"), { names: names.toReversed() }))).toEqual(expected.toReversed());
    expect([fs.readdirSync(here), fs.existsSync(join(folder, "x.npy"))]).toEqual([["x"], false]);
  });

  test.each([true, false])("writes views of many pieces, with copy: %s", async (copy) => {
    const base = arange(2 * 300_001, { dtype: "float32" }).reshape([2, -1]);
    const views = {
      rows: base.slice("::-1", "::-1"),
      columns: base.T,
      repeated: broadcastTo(base.at(0).slice(":7"), [50_000, 7]),
    };
    const arrays = await loadNamed(await saveNamedToBytes(views, { format, copy }));
    for (const [name, view] of Object.entries(views)) {
      expect(arrays.get(name).shape).toEqual(view.shape);
      expect(arrays.get(name).notEqual(view).sum().toNumber()).toBe(0);
    }
  });

  test("holds the items as they were at the call", async () => {
    const [changed, disposed] = [arange(5000), arange(5000)];
    const shared = new Float32Array([1, 2]);
    const saving = saveNamed(at("x"), { changed, disposed, shared }, { format });
    changed.fill(0);
    disposed.dispose();
    shared.fill(0);
    arange(5000).fill(7);
    await saving;
    const sums = [...(await loadNamed(at("x"))).values()].map((x) => x.sum().item());
    expect(sums).toEqual([12497500, 12497500, 3]);
  });

  test.each([false, true])(
    "leaves the old file whole if an array that was not copied goes, gzip: %s",
    async (gzip) => {
      fs.writeFileSync(at("x"), "old");
      const x = arange(5000);
      const saving = saveNamed(at("x"), { x }, { format, gzip, copy: false });
      x.dispose();
      await rejects(saving, "DisposedError");
      expect([fs.readdirSync(here), fs.readFileSync(at("x"), "utf8")]).toEqual([["x"], "old"]);
    },
  );

  test("reports a stream that fails", async () => {
    const write = () => Promise.reject(new Error("unplugged"));
    await rejects(
      saveNamed(new WritableStream({ write }), [arange(10 ** 6)], { format }),
      "FileError",
      "unplugged",
    );
  });
});

describe("a stream", () => {
  const x = arange(400_000);

  test("of the web gets chunks that it may keep, and is closed", async () => {
    const [chunks, close] = [[], vi.fn()];
    await save(new WritableStream({ write: (chunk) => void chunks.push(chunk), close }), x);
    expect(Buffer.concat(chunks).equals(await saveToBytes(x))).toBe(true);
    expect(chunks.every((chunk) => chunk.buffer.byteLength === chunk.length)).toBe(true);
    expect(close).toHaveBeenCalledOnce();
  });

  test("of Node is finished when the save is", async () => {
    await save(fs.createWriteStream(at("x")), x);
    expect(fs.readFileSync(at("x")).equals(await saveToBytes(x))).toBe(true);
    await rejects(save(fs.createWriteStream(at("missing/x")), x), "FileError", "no such file");
  });

  test("is aborted, and never ended, if the chunks fail", async () => {
    const failure = new RangeError("the caller's own");
    function* failing() {
      yield new Uint8Array(10 ** 5);
      throw failure;
    }
    const [abort, close] = [vi.fn(), vi.fn()];
    await expect(writeChunks("test", new WritableStream({ abort, close }), failing())).rejects.toBe(failure);
    const node = new Writable({ write: (_chunk, _encoding, done) => done(), final: close });
    await expect(writeChunks("test", node, failing(), { gzip: true })).rejects.toBe(failure);
    expect([abort.mock.calls.length, close.mock.calls.length, node.destroyed]).toEqual([1, 0, true]);
  });

  test("sets the pace, even through ZIP and gzip", async () => {
    const { readable, writable } = new TransformStream();
    const [, arrays] = await Promise.all([saveNamed(writable, { x }, { gzip: true }), loadNamed(readable)]);
    expect(arrays.get("x").get(-1)).toBe(399_999);
  });
});

describe("a file", () => {
  test("is the old one until the new one is whole", async () => {
    fs.writeFileSync(at("x"), "old");
    const seen = [];
    function* chunks() {
      for (let i = 0; i < 3; i++) {
        yield new Uint8Array(10 ** 5);
        seen.push(fs.readFileSync(at("x"), "utf8"));
      }
    }
    await writeChunks("test", at("x"), chunks());
    expect([seen, fs.statSync(at("x")).size, fs.readdirSync(here)]).toEqual([
      ["old", "old", "old"],
      3e5,
      ["x"],
    ]);
  });

  test("that is saved many times at once ends up as the last call, however it is spelt", async () => {
    fs.symlinkSync("x.npy", at("link.npy"));
    const paths = [at("x.npy"), at("link.npy"), pathToFileURL(at("x.npy")), `${here}/./x.npy`];
    await Promise.all(paths.map((path, i) => save(path, new Uint8Array(10 ** (7 - 2 * i)).fill(i))));
    expect([await itemsAt(at("x.npy")), fs.readdirSync(here)]).toEqual([
      Array(10).fill(3),
      ["link.npy", "x.npy"],
    ]);
  });

  test.each([
    ["succeeds", () => [Buffer.from("later")], "later"],
    ["fails", () => [null], "earlier"],
  ])("does not make a later save wait, and is right if that %s", async (_, chunks, expected) => {
    async function* slow() {
      yield Buffer.from("earlier");
      await writeChunks("test", at("x"), chunks()).catch(() => {});
    }
    await writeChunks("test", at("x"), slow());
    expect([fs.readFileSync(at("x"), "utf8"), fs.readdirSync(here)]).toEqual([expected, ["x"]]);
  });

  // Root may write anywhere, and only root may mount, so the system's answers are played back.
  test.each([
    ["a mount point", "rename", "EBUSY"],
    ["in a read-only folder", "open", "EACCES"],
    ["in a read-only file system", "open", "EROFS"],
  ])("that is %s stays whole, and the error says to use a stream", async (_, call, code) => {
    fs.writeFileSync(at("x.npy"), "old");
    using _refusal = vi.spyOn(fs.promises, call).mockRejectedValue(Object.assign(new Error(code), { code }));
    await rejects(save(at("x.npy"), [1]), "FileError", /cannot be replaced safely.*save to a stream/);
    expect([fs.readFileSync(at("x.npy"), "utf8"), fs.readdirSync(here)]).toEqual(["old", ["x.npy"]]);
  });

  test("may have the longest name that there is", async () => {
    const path = at(`${"n".repeat(251)}.npy`);
    await save(path, [1]);
    expect(await itemsAt(path)).toEqual([1]);
  });

  test("that cannot be written is named, and not the temporary one", async () => {
    const path = at("missing/x.npy");
    await rejects(
      save(path, [1]),
      "FileError",
      `save: ${JSON.stringify(path)}: cannot be written: no such file or directory`,
    );
    for (const directory of [here, `${at("new")}/`]) {
      await rejects(save(directory, [1], { format: "npy" }), "FileError", "found a directory");
    }
  });

  describe.skipIf(process.platform === "win32")("on POSIX", () => {
    const modeOf = (path) => fs.statSync(path).mode & 0o777;

    test("keeps its permissions, and a new one gets the usual ones", async () => {
      fs.writeFileSync(at("usual"), "");
      await save(at("x.npy"), [1]);
      expect(modeOf(at("x.npy"))).toBe(modeOf(at("usual")));
      for (const mode of [0o600, 0o666, 0o750]) {
        fs.chmodSync(at("x.npy"), mode);
        await save(at("x.npy"), [2]);
        expect(modeOf(at("x.npy"))).toBe(mode);
      }
    });

    test("that is private is never readable by others on the way", async () => {
      fs.writeFileSync(at("x"), "", { mode: 0o600 });
      let modes = [];
      function* chunks() {
        modes = fs.readdirSync(here).map((name) => modeOf(at(name)));
        yield Uint8Array.of(1);
      }
      await writeChunks("test", at("x"), chunks());
      expect(modes).toEqual([0o600, 0o600]);
    });

    test("keeps its owner if root saves it, and is refused to others if it is read-only", async () => {
      fs.writeFileSync(at("x.npy"), "old", { mode: 0o444 });
      if (process.getuid() !== 0) return rejects(save(at("x.npy"), [1]), "FileError", "permission denied");
      fs.chownSync(at("x.npy"), 1234, 5678);
      await save(at("x.npy"), [1]);
      expect(fs.statSync(at("x.npy"))).toMatchObject({ uid: 1234, gid: 5678 });
    });

    test("is written through links, which stay links, even to a file that is not there yet", async () => {
      fs.mkdirSync(at("deep/inner"), { recursive: true });
      fs.symlinkSync("deep/inner", at("shortcut"));
      fs.symlinkSync("shortcut/../real.npy", at("middle"));
      fs.symlinkSync("middle", at("latest.npy"));
      for (const value of [1, 2]) {
        await save(at("latest.npy"), [value]);
        expect([await itemsAt(at("deep/real.npy")), fs.readlinkSync(at("latest.npy"))]).toEqual([
          [value],
          "middle",
        ]);
      }
      fs.symlinkSync("loop.npy", at("loop.npy"));
      await rejects(save(at("loop.npy"), [1]), "FileError", "symbolic links");
    });

    test("that is a pipe is written to and read from, and stays a pipe", async () => {
      execFileSync("mkfifo", [at("pipe.npy")]);
      const [, items] = await Promise.all([save(at("pipe.npy"), [5]), itemsAt(at("pipe.npy"))]);
      expect([items, fs.statSync(at("pipe.npy")).isFIFO()]).toEqual([[5], true]);
    });
  });
});

test("an instance of a class is not saved as an empty file", () => {
  class Model {
    #weights = [1, 2];
    get weights() {
      return this.#weights;
    }
  }
  return rejects(saveNamedToBytes(new Model()), "ArgumentError", "an instance of Model");
});
