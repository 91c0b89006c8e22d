// Makes a public function of a row in @ndkit/kernels. Operands broadcast, and dtypes promote as in NumPy.

import type { ElementwiseName } from "@ndkit/kernels";
import type { BinaryFunction, UnaryFunction } from "../../typing.ts";
import { applyToAlike } from "./alike.ts";
import { applyElementwise } from "./apply.ts";

export function unary<Op extends ElementwiseName>(op: Op): UnaryFunction<Op> {
  return (x, options) =>
    (options === undefined && applyToAlike(op, x, x)) || applyElementwise(op, [x], options);
}

export function binary<Op extends ElementwiseName>(op: Op): BinaryFunction<Op> {
  return (a, b, options) =>
    (options === undefined && applyToAlike(op, a, b)) || applyElementwise(op, [a, b], options);
}
