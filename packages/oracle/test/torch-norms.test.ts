import * as nd from "ndkit";
import { between, keywords, reals, testAgainstTorch } from "./torch-cases.ts";

// The lengths lie around those of vectors, of runs down columns, and of rows that are reduced whole.
const rows = [[5], [3, 2, 33], [35, 257], [2, 4097]].flatMap((shape) => {
  const width = shape.at(-1);
  return [
    {
      name: `layerNorm of [${shape}]`,
      inputs: [reals(...shape), reals(width), reals(width)],
      ndkit: (x, weight, bias) => nd.layerNorm(x, { weight, bias }),
      torch: `lambda x, w, b: F.layer_norm(x, (${width},), w, b)`,
    },
    {
      name: `rmsNorm of [${shape}]`,
      inputs: [reals(...shape), reals(width)],
      ndkit: (x, weight) => nd.rmsNorm(x, { weight, eps: 0.01 }),
      torch: `lambda x, w: F.rms_norm(x, (${width},), w, 0.01)`,
    },
  ];
});

const images = [
  [5, 6],
  [67, 34],
  [1, 6, 9],
  [33, 4, 5, 7],
  [2, 2, 65, 65],
  [3, 2, 2, 3, 2],
];

const batches = images.flatMap((shape) =>
  [true, false].map((training) => {
    const channels = shape[1];
    const [means, variances] = [reals(channels).toArray(), between(0.5, 2, channels).toArray()];
    const options = { training, momentum: 0.3, eps: 0.01 };
    return {
      name: `batchNorm of [${shape}], with its running statistics${keywords({ training })}`,
      inputs: [reals(...shape), reals(channels), reals(channels)],
      ndkit(x, weight, bias) {
        const [runningMean, runningVar] = [means, variances].map((items) =>
          nd.array(items, { dtype: x.dtype }),
        );
        const y = nd.batchNorm(x, { weight, bias, runningMean, runningVar, ...options });
        return nd.concat([y.flatten(), runningMean, runningVar]);
      },
      torch: `lambda x, w, b, running=torch.tensor([[${means}], [${variances}]]).double().unbind():
        torch.cat([F.batch_norm(x, *running, w, b${keywords(options)}).flatten(), *running])`.replace(
        "\n",
        "",
      ),
    };
  }),
);

const groups = images.slice(1).map((shape) => ({
  name: `groupNorm of [${shape}]`,
  inputs: [reals(...shape), reals(shape[1]), reals(shape[1])],
  ndkit: (x, weight, bias) => nd.groupNorm(x, 2, { weight, bias }),
  torch: "lambda x, w, b: F.group_norm(x, 2, w, b)",
}));

const plain = [
  ["batchNorm", (x) => nd.batchNorm(x, { training: true }), "F.batch_norm(x, None, None, training=True)"],
  ["groupNorm", (x) => nd.groupNorm(x, 1), "F.group_norm(x, 1)"],
  ["rmsNorm", (x) => nd.rmsNorm(x, { axis: [1, 2] }), "F.rms_norm(x, (4, 5))"],
].map(([name, ndkit, torch]) => ({
  name: `${name} with no weight`,
  inputs: [reals(3, 4, 5)],
  ndkit,
  torch: `lambda x: ${torch}`,
}));

testAgainstTorch([...rows, ...batches, ...groups, ...plain]);
