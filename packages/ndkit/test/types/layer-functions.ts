// Checked by the compiler, and never run.
import * as nd from "ndkit";

/** An unknown dtype or shape would fit any annotation, so this gives a type that fits none. */
declare function known<D extends nd.DType, S extends readonly number[]>(
  x: nd.NDArray<D, S>,
): 0 extends 1 & (D | S) ? unknown : nd.NDArray<D, S>;

declare const plain: nd.NDArray;
const x = nd.zeros([2, 4, 6], { dtype: "float32" });
const weight = nd.zeros([5, 6], { dtype: "float32" });
const labels = nd.zeros([2, 6], { dtype: "int32" });

export function layers() {
  for (const y of [
    known(nd.silu(x)),
    known(nd.softplus(x, { beta: 2 })),
    known(nd.leakyRelu(x)),
    known(nd.dropout(x, 0.1)),
    known(nd.rope(x)),
    known(nd.rmsNorm(x, { weight: plain })),
    known(nd.batchNorm(x, { training: true })),
    known(nd.groupNorm(x, 2)),
  ])
    y satisfies nd.NDArray<"float32", [2, 4, 6]>;
  known(nd.linear(x, weight, { bias: plain })) satisfies nd.NDArray<"float32", [2, 4, 5]>;
  known(nd.linear(labels, labels)) satisfies nd.NDArray<"float64", [2, 2]>;
  known(nd.embedding(labels, weight)) satisfies nd.NDArray<"float32", [2, 6, 6]>;
  const quantized = nd.quantize(plain, { format: "q4_0" });
  nd.linear(labels, quantized).dtype satisfies "float32";
  nd.embedding(labels, quantized).dtype satisfies "float32";
  // @ts-expect-error a quantised weight gives float32
  nd.linear(labels, quantized) satisfies nd.NDArray<"float64">;
  // @ts-expect-error only two formats are made
  nd.quantize(plain, { format: "q4_k" });
  nd.linear(plain, plain) satisfies nd.NDArray<"float16", [7]>;
  // @ts-expect-error the weight is [out, in]
  nd.linear(x, nd.zeros([6, 5]));
}

export function losses(reduction: "sum" | "none") {
  known(nd.crossEntropy(x, labels, { labelSmoothing: 0.1 })) satisfies nd.NDArray<"float32", []>;
  known(nd.mseLoss(x, plain, { reduction: "sum" })) satisfies nd.NDArray<"float32", []>;
  known(nd.huberLoss(x, x, { reduction: "none" })) satisfies nd.NDArray<"float32", [2, 4, 6]>;
  known(nd.binaryCrossEntropyWithLogits(labels, labels)) satisfies nd.NDArray<"float64", []>;
  // @ts-expect-error the shape depends on the reduction
  known(nd.binaryCrossEntropy(x, x, { reduction })) satisfies nd.NDArray<"float32", []>;
  // @ts-expect-error there is no such reduction
  nd.mseLoss(x, x, { reduction: "average" });
}
