// The product of a sparse matrix and a dense one, in every dtype, and its gradient.
import {
  apply,
  castView,
  copyView,
  host,
  immediate,
  mapRow,
  type Op,
  productDType,
  routine,
  unlikely,
  type View,
  zerosView,
} from "@ndkit/engine";
import { isComplexDType, isInexact, type NumericDType, realDType } from "@ndkit/primitives";
import { checkLimits } from "@ndkit/shape";
import { blockedFor, multiplyBlocked } from "./blocking.ts";
import { runInAddon, suitsAddon } from "./in-addon.ts";
import { type Loops, loops } from "./loops.ts";
import { Compressed, type Pattern } from "./pattern.ts";

type LoopDType = keyof typeof loops;

interface Product {
  readonly pattern: Pattern;
  readonly isTransposed: boolean;
}

/** Row-major items of `dtype` that begin their storage. */
function packed(view: View, dtype: LoopDType): View {
  return view.dtype === dtype && view.isContiguous && view.offset === 0 ? view : copyView(view, dtype);
}

/** The inputs are the values and a matrix, of one dtype that has loops. */
const productOp: Op<Product, View> = routine(
  "sparse.matmul",
  ([givenValues, dense], { pattern, isTransposed }: Product) => {
    const dtype = dense.dtype as LoopDType;
    const width = dense.shape[1];
    const shape = checkLimits("matmul", [isTransposed ? pattern.columns : pattern.rows, width]);
    const values = packed(givenValues, dtype);
    const isNative = dtype !== "int64" && suitsAddon(pattern.nnz * width);
    const result = isNative ? host.allocate(dtype, shape) : zerosView(dtype, shape);
    const blocked =
      !isNative && width === 1 && dense.strides[0] !== 0 ? blockedFor(pattern, values) : undefined;
    if (blocked !== undefined) {
      multiplyBlocked(blocked, isTransposed, packed(dense, dtype), result);
      return result;
    }
    const { gather, scatter, axpy } = loops[dtype] as Loops<unknown>;
    const loop = width === 1 ? ((isTransposed ? scatter : gather) ?? axpy) : axpy;
    const { offset, strides } = dense;
    const fits =
      loop === gather
        ? offset === 0 && (strides[0] === 0 || strides[0] === 1)
        : width === 1 || strides[1] === 1;
    const x = fits ? dense : copyView(dense);
    const { rows, columns, nnz } = pattern;
    const [starts, indices] = [host.read(pattern.indptr, "int32"), host.read(pattern.indices, "int32")];
    const [entries, items, out] = [host.read(values, dtype), host.read(x, dtype), host.write(result, dtype)];
    if (isNative) {
      const size = items.BYTES_PER_ELEMENT;
      const numbers = [rows, nnz, columns, size, +isTransposed, width, size * x.offset, x.strides[0]];
      runInAddon("runSparseProduct", numbers, starts, indices, entries, items, out);
    } else {
      loop(rows, starts, indices, entries, items, x.offset, x.strides[0], out, width, isTransposed);
    }
    if (x !== dense) host.free(x);
    return result;
  },
  {
    gradient: {
      save: ([values, x], _, [ofValues, ofX]) => [
        ofX.isWanted ? values : undefined,
        ofValues.isWanted ? x : undefined,
      ],
      pull: ([g], [values, x], product) => [
        x && apply(sampledOp, [g, x], product),
        values && pullToDense(new Compressed(product.pattern, values, !product.isTransposed), g),
      ],
    },
  },
);

/** `matrix × g`, in which a zero of `g` contributes zero, even against an infinity or a NaN. */
function pullToDense(matrix: Compressed, g: View): View {
  const { values } = matrix;
  const dtype = g.dtype as LoopDType;
  const plain = multiply(matrix, g, dtype);
  if (!unlikely(plain.size < values.size ? plain : values, "isNotFinite")) return plain;
  const zero = immediate("float32", 0);
  const isBounded = mapRow("isfinite", dtype, values);
  const unbounded = matrix.withValues(mapRow("logicalNot", "bool", isBounded));
  const meets = multiply(unbounded, mapRow("notEqual", dtype, g, zero), "bool");
  const bounded = matrix.withValues(mapRow("where", dtype, isBounded, values, zero));
  return mapRow("where", dtype, meets, plain, multiply(bounded, g, dtype));
}

/** The sampled product (SDDMM): `g xᵀ` at the matrix's entries alone, which is the cotangent of its values. */
const sampledOp: Op<Product, View> = routine(
  "sparse.sampledProduct",
  (inputs, { pattern, isTransposed }: Product) => {
    const width = inputs[0].shape[1];
    const factors = inputs.map((input) => packed(input, "float64"));
    const result = host.allocate("float64", [pattern.nnz]);
    const starts = host.read(pattern.indptr, "int32");
    const columns = host.read(pattern.indices, "int32");
    const [g, x] = factors.map((factor) => host.read(factor, "float64"));
    const out = host.write(result, "float64");
    for (let row = 0, { rows } = pattern, at = 0; row < rows; row++) {
      for (const end = starts[row + 1]; at < end; at++) {
        const gAt = (isTransposed ? columns[at] : row) * width;
        const xAt = (isTransposed ? row : columns[at]) * width;
        let sum = 0;
        for (let j = 0; j < width; j++) if (g[gAt + j] !== 0) sum += g[gAt + j] * x[xAt + j];
        out[at] = sum;
      }
    }
    return castView(result, inputs[0].dtype);
  },
  {
    gradient: {
      save: ([g, x], _, [ofG, ofX]) => [ofX.isWanted ? g : undefined, ofG.isWanted ? x : undefined],
      pull([h], [g, x], { pattern, isTransposed }) {
        const matrix = new Compressed(pattern, h, isTransposed);
        const dtype = h.dtype as LoopDType;
        return [x && multiply(matrix, x, dtype), g && multiply(matrix.transpose(), g, dtype)];
      },
    },
  },
);

/** The real part, and the imaginary one if there is one. */
function partsOf(view: View): View[] {
  const { dtype } = view;
  return isComplexDType(dtype) ? [mapRow("real", dtype, view), mapRow("imag", dtype, view)] : [view];
}

/** Up to four real products, of which at least one operand gives two. */
function multiplyComplex(matrix: Compressed, x: View, dtype: NumericDType): View {
  const real = realDType(dtype);
  const times = (values: View, dense: View) => multiply(matrix.withValues(values), dense, real);
  const [[a, b], [c, d]] = [partsOf(matrix.values), partsOf(x)];
  const both = b !== undefined && d !== undefined;
  const re = both ? mapRow("subtract", real, times(a, c), times(b, d)) : times(a, c);
  const im = both ? mapRow("add", real, times(a, d), times(b, c)) : times(b ?? a, d ?? c);
  return mapRow("complex", real, re, im);
}

/** A new matrix of `dtype`, to which both operands are cast. Their inner lengths must agree. Integers wrap. */
export function multiply(matrix: Compressed, x: View, dtype: NumericDType): View {
  const { pattern, values, isTransposed } = matrix;
  if (isComplexDType(values.dtype) || isComplexDType(x.dtype)) return multiplyComplex(matrix, x, dtype);
  const working = isInexact(dtype) ? realDType(productDType(dtype)) : "int64";
  const inputs = [castView(values, working), castView(x, working)];
  return castView(apply(productOp, inputs, { pattern, isTransposed }), dtype);
}
