import {
  apply,
  castView,
  composite,
  copyView,
  permute,
  reduce,
  reshapeView,
  type View,
  windowOf,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { commonDType, numericDType, readyFor, toSource } from "@ndkit/ndarray/internal";
import { canCastSafely, isHalf, LimitError, type NumericDType } from "@ndkit/primitives";
import { checkLimits, sizeOf } from "@ndkit/shape";
import { multiplyItems, multiplyMatrices, withoutWrapping } from "../functions/arithmetic.ts";
import { type ContractionTree, chooseContractionOrder } from "./order.ts";
import { type Labels, readSubscripts } from "./subscripts.ts";

const op = "einsum";
const MAX_OPERANDS = 64;

/** An array whose axes all have different labels. */
interface Factor {
  readonly view: View;
  readonly labels: Labels;
}

/** Takes the diagonal of axes that share a label, and drops those of length 1, which is all that broadcasting needs. */
function toFactor(view: View, given: Labels): Factor {
  const labels = [...new Set(given.filter((_, axis) => view.shape[axis] !== 1))];
  const shape = labels.map((label) => view.shape[given.indexOf(label)]);
  const strides = labels.map((label) =>
    view.strides.reduce((total, stride, axis) => total + (given[axis] === label ? stride : 0), 0),
  );
  return { view: windowOf(view, shape, strides), labels };
}

const lengthsOf = ({ view, labels }: Factor, wanted: Labels) =>
  wanted.map((label) => view.shape[labels.indexOf(label)] ?? 1);

function sumOthers(factor: Factor, needed: Labels, working: NumericDType): Factor {
  const { view, labels } = factor;
  const axes = labels.flatMap((label, i) => (needed.includes(label) ? [] : [i]));
  if (axes.length === 0) return factor;
  const kept = labels.filter((label) => needed.includes(label));
  const sumIn = (dtype: NumericDType) =>
    castView(reduce("sum", dtype, [view], axes, lengthsOf(factor, kept)), dtype);
  return { view: withoutWrapping(op, working, sumIn), labels: kept };
}

/** The factor with an axis for each group of labels. A label that it lacks has length 1. */
function grouped(factor: Factor, groups: readonly Labels[]): View {
  const axes = groups
    .flat()
    .map((label) => factor.labels.indexOf(label))
    .filter((axis) => axis >= 0);
  const shape = checkLimits(
    op,
    groups.map((group) => sizeOf(lengthsOf(factor, group))),
  );
  return reshapeView(permute(factor.view, axes), shape);
}

/** Multiplies two factors, and sums over the labels that they share and that are not needed afterwards. */
function contract(a: Factor, b: Factor, needed: Labels, dtype: NumericDType): Factor {
  const shared = a.labels.filter((label) => b.labels.includes(label));
  const stack = shared.filter((label) => needed.includes(label));
  const summed = shared.filter((label) => !needed.includes(label));
  const [rows, columns] = [a, b].map(({ labels }) => labels.filter((label) => !shared.includes(label)));
  const labels = [...stack, ...rows, ...columns];
  const shape = checkLimits(op, [...lengthsOf(a, [...stack, ...rows]), ...lengthsOf(b, columns)]);
  const apart = (some: Labels) => some.map((label) => [label]);
  // As matrix products, a stack of dot products would spend its time between them.
  const areDots = summed.length > 0 && stack.length > 0 && labels.length === stack.length;
  if (areDots && (dtype === "float32" || dtype === "float64")) {
    const vectors = [a, b].map((factor) => castView(grouped(factor, [...apart(stack), summed]), dtype));
    return { view: reduce("dot", dtype, vectors, [stack.length], shape), labels };
  }
  const product =
    summed.length === 0
      ? multiplyItems(op, grouped(a, apart(labels)), grouped(b, apart(labels)), dtype)
      : multiplyMatrices(
          op,
          grouped(a, [...apart(stack), rows, summed]),
          grouped(b, [...apart(stack), summed, columns]),
          dtype,
        );
  return { view: reshapeView(product, shape), labels };
}

function evaluate(
  tree: ContractionTree,
  factors: readonly Factor[],
  needed: Labels,
  dtype: NumericDType,
): Factor {
  if (typeof tree === "number") return factors[tree];
  const labelsIn = (part: ContractionTree): Labels =>
    typeof part === "number" ? factors[part].labels : part.flatMap(labelsIn);
  const [first, second] = tree;
  const a = evaluate(first, factors, [...needed, ...labelsIn(second)], dtype);
  return contract(a, evaluate(second, factors, [...needed, ...labelsIn(first)], dtype), needed, dtype);
}

const einsumOp = composite(
  op,
  (views, { subscripts, dtype }: { subscripts: string; dtype: NumericDType }) => {
    const { inputs, output, lengths } = readSubscripts(
      subscripts,
      views.map(({ shape }) => shape),
    );
    const shape = checkLimits(
      op,
      output.map((label) => lengths.get(label) ?? 1),
    );
    const given = views.map((view, i) => toFactor(view, inputs[i]));
    // The 16-bit floats are rounded once, at the end, so that no partial result overflows.
    const working = isHalf(dtype) ? "float32" : dtype;
    const factors = given.map(({ view, labels }, i) => {
      const elsewhere = given.toSpliced(i, 1).flatMap((other) => other.labels);
      // Sums and products widen a narrow factor as they read it.
      const isNarrow = working === "float32" && canCastSafely(view.dtype as NumericDType, dtype);
      const factor = { view: isNarrow ? view : castView(castView(view, dtype), working), labels };
      return sumOthers(factor, [...output, ...elsewhere], working);
    });
    const tree = chooseContractionOrder(
      factors.map(({ labels }) => labels),
      output,
      lengths,
    );
    const product = evaluate(tree, factors, output, working);
    const result = grouped(
      product,
      output.map((label) => [label]),
    );
    const isNew = product.view !== given[0].view && working === dtype && result.isContiguous;
    return reshapeView(isNew ? result : copyView(result, dtype), shape);
  },
);

/**
 * Sums of products, in Einstein's notation. Each operand has a term, with a letter for each axis; `...` stands
 * for axes that broadcast. Letters that are missing after `->` are summed over. With no `->`, the result has
 * the letters that occur once, in ASCII order. The result is always a new array.
 *
 * The operands are multiplied in pairs by `matmul`, in the order that takes the least work.
 *
 * @throws {@link ArgumentError} for malformed subscripts, and {@link ShapeError} if the operands do not fit them.
 * @throws {@link PrecisionError} if an int32 result overflows, or a partial result on the way to it does.
 * @example
 * import { einsum } from "@ndkit/linalg";
 * einsum("ij,j->i", [[1, 2], [3, 4]], [10, 1]).toArray(); // => [12, 34]
 * einsum("ii", [[1, 2], [3, 4]]).item(); // => 5
 */
export function einsum(subscripts: string, ...operands: Operand[]): NDArray {
  if (operands.length > MAX_OPERANDS) {
    throw new LimitError(`${op}: there may be ${MAX_OPERANDS} operands, but received ${operands.length}`);
  }
  const sources = operands.map((operand) => toSource(op, operand));
  const dtype = numericDType(op, commonDType(op, sources));
  return new NDArray(
    apply(
      einsumOp,
      sources.map((source) => readyFor(op, source, dtype)),
      { subscripts, dtype },
    ),
  );
}
