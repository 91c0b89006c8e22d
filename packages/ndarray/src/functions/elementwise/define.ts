// Makes a public function of a row in @ndkit/kernels. Operands broadcast, and dtypes promote as in NumPy.

import type { ElementwiseName } from "@ndkit/kernels";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { NDArray, viewOf } from "../../ndarray.ts";
import type { BinaryFunction, UnaryFunction } from "../../typing.ts";
import { toSource } from "../../values/operands.ts";
import { ELEMENTWISE_OPTIONS, elementwise } from "./call.ts";

export function unary<Op extends ElementwiseName>(op: Op): UnaryFunction<Op> {
  const row = elementwise(op, op);
  return function (x, options) {
    checkArity(op, arguments, 2);
    checkOptions(op, options, ELEMENTWISE_OPTIONS);
    return row.call([toSource(op, x)], options);
  };
}

export function binary<Op extends ElementwiseName>(op: Op): BinaryFunction<Op> {
  const row = elementwise(op, op);
  return function (a, b, options) {
    checkArity(op, arguments, 3);
    checkOptions(op, options, ELEMENTWISE_OPTIONS);
    if (typeof b === "number" && options === undefined && a instanceof NDArray)
      return row.callWithNumber(viewOf(a), b);
    const areArrays = a instanceof NDArray && b instanceof NDArray;
    return row.call(areArrays ? [viewOf(a), viewOf(b)] : row.read([a, b]), options);
  };
}
