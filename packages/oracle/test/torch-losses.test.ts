import * as nd from "ndkit";
import { between, integers, keywords, reals, testAgainstTorch } from "./torch-cases.ts";

const functions = { ...nd };
const reductions = ["mean", "sum", "none"].map((reduction) => ({ reduction }));

function ofLabels(shape, options, weight?) {
  const axis = Math.min(shape.length - 1, 1);
  const theirs = weight ? `, torch.tensor([${weight}]).double()` : "";
  return {
    name: `crossEntropy of [${shape}]${weight ? ", weighted" : ""}${keywords(options)}`,
    inputs: [reals(...shape), integers(shape[axis], ...shape.toSpliced(axis, 1))],
    ndkit: (x, labels) => nd.crossEntropy(x, labels, { ...options, weight }),
    torch: `lambda x, labels: F.cross_entropy(x, labels${theirs}${keywords(options)})`,
  };
}

const crossEntropies = [
  ...[[5], [0, 3], [128, 10], [2050, 3], [33, 65], [3, 4097]].map((shape) => ofLabels(shape, {})),
  ...reductions.flatMap((reduction) =>
    [0, 0.2].flatMap((labelSmoothing) => {
      const options = { ...reduction, labelSmoothing };
      return [
        ofLabels([17, 3], { ...options, ignoreIndex: 1 }),
        ofLabels([4, 3, 2, 5], { ...options, ignoreIndex: 0 }, [2, 0.5, 1.25]),
        {
          name: `crossEntropy of probabilities${keywords(options)}`,
          inputs: [reals(4, 33, 2), between(0, 1, 4, 33, 2), between(0.5, 2, 33)],
          ndkit: (x, p, weight) => nd.crossEntropy(x, p, { ...options, weight }),
          torch: `lambda x, p, weight: F.cross_entropy(x, p, weight${keywords(options)})`,
        },
      ];
    }),
  ),
  {
    name: "crossEntropy with the classes last",
    inputs: [reals(3, 7, 7), integers(7, 3, 7)],
    ndkit: (x, labels) => nd.crossEntropy(x, labels, { axis: -1, reduction: "none" }),
    torch: "lambda x, labels: F.cross_entropy(x.mT, labels, reduction='none')",
  },
  {
    name: "crossEntropy with every label ignored",
    inputs: [reals(2, 3), nd.full([2], -100, { dtype: "int32" })],
    ndkit: (x, labels) => nd.crossEntropy(x, labels),
    torch: "F.cross_entropy",
  },
];

const pairwise = [
  ["mseLoss", "mse_loss", {}, reals],
  ["huberLoss", "huber_loss", {}, reals],
  ["huberLoss", "huber_loss", { delta: 0.25 }, reals],
  ["binaryCrossEntropy", "binary_cross_entropy", {}, (...shape) => between(0.01, 0.99, ...shape)],
  [
    "binaryCrossEntropyWithLogits",
    "binary_cross_entropy_with_logits",
    {},
    (...shape) => between(-40, 40, ...shape),
  ],
].flatMap(([name, theirs, own, make]) =>
  reductions.map((reduction) => {
    const options = { ...own, ...reduction };
    return {
      name: `${name}${keywords(options)}`,
      inputs: [make(65, 67), between(0, 1, 65, 67)],
      ndkit: (x, target) => functions[name](x, target, options),
      torch: `lambda x, target: F.${theirs}(x, target${keywords(options)})`,
    };
  }),
);

const binary = [
  {
    name: "binaryCrossEntropy at 0 and 1, weighted",
    inputs: [nd.array([0, 1, 0, 1, 0.5]), nd.array([false, true, true, false, true])],
    ndkit: (p, target) => nd.binaryCrossEntropy(p, target, { weight: [1, 2, 3, 4, 5], reduction: "none" }),
    torch:
      "lambda p, target: F.binary_cross_entropy(p, target.double(), torch.arange(1, 6).double(), reduction='none')",
  },
  {
    name: "binaryCrossEntropyWithLogits, weighted",
    inputs: [reals(2, 3), between(0, 1, 2, 3)],
    ndkit: (x, target) =>
      nd.binaryCrossEntropyWithLogits(x, target, { weight: [[2], [3]], posWeight: [1, 4, 0.5] }),
    torch:
      "lambda x, target: F.binary_cross_entropy_with_logits(x, target, torch.tensor([[2], [3]]).double(), pos_weight=torch.tensor([1, 4, 0.5]).double())",
  },
];

testAgainstTorch([...crossEntropies, ...pairwise, ...binary]);
