import { add, matmul, NDArray } from "@ndkit/ndarray";
import { checkOptions } from "@ndkit/primitives";
import { checkLimits, formatShape, ShapeError, sameShape, sizeOf } from "@ndkit/shape";
import { factorCovariance } from "../algorithms/covariance.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import { drawArray } from "./draw.ts";
import type { MultivariateNormalOptions } from "./options.ts";
import { checkDTypeAmong, finite, readArray, resultShape, slackOf } from "./parameters.ts";
import { FLOAT_DTYPES, filledArray } from "./results.ts";

export function drawMultivariateNormal(bits: Pcg64, options: MultivariateNormalOptions): NDArray {
  const op = "multivariateNormal";
  checkOptions(op, options, ["mean", "cov", "shape", "dtype"]);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "float64", FLOAT_DTYPES);
  const mean = readArray(op, "each item of mean", finite, options?.mean).view;
  const { view: cov, dtype: covDType } = readArray(op, "each item of cov", finite, options.cov);
  const n = mean.size;
  if (mean.ndim !== 1 || !sameShape(cov.shape, [n, n])) {
    throw new ShapeError(
      `${op}: expected a mean of shape [n] and a cov of shape [n, n], ` +
        `received ${formatShape(mean.shape)} and ${formatShape(cov.shape)}`,
    );
  }
  const shape = checkLimits(op, [...resultShape(op, options.shape, []), n]);
  const factor = filledArray(op, [n, n], "float64", (items) => {
    factorCovariance(op, { items: cov.storage.write("float64"), n }, items, slackOf(covDType));
  });

  const independent = drawArray("normal", bits, { shape });
  // As one matrix, which is quicker than a stack of short ones.
  const rows = sizeOf(shape.slice(0, -1));
  const mixed = matmul(independent.reshape([rows, n]), factor.T).reshape(shape);
  return add(mixed, new NDArray(mean), { out: independent }).astype(dtype, { copy: false });
}
