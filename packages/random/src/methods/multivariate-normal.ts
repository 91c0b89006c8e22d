import {
  apply,
  castView,
  composite,
  gemm,
  host,
  mapInto,
  reshapeView,
  routine,
  rowMapping,
  swapAxes,
  type View,
} from "@ndkit/engine";
import { checkOptions, type DType } from "@ndkit/primitives";
import { checkLimits, formatShape, ShapeError, sameShape, sizeOf } from "@ndkit/shape";
import { factorCovariance } from "../algorithms/covariance.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import { draw } from "./draw.ts";
import type { MultivariateNormalOptions } from "./options.ts";
import {
  checkDTypeAmong,
  checkedValues,
  finite,
  readArray,
  resultShape,
  roundingTolerance,
} from "./parameters.ts";
import { FLOAT_DTYPES } from "./results.ts";

const op = "multivariateNormal";
const [MEAN, COV] = ["each item of mean", "each item of cov"];

/** Checks the values of both parameters, and gives a matrix whose product with its own transpose is the covariance. */
const factorOp = routine("factorCovariance", ([mean, cov]) => {
  checkedValues(op, MEAN, finite, mean);
  const square = { items: checkedValues(op, COV, finite, cov), n: mean.size };
  const factor = host.allocate("float64", cov.shape);
  factorCovariance(op, square, host.write(factor, "float64"), roundingTolerance(cov.dtype));
  return factor;
});

const correlateOp = composite(op, ([independent, factor, mean], dtype: DType) => {
  const { shape } = independent;
  // As one matrix, which is quicker than a stack of short ones.
  const rows = reshapeView(independent, [sizeOf(shape.slice(0, -1)), mean.size]);
  const mixed = reshapeView(gemm(rows, swapAxes(factor, 0, 1), "float64"), shape);
  return castView(mapInto(mixed, rowMapping("add", "float64"), [mixed, mean]), dtype);
});

export function drawMultivariateNormal(bits: Pcg64, options: MultivariateNormalOptions): View {
  checkOptions(op, options, ["mean", "cov", "shape", "dtype"]);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "float64", FLOAT_DTYPES);
  const mean = readArray(op, MEAN, finite, options?.mean);
  const cov = readArray(op, COV, finite, options.cov);
  const n = mean.size;
  if (mean.ndim !== 1 || !sameShape(cov.shape, [n, n])) {
    throw new ShapeError(
      `${op}: expected a mean of shape [n] and a cov of shape [n, n], ` +
        `received ${formatShape(mean.shape)} and ${formatShape(cov.shape)}`,
    );
  }
  const shape = checkLimits(op, [...resultShape(op, options.shape, []), n]);
  const factor = apply(factorOp, [mean, cov], undefined);
  return apply(correlateOp, [draw.normal(bits, { shape }), factor, mean], dtype);
}
