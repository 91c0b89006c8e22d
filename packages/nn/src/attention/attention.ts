import {
  apply,
  broadcastView,
  castView,
  composite,
  immediate,
  reshapeView,
  swapAxes,
  View,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { type KindOf, type Result, readyFor, toSource, toView } from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkFlag,
  checkOptions,
  DTypeError,
  isHalf,
  isInexact,
  type NumericDType,
} from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import {
  commonShape,
  type Dims,
  type DTypeFrom,
  formatShape,
  type Inexact,
  type Promote,
  ShapeError,
} from "@ndkit/shape";
import { checkBroadcasts, commonFloats } from "../arguments.ts";
import { attentionOp } from "./blocks.ts";

const op = "attention";
const OPTIONS = ["causal", "mask", "scale"];

/** The options of {@link attention}. */
export interface AttentionOptions {
  /** Whether each query sees only the keys up to its own place. The last query sees every key, as a cache needs. */
  readonly causal?: boolean;
  /**
   * It broadcasts to the scores, `[..., heads, queries, keys]`. Bools say which keys a query may see, and floats are added
   * to the scores. It does not change the result's dtype.
   */
  readonly mask?: Operand | null;
  /** Multiplies the scores. The default is 1 / √width. */
  readonly scale?: number;
}

const headsOf = ({ shape }: View) => shape.at(-3) ?? 1;

/** The axes before the queries, and how many query heads share each head of keys. */
function checkShapes(q: View, k: View, v: View): { stack: Dims; sharing: number } {
  const refuse = (why: string) =>
    new ShapeError(
      `${op}: q, k and v have shapes ${[q, k, v].map(({ shape }) => formatShape(shape)).join(", ")}, but ${why}`,
    );
  if (Math.min(q.ndim, k.ndim, v.ndim) < 2) throw refuse("each must be [..., length, width]");
  if (q.shape.at(-1) !== k.shape.at(-1)) throw refuse("queries and keys must have one width");
  if (k.shape.at(-2) !== v.shape.at(-2)) throw refuse("there must be as many values as keys");
  const shared = commonShape(op, [k.shape.slice(0, -2), v.shape.slice(0, -2)]);
  const [heads, keyHeads] = [headsOf(q), shared.at(-1) ?? 1];
  const isGrouped = keyHeads > 1 && heads > keyHeads;
  if (isGrouped && heads % keyHeads !== 0)
    throw refuse("the heads of q must be a multiple of those of k and v");
  const stack = commonShape(op, [q.shape.slice(0, -2), isGrouped ? shared.with(-1, heads) : shared]);
  return { stack, sharing: isGrouped ? heads / keyHeads : 1 };
}

function checkMask(mask: View, scores: Dims): View {
  if (mask.dtype !== "bool" && !isInexact(mask.dtype))
    throw new DTypeError(
      `${op}: expected a mask of bools to keep, or of floats to add, received ${mask.dtype}; cast it with astype`,
    );
  return checkBroadcasts(op, "the mask", mask, scores, "the shape of the scores");
}

interface Attending {
  readonly dtype: NumericDType;
  readonly isCausal: boolean;
}

function attend([queries, keys, values, scale, mask]: readonly View[], { dtype, isCausal }: Attending): View {
  const { stack, sharing } = checkShapes(queries, keys, values);
  const length = queries.shape[queries.ndim - 2];
  const working = scale.dtype;

  // The heads become two axes: those of the keys, and the query heads that share one.
  const grouped = [...stack.slice(0, -1), (stack.at(-1) ?? 1) / sharing, sharing];
  // A lone query, as in decoding, leaves the rows to those heads, which then read their keys once.
  const sharesRows = length === 1;
  const split = (view: View, group: number) => {
    const heads = headsOf(view);
    const shape = [
      ...view.shape.slice(0, -3),
      ...(heads === 1 ? [1, 1] : [heads / group, group]),
      ...[1, 1, ...view.shape].slice(-2),
    ];
    return reshapeView(view, [...new Array(grouped.length + 2 - shape.length).fill(1), ...shape]);
  };
  const asRows = (view: View) => (sharesRows ? swapAxes(view, view.ndim - 3, view.ndim - 2) : view);
  const stretch = (view: View, own: Dims) => broadcastView(op, view, [...own, ...view.shape.slice(-2)]);
  const rows = asRows(stretch(split(castView(queries, working), sharing), grouped));
  // The products read a 16-bit cache where it lies.
  const shared = [keys, values].map((view) =>
    stretch(split(isHalf(view.dtype) ? view : castView(view, working), 1), rows.shape.slice(0, -2)),
  );
  const inputs = [rows, ...shared, scale];
  if (mask !== undefined)
    inputs.push(asRows(split(checkMask(mask, [...stack, length, keys.shape[keys.ndim - 2]]), sharing)));
  const result = apply(attentionOp, inputs, isCausal && !sharesRows);
  return reshapeView(castView(result, dtype), [...stack, length, values.shape[values.ndim - 1]]);
}

/** Few scores make few blocks, and one plan for all of this spares most of a decoding step's JavaScript. */
const smallAttentionOp = composite(op, attend);
const MAX_SMALL_SCORES = 2 ** 18;

/**
 * `softmax(q kᵀ × scale) v`, for q of shape `[..., heads, queries, width]`, and k and v of `[..., heads, keys, width]`.
 * The leading axes broadcast, and k and v may have fewer heads, each shared by a run of query heads. A query that may see
 * no key gives zeros. Memory grows with the length, and never with its square, in the backward pass too.
 *
 * @throws {@link ShapeError} if the widths, the lengths or the heads do not agree.
 * @example
 * import { attention } from "@ndkit/nn";
 * attention([[0], [0]], [[1], [2]], [[10], [30]], { causal: true }).toArray(); // => [[10], [20]]
 */
export function attention<const Q extends Operand, const K extends Operand, const V extends Operand>(
  q: Q,
  k: K,
  v: V,
  options?: AttentionOptions,
): Result<Inexact<DTypeFrom<Promote<KindOf<Q>, Promote<KindOf<K>, KindOf<V>>>>>> {
  checkArity("attention", arguments, 4);
  checkOptions(op, options, OPTIONS);
  const sources = [q, k, v].map((own) => toSource(op, own));
  const { dtype, working } = commonFloats(op, sources);
  const inputs = sources.map((source) =>
    source instanceof View && isHalf(source.dtype) ? source : readyFor(op, source, dtype),
  );
  const [queries, keys] = inputs;
  const width = queries.shape[queries.ndim - 1] || 1;
  const { causal, mask = null, scale = 1 / Math.sqrt(width) } = options ?? {};
  inputs.push(immediate(working, checkNumber(op, "scale", scale, "finite")));
  if (mask !== null) inputs.push(toView(op, mask));
  const params = { dtype, isCausal: checkFlag(op, "causal", causal) };
  const scores =
    Math.max(queries.size * keys.shape[keys.ndim - 2], keys.size * queries.shape[queries.ndim - 2]) / width;
  return new NDArray(
    scores <= MAX_SMALL_SCORES ? apply(smallAttentionOp, inputs, params) : attend(inputs, params),
  );
}
