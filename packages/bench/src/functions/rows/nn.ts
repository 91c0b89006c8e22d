// NumPy has none of these, so each is timed against the quickest of PyTorch, SciPy and a NumPy one-liner.
import * as nd from "ndkit";
import { row } from "../row.ts";

const F = "torch.nn.functional";

export const nnRows = [
  row("relu", ({ signed }) => nd.relu(signed), ["np.maximum(signed, 0.0)", "torch.relu(signed)"]),
  row("relu, float32", ({ m32 }) => nd.relu(m32), ["np.maximum(m32, 0.0)", "torch.relu(m32)"]),
  row("sigmoid, float32", ({ m32 }) => nd.sigmoid(m32), ["scipy.special.expit(m32)", "torch.sigmoid(m32)"]),
  row("erf", ({ signed }) => nd.erf(signed), ["scipy.special.erf(signed)", "torch.erf(signed)"]),
  row("gelu, float32", ({ m32 }) => nd.gelu(m32), `${F}.gelu(m32)`),
  row(
    "gelu, float32 tanh",
    ({ m32 }) => nd.gelu(m32, { approximate: "tanh" }),
    `${F}.gelu(m32, approximate='tanh')`,
  ),
  row("softmax, float32", ({ m32 }) => nd.softmax(m32), "torch.softmax(m32, -1)"),
  row("softmax, axis 0", ({ m }) => nd.softmax(m, { axis: 0 }), "torch.softmax(m, 0)"),
  row("logSoftmax, float32", ({ m32 }) => nd.logSoftmax(m32), "torch.log_softmax(m32, -1)"),
  row("logsumexp", ({ a }) => nd.logsumexp(a), ["np.logaddexp.reduce(a)", "torch.logsumexp(a, 0)"]),
  row("logsumexp, float32 axis 1", ({ m32 }) => nd.logsumexp(m32, { axis: 1 }), [
    "np.logaddexp.reduce(m32, 1)",
    "torch.logsumexp(m32, 1)",
  ]),
  row(
    "layerNorm, float32",
    ({ m32, row32 }) => nd.layerNorm(m32, { weight: row32, bias: row32 }),
    "torch.layer_norm(m32, (columns,), row32, row32)",
  ),
  row("normalize, float32", ({ m32 }) => nd.normalize(m32), [
    "m32 / np.linalg.norm(m32, axis=1, keepdims=True)",
    `${F}.normalize(m32)`,
  ]),
  row(
    "oneHot",
    ({ rowIndices, columns }) => nd.oneHot(rowIndices, columns),
    `${F}.one_hot(rowIndices, columns)`,
  ),
  ...(["nearest", "bilinear"] as const).map((mode) =>
    row(
      `resize, ${mode}`,
      ({ image, rows, columns }) => nd.resize(image, [columns, rows], { mode }),
      `${F}.interpolate(image, (columns, rows), mode='${mode}')`,
    ),
  ),
  row(
    "resize, antialiased uint8",
    ({ photo, rows, columns }) =>
      nd.resize(photo, [Math.ceil(rows / 5), Math.ceil(columns / 4)], { mode: "bilinear", antialias: true }),
    `${F}.interpolate(photo, (-(-rows // 5), -(-columns // 4)), mode='bilinear', antialias=True)`,
    // PyTorch rounds after each axis. Beside 2048, the tolerance of float32 is 1, by which a pixel may then differ.
    { ndkit: (result: nd.NDArray) => result.astype("float32").add(2048), python: "result.float() + 2048" },
  ),
];
