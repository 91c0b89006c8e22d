// The product with a matrix that is kept in blocks.
import { type BlockFormatName, quantizedKernel } from "@ndkit/kernels";
import { checkLimits } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { copyView } from "./map.ts";

/** A matrix whose rows lie in order. */
function inRows(view: View, dtype: "float32" | "uint8"): View {
  return view.dtype === dtype && view.strides[1] === 1 ? view : copyView(view, dtype);
}

/** Its inputs are real `[rows, depth]`, and uint8 `[columns, bytes]` whose rows have that many weights. */
export const quantizedGemmOp = primitive("quantizedGemm", ([x, blocks], format: BlockFormatName) => {
  const trace = currentTrace();
  const [[rows, depth], [columns]] = [x.shape, blocks.shape];
  const output = trace.allocate("float32", checkLimits("linear", [rows, columns]), depth === 0);
  if (output.size === 0 || depth === 0) return output;
  const views = [inRows(x, "float32"), inRows(blocks, "uint8"), output];
  const strides = [views[0].strides[0], views[1].strides[0], columns] as const;
  trace.emit(
    trace.device.quantizedGemm({ kernel: quantizedKernel(format), rows, depth, columns, strides }),
    views,
    [output],
  );
  return output;
});

/** A new float32 matrix of `x` times the transpose of the weights. A device may first round `x` to 8 bits a run. */
export function quantizedGemm(x: View, blocks: View, format: BlockFormatName): View {
  return apply(quantizedGemmOp, [x, blocks], format);
}
