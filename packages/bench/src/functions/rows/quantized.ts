// NumPy has no such matrices, so there one is a pair of arrays: each block's scale, and its codes.
import * as nd from "ndkit";
import { Q8_PAIR, weightsOfPair } from "../inputs.ts";
import { type Digest, row } from "../row.ts";

const asWeights: Digest = {
  ndkit: (matrix: nd.QuantizedMatrix) => matrix.dequantize(),
  python: weightsOfPair("result"),
};

export const quantizedRows = [
  row("quantize", ({ blocks32 }) => nd.quantize(blocks32, { format: "q8_0" }), Q8_PAIR, asWeights),
  row("QuantizedMatrix.dequantize", ({ q8 }) => q8.dequantize(), weightsOfPair("q8")),
  row(
    "QuantizedMatrix.index",
    ({ q8, rowIndices }) => q8.index(rowIndices),
    "(q8[0][rowIndices], q8[1][rowIndices])",
    asWeights,
  ),
  row("linear, q8_0", ({ q8Weights, signs32 }) => nd.linear(signs32, q8Weights), "q8Weights @ signs32"),
  row(
    "embedding, q8_0",
    ({ q8, rowIndices }) => nd.embedding(rowIndices, q8),
    "(q8[0][rowIndices].astype(np.float32) * q8[1][rowIndices]).reshape(rows, -1)",
  ),
];
