// The product with a matrix that is kept in blocks.
import type { BlockFormatName } from "@ndkit/kernels";
import { apply } from "../apply.ts";
import { composite } from "../op.ts";
import type { View } from "../view.ts";
import { dequantize } from "./dequantize.ts";
import { gemm } from "./gemm.ts";
import { swapAxes } from "./movement.ts";

export const quantizedGemmOp = composite("quantizedGemm", ([x, blocks], format: BlockFormatName) =>
  gemm(x, swapAxes(dequantize(blocks, format), 0, 1), "float32"),
);

export function quantizedGemm(x: View, blocks: View, format: BlockFormatName): View {
  return apply(quantizedGemmOp, [x, blocks], format);
}
