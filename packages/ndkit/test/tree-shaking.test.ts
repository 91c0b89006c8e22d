// What a browser's bundle leaves out, when a program uses a few functions.
import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { expect, test } from "vitest";

/** Every array needs these. */
const CORE = ["engine", "kernels", "native", "ndarray", "primitives", "shape"];

/** The bundle's code, what it prints, and the packages that have code in it. */
async function bundle(imports, expression) {
  const { metafile, outputFiles } = await build({
    stdin: {
      contents: `import ${imports}; console.log(String(${expression}));`,
      resolveDir: import.meta.dirname,
    },
    // The workspace's would lead to the sources.
    tsconfigRaw: {},
    platform: "browser",
    format: "esm",
    bundle: true,
    write: false,
    logLevel: "error",
    metafile: true,
  });
  const packages = Object.entries(Object.values(metafile.outputs)[0].inputs)
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([path]) => /(\w+)\/dist\//.exec(path)?.[1] ?? path)
    .filter((name) => name !== "<stdin>" && name !== "ndkit");
  const code = outputFiles[0].text;
  const printed = execFileSync(process.execPath, ["--input-type=module"], { input: code, encoding: "utf8" });
  return { code, printed: printed.trim(), packages: [...new Set(packages)].sort() };
}

test.each([
  ['{ add, array, sum } from "ndkit"', "sum(add(array([1, 2]), 1)).item()", "5", []],
  ['* as nd from "ndkit"', "nd.sum(nd.add(nd.array([1, 2]), 1)).item()", "5", []],
  ['* as nd from "ndkit"', "nd.linalg.solve([[2]], [4]).item()", "2", ["linalg"]],
  ['* as nd from "ndkit"', "nd.random.defaultRng(1).random().item()", "0.5118216247002567", ["random"]],
])(
  "import %s, for %s, brings only the packages that it needs",
  async (imports, expression, printed, others) => {
    expect(await bundle(imports, expression)).toMatchObject({
      printed,
      packages: [...CORE, ...others].sort(),
    });
  },
);

test("a shape brings no array", async () => {
  const { packages } = await bundle('{ Shape } from "ndkit"', "new Shape(2, 3)");
  expect(packages).toEqual(["primitives", "shape"]);
});

test("a sum does not bring the rest of the array's functions", async () => {
  const { code } = await bundle('* as nd from "ndkit"', "nd.sum([1])");
  const functions = ["linspace", "searchsorted", "uniqueAll", "setPrintOptions"].join("|");
  const definitions = new RegExp(`function (${functions})\\(`, "g");
  expect(code.match(definitions)).toBeNull();
  expect((await bundle('* as nd from "ndkit"', "Object.keys(nd)")).code.match(definitions)).toHaveLength(4);
});

// esbuild keeps the whole of a namespace that is re-exported, as `nd.linalg` is, so these name the subpath.
test.each([
  ["ndkit", "relu", "([-1, 2]).sum()", ["attention", "embedding"]],
  ["ndkit", "median", "([1, 2, 4])", ["cdist", "svd"]],
  ["ndkit/linalg", "solve", "([[2]], [4])", ["einsum", "svd"]],
])("from %s, %s brings no other function's op", async (from, name, call, others) => {
  const opsIn = ({ code }) => others.filter((other) => code.includes(` ${other}Op =`));
  const alone = await bundle(`{ ${name} } from "${from}"`, `${name}${call}.item()`);
  expect([alone.printed, opsIn(alone)]).toEqual(["2", []]);
  expect(opsIn(await bundle('* as nd from "ndkit"', "Object.keys(nd)"))).toEqual(others);
});
