// NumPy reads the .npy and .npz files that we write, and we read the ones that it writes.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { difference, hasNumPy, layouts, NumPy, sample, seed } from "../src/index.ts";

const python = `
from numpy.lib.format import write_array

def fixed_width(x):
    """Text arrives in dtypes that NumPy would pickle."""
    kinds = {"T": "U", "O": "S"}
    return np.array(x.ravel().tolist(), kinds[x.dtype.kind]).reshape(x.shape) if x.dtype.kind in kinds else x

def columns(x, name="0", prefix=""):
    """What we give for an array: plain columns, in this machine's byte order, with dates as counts."""
    if x.dtype.names is not None:
        return [pair for field in x.dtype.names for pair in columns(x[field], prefix + field, prefix + field + ".")]
    dtype = {"S": object, "M": np.int64, "m": np.int64}.get(x.dtype.kind, x.dtype.newbyteorder("="))
    return [(name, x.astype(dtype))]

def read(path):
    loaded = np.load(path)
    if isinstance(loaded, np.ndarray):
        return columns(loaded)
    with loaded:
        assert loaded.zip.testzip() is None
        return [pair for name in loaded.files for pair in columns(loaded[name], name, name + ".")]

def write(path, x, order="C", byte_order="<", version=(1, 0)):
    x = fixed_width(x)
    with open(path, "wb") as file:
        write_array(file, x.astype(x.dtype.newbyteorder(byte_order), order=order), version)

def table(shape):
    point = [("xy", ">f4", (2,)), ("tag", "S3")]
    fields = [("id", "<u2"), ("温度", "<c16"), (("a title", "name"), ">U4", (2,)), ("day", "<M8[D]"), ("at", point, (3,))]
    x = np.zeros(shape, np.dtype(fields, align=True))
    for column in leaves(x):
        column[...] = np.arange(column.size).reshape(column.shape).astype(column.dtype)
    return x

def leaves(x):
    for name in x.dtype.names:
        yield from leaves(x[name]) if x[name].dtype.names else [x[name]]
`;

const shared = fileURLToPath(new URL("../../../../shared/data", import.meta.url));
const dtypes = nd.dtypes.filter((dtype) => dtype !== "bfloat16");

describe.skipIf(!process.env.CI && !hasNumPy())("files and NumPy (needs Python with NumPy 2)", () => {
  let numpy: NumPy;
  let folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "ndkit-"));
    numpy = new NumPy();
    await numpy.setup(python);
  });
  afterAll(() => {
    numpy.close();
    rmSync(folder, { recursive: true });
  });

  /** Expects NumPy to find these arrays in a file. By default, those that we find. */
  async function expectAgreement(path, arrays?) {
    const ours = [...(arrays ?? (await nd.loadNamed(path)))];
    expect(difference(ours, await numpy.call("read", path))).toBeUndefined();
  }

  function samplesOf(dtype) {
    seed(dtype);
    const edges = [[], [0], [3, 0, 2]].map((shape) => sample(dtype, shape));
    return [...edges, ...layouts.map((layout) => sample(dtype, [2, 3, 4], layout))];
  }

  test.each(dtypes)("our .npy of %s is NumPy's, byte for byte, from any view", async (dtype) => {
    const path = join(folder, "theirs.npy");
    for (const x of samplesOf(dtype)) {
      await numpy.call("write", path, x.forNumPy());
      for (const copy of [true, false]) {
        expect(readFileSync(path).equals(await nd.saveToBytes(x.forNdkit(), { copy })), x.label).toBe(true);
      }
    }
  });

  test.each([false, true])("NumPy reads our .npz of every dtype and view, compress: %s", async (compress) => {
    const path = join(folder, "ours.npz");
    const arrays = new Map(dtypes.flatMap(samplesOf).map((x) => [x.label, x.forNdkit()]));
    for (const name of ["__proto__", "../x", "温度😀", ""]) arrays.set(name, nd.array([1]));
    await nd.saveNamed(path, arrays, { compress });
    await expectAgreement(path, arrays);
  });

  test.each(dtypes)("we read NumPy's %s in each order, byte order and version", async (dtype) => {
    const path = join(folder, "theirs.npy");
    for (const [i, shape] of [[], [0, 2], [5], [2, 3, 4]].entries()) {
      const x = sample(dtype, shape);
      for (const [order, byteOrder] of ["C<", "C>", "F<", "F>"]) {
        await numpy.call("write", path, x.forNumPy(), order, byteOrder, [1 + (i % 3), 0]);
        await expectAgreement(path, [["0", await nd.load(path, { dtype })]]);
      }
    }
  });

  test.each([
    ["a wide Fortran array", "np.arange(600_003, dtype='>i4').reshape(-1, 3).T"],
    ["a tall Fortran array", "np.arange(900_003, dtype='f4').reshape(3, 1, -1).T"],
    ["many strings", "np.arange(30_000).astype('U10').reshape(100, -1).T"],
    ["a structured array", "table((3, 2))"],
    ["a structured array in Fortran order", "table((4, 3, 2)).T"],
    ["a structured scalar", "table(())"],
    ["an empty structured array", "table(0)"],
    ["a long structured array", "table(12_000)"],
  ])("we read %s", async (_, source) => {
    const path = join(folder, "theirs.npy");
    await numpy.call(`lambda path: np.save(path, ${source})`, path);
    await expectAgreement(path);
  });

  test.each(["savez", "savez_compressed"])("we read what %s writes", async (name) => {
    const path = join(folder, "theirs.npz");
    const named = "{'a': [1, 2], 'b': [3.5], '../温度': ['x'], '__proto__': np.eye(3).T, 't': table(2)}";
    await numpy.call(`lambda path: np.${name}(path, np.arange(10**5), **${named})`, path);
    await expectAgreement(path);
  });

  test("we refuse NumPy's pickles", async () => {
    const path = join(folder, "theirs.npy");
    await numpy.call("lambda path: np.save(path, {'a': 1})", path);
    await expect(nd.load(path)).rejects.toThrow("pickled");
  });

  // These files are not part of the repository.
  test.skipIf(!existsSync(shared)).each(["npy", "npz"])(
    "we read the %s files from elsewhere as NumPy does",
    async (kind) => {
      const names = readdirSync(join(shared, kind));
      expect(names.length).toBeGreaterThan(0);
      for (const name of names) await expectAgreement(join(shared, kind, name));
    },
  );
});
