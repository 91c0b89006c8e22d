import {
  apply,
  castView,
  composite,
  dequantize,
  gather,
  immediate,
  mapRow,
  reshapeView,
  scatter,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { type Like, type ShapeOf, toView } from "@ndkit/ndarray/internal";
import { checkArity, checkInteger, checkOptions } from "@ndkit/primitives";
import { QuantizedMatrix } from "@ndkit/quantized";
import { blocksOf } from "@ndkit/quantized/internal";
import { formatShape, type IsUnknown, normalizeIndex, ShapeError, type Unknown } from "@ndkit/shape";
import { checkReals } from "./arguments.ts";
import { readLabels } from "./labels.ts";
import type { Weights } from "./typing.ts";

const op = "embedding";
const OPTIONS = ["paddingIdx"];
const ROWS = { op, axes: [0], place: 0 };

/** The options of {@link embedding}. */
export interface EmbeddingOptions {
  /** A row that gets no gradient. A negative number counts from the end. */
  readonly paddingIdx?: number | null;
}

type Embedded<I, W> =
  IsUnknown<I | W> extends true
    ? Unknown
    : [I, W] extends [[...infer Outer], [unknown, infer Width]]
      ? [...Outer, Width]
      : Unknown;

const embeddingOp = composite<number | undefined>(
  op,
  ([weight, indices]) => gather(weight, [readLabels(op, "an index", indices, weight.shape[0])], ROWS),
  {
    gradient: {
      save: ([, indices]) => [indices],
      pull([g], [indices], padding) {
        const positions = castView(indices, "int32");
        let rows = g;
        if (padding !== undefined) {
          const isKept = mapRow("notEqual", "int32", positions, immediate("int32", padding));
          rows = mapRow(
            "where",
            g.dtype,
            reshapeView(isKept, [...isKept.shape, 1]),
            g,
            immediate("float32", 0),
          );
        }
        return [
          (total) => scatter(total, castView(rows, total.dtype), [positions], { ...ROWS, action: "add" }),
        ];
      },
    },
  },
);

/**
 * The rows of `weight` at `indices`, which may be floats that hold whole numbers. A `QuantizedMatrix` gives float32.
 *
 * @throws {@link IndexError} for an index that is negative, fractional or too great.
 * @example
 * import { embedding } from "@ndkit/nn";
 * embedding([[2, 0]], [[1, 2], [3, 4], [5, 6]]).toArray(); // => [[[5, 6], [1, 2]]]
 */
export function embedding<const I extends Operand, const W extends Operand | QuantizedMatrix>(
  indices: I,
  weight: W,
  options?: EmbeddingOptions,
): Like<Weights<W>, Embedded<ShapeOf<I>, ShapeOf<Weights<W>>>> {
  checkArity(op, arguments, 3);
  checkOptions(op, options, OPTIONS);
  const table = weight instanceof QuantizedMatrix ? blocksOf(weight) : checkReals(op, toView(op, weight));
  if (table.ndim !== 2)
    throw new ShapeError(
      `${op}: expected a weight of shape [rows, width], received ${formatShape(table.shape)}`,
    );
  const { paddingIdx = null } = options ?? {};
  const padding =
    paddingIdx === null
      ? undefined
      : normalizeIndex(op, checkInteger(op, "paddingIdx", paddingIdx), table.shape[0], 0);
  const rows = apply(embeddingOp, [table, checkReals(op, toView(op, indices))], padding);
  return new NDArray(weight instanceof QuantizedMatrix ? dequantize(rows, weight.format) : rows);
}
