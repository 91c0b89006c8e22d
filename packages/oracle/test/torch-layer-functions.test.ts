import * as nd from "ndkit";
import { expect, test } from "vitest";
import { between, difference, integers, keywords, reals, testAgainstTorch } from "./torch-cases.ts";

const functions = { ...nd };

const activations = [
  ["silu", "silu", {}],
  ["gelu", "gelu", {}],
  ["gelu", "gelu", { approximate: "tanh" }],
  ["softplus", "softplus", {}],
  ["softplus", "softplus", { beta: 2, threshold: 3 }],
  ["softplus", "softplus", { beta: -0.5 }],
  ["leakyRelu", "leaky_relu", {}],
  ["leakyRelu", "leaky_relu", { negativeSlope: -2 }],
].map(([name, theirs, options]) => ({
  name: `${name}${keywords(options)}`,
  inputs: [nd.concat([reals(130), nd.array([0, 1.5, 20, -20, 24])])],
  ndkit: (x) => functions[name](x, options),
  torch: `lambda x: F.${theirs}(x${keywords(options)})`,
}));

const linears = [[5], [3, 5], [2, 33, 65], [2, 0, 4]].map((shape) => ({
  name: `linear of [${shape}]`,
  inputs: [reals(...shape), reals(17, shape.at(-1)), reals(17)],
  ndkit: (x, w, bias) => nd.linear(x, w, { bias }),
  torch: "F.linear",
}));

const embeddings = [
  [[], {}],
  [[0], {}],
  [[9, 31], {}],
  [[9, 31], { paddingIdx: -2 }],
].map(([shape, options]) => ({
  name: `embedding of [${shape}]${keywords(options)}`,
  inputs: [integers(7, ...shape), reals(7, 33)],
  ndkit: (indices, weight) => nd.embedding(indices, weight, options),
  torch: `lambda indices, weight: F.embedding(indices, weight${keywords(options)})`,
}));

/** PyTorch has no such function. These are the two forms in which its models write it. */
const turns =
  "torch.polar(torch.tensor(1.0).double(), at[..., None] * 500 ** (torch.arange(0, -d, -2).double() / d))";
const rotations = {
  false: "(lambda z: torch.cat([z.real, z.imag], -1))(torch.complex(*x.chunk(2, -1)) * turns)",
  true: "torch.view_as_real(torch.view_as_complex(x.unflatten(-1, (-1, 2))) * turns).flatten(-2)",
};
const ropes = [false, true].flatMap((interleaved) =>
  [
    [[3, 2], [3]],
    [
      [2, 3, 33, 34],
      [2, 1, 33],
    ],
  ].map(([shape, at]) => ({
    name: `rope of [${shape}]${keywords({ interleaved })}`,
    inputs: [reals(...shape), integers(100, ...at)],
    ndkit: (x, positions) => nd.rope(x, { positions, base: 500, interleaved }),
    torch: `lambda x, at, d=${shape.at(-1)}: (lambda turns: ${rotations[interleaved]})(${turns})`,
  })),
);

testAgainstTorch([...activations, ...linears, ...embeddings, ...ropes]);

test("the comparison notices another item, dtype or shape", () => {
  const x = between(1, 2, 4);
  expect(difference(x.astype("float32"), x, "float32")).toBeUndefined();
  expect(difference(x.multiply(1.0001).astype("float32"), x, "float32")).toContain("at 0");
  expect(difference(x.multiply(Number.NaN), x, "float64")).toContain("NaN");
  expect(difference(x, x, "float32")).toContain("is float64");
  expect(difference(x.reshape([2, 2]), x, "float64")).toContain("[2,2]");
});
