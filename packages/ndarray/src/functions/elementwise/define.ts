// Makes a public function of a row in @ndkit/kernels. Operands broadcast, and dtypes promote as in NumPy.
import type { ElementwiseName } from "@ndkit/kernels";
import type { NDArray } from "../../ndarray.ts";
import type { Operand } from "../../values/operands.ts";
import { applyElementwise, type ElementwiseOptions } from "./apply.ts";

export function unary(op: ElementwiseName) {
  return (x: Operand, options?: ElementwiseOptions): NDArray => applyElementwise(op, [x], options);
}

export function binary(op: ElementwiseName) {
  return (a: Operand, b: Operand, options?: ElementwiseOptions): NDArray =>
    applyElementwise(op, [a, b], options);
}
