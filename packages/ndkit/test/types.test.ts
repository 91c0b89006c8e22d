// The built declarations, as a user's compiler sees them. Accepted and rejected programs are in the
// test/types folders, which the workspace's own type check covers.
import { join } from "node:path";
import * as nd from "ndkit";
import ts from "typescript";
import { expect, test } from "vitest";

const path = join(import.meta.dirname, "program.ts");
const options = {
  strict: true,
  skipLibCheck: true,
  noErrorTruncation: true,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2023,
  types: [],
};

function compile(lines) {
  const text = ['import * as nd from "ndkit";', ...lines].join("\n");
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === path ? text : readFile(name));
  const program = ts.createProgram([path], options, host);
  const errors = program
    .getSemanticDiagnostics(program.getSourceFile(path))
    .map(({ file, start, messageText }) => {
      const line = lines[file.getLineAndCharacterOfPosition(start).line - 1];
      return `${line}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
    });
  return { errors, instantiations: program.getInstantiationCount() };
}

test("a mismatch names both shapes", () => {
  const { errors } = compile([
    "const a = nd.zeros([2, 3]);",
    "a.add(nd.ones([4]));",
    "nd.matmul(a, nd.ones([4, Date.now()]));",
    "a.reshape([5, -1]);",
  ]);
  expect(errors).toEqual([
    expect.stringContaining("cannot broadcast [2, 3] with [4]"),
    expect.stringContaining("cannot multiply [2, 3] by [4, ?]"),
    expect.stringContaining("cannot reshape [2, 3] to [5, -1]"),
  ]);
});

test("the dtype of a result's type is the one that it has at run time", () => {
  const numeric = nd.dtypes.filter((dtype) => dtype !== "string" && dtype !== "bytes");
  const arrays = Object.fromEntries(numeric.map((dtype) => [dtype, nd.ones([1], { dtype })]));
  const operands = { ...arrays, 1: 1, "1n": 1n, true: true, i: new nd.Complex(0, 1) };
  const singles = Object.keys(operands).map((name) => [name]);
  const pairs = singles.flatMap(([a]) => singles.map(([b]) => [a, b]));
  const calls = [
    ...["add", "divide", "floorDivide", "pow", "atan2", "bitwiseAnd", "bitwiseLeftShift", "complex"].map(
      (name) => [name, pairs],
    ),
    ...["abs", "exp", "round", "square", "conj", "imag", "signbit", "isnan", "bitwiseInvert"].map((name) => [
      name,
      singles,
    ]),
    ...["sum", "mean", "std", "max", "argmax", "countNonzero", "array"].map((name) => [name, singles]),
  ];
  const claims = calls.flatMap(([name, lists]) =>
    lists.flatMap((names) => {
      try {
        const { dtype } = Reflect.get(nd, name)(...names.map((operand) => operands[operand]));
        // An unknown dtype would satisfy the first, but not the second.
        return `{ const { dtype } = nd.${name}(${names}); dtype satisfies "${dtype}"; known(dtype); }`;
      } catch (error) {
        if (error instanceof nd.DTypeError) return [];
        throw error;
      }
    }),
  );
  expect(claims.length).toBeGreaterThan(1500);
  const { errors } = compile([
    "declare function known<T>(dtype: 0 extends 1 & T ? never : T): void;",
    "declare const i: nd.Complex;",
    ...numeric.map((dtype) => `declare const ${dtype}: nd.NDArray<"${dtype}", [1]>;`),
    ...claims,
  ]);
  expect(errors.slice(0, 10)).toEqual([]);
});

/** Twenty lines of ordinary array code, with shapes that no other `k` has. */
function layer(k) {
  const [batch, width, heads] = [8 + k, 64 * (k + 1), 4];
  return `export function layer${k}(input: nd.NDArray, steps: number) {
    const x = nd.ones([${batch}, 12, ${width}], { dtype: "float32" });
    let w = nd.zeros([${width}, ${width}], { dtype: "float32" });
    const centred = x.subtract(x.mean({ axis: -1, keepdims: true }));
    const normal = centred.divide(centred.square().mean({ axis: -1, keepdims: true }).add(1e-5).sqrt());
    const q = normal.matmul(w).reshape([${batch}, 12, ${heads}, -1]).permuteDims([0, 2, 1, 3]);
    const scores = q.matmul(q.mT).multiply(0.125);
    const masked = nd.where(nd.tril(nd.ones([12, 12], { dtype: "bool" })), scores, -Infinity);
    const weights = masked.subtract(masked.max({ axis: 3, keepdims: true })).exp();
    const mixed = weights.divide(weights.sum({ axis: [3], keepdims: true })).matmul(q);
    const flat = mixed.swapaxes(1, 2).reshape([-1, ${width}]);
    for (let step = 0; step < steps; step++) w = w.subtract(flat.T.matmul(flat).multiply(0.01));
    w = w.add(input).clip(-1, 1);
    const pixels = nd.asarray(new Uint8Array(${3 * width}), { shape: [${width}, 3] });
    const scaled = nd.divide(pixels, 255, { dtype: "float32" }).subtract([0.5, 0.4, 0.3]);
    const best = nd.topk(flat.matmul(scaled), 2).indices;
    const picked = nd.concat([flat.index(flat.greater(0)), flat.at(0)]).slice("::2");
    const hits = flat.argmax({ axis: 1 }).equal(nd.arange(${12 * batch})).sum().toNumber();
    return { w, best, picked, hits, isFinite: nd.all(nd.isfinite(mixed)) };
  }`;
}

test("a program of 500 lines compiles, with a bounded amount of work", () => {
  const lines = Array.from({ length: 25 }, (_, k) => layer(k).split("\n")).flat();
  expect(lines).toHaveLength(500);
  const { errors, instantiations } = compile(lines);
  expect(errors).toEqual([]);
  expect(instantiations).toBeLessThan(2_000_000);
});
