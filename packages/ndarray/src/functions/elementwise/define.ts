// Makes a public function of a row in @ndkit/kernels. Operands broadcast, and dtypes promote as in NumPy.

import type { ElementwiseName } from "@ndkit/kernels";
import type { BinaryFunction, UnaryFunction } from "../../typing.ts";
import { applyElementwise } from "./apply.ts";

export function unary<Op extends ElementwiseName>(op: Op): UnaryFunction<Op> {
  return (x, options) => applyElementwise(op, [x], options);
}

export function binary<Op extends ElementwiseName>(op: Op): BinaryFunction<Op> {
  return (a, b, options) => applyElementwise(op, [a, b], options);
}
