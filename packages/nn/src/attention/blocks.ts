// Attention and its gradient, a block of queries at a time. A block has whole rows of scores, so that each is a plain
// softmax, and few enough of them to stay in the cache. The backward pass computes them again, and keeps none.
//
// The inputs are q, k and v with one stack, then the scale, and then perhaps a mask with as many axes. All the work is
// in the dtype of q, which k and v have too unless theirs has 16 bits.
import {
  apply,
  type Bilinear,
  composite,
  copyInto,
  deviceOf,
  emptyView,
  evenBlock,
  forEachBlock,
  gemm,
  immediate,
  mapAuxiliary,
  mapInto,
  mapRow,
  needsRescue,
  positionsUpTo,
  reduce,
  rowMapping,
  sliceView,
  transposed,
  type View,
  windowOf,
  withZerosWinning,
  zerosView,
} from "@ndkit/engine";
import { allAxes, type Span, sizeOf, span } from "@ndkit/shape";

const op = "attention";

type Float = "float32" | "float64";

const BLOCK_BYTES = 2 ** 20;
/** Each block reads all of its keys, which fewer rows would not pay for. */
const MIN_ROWS = 48;
/** A causal block skips the keys after its last query, so shorter ones waste less. */
const CAUSAL_BLOCKS = 8;
const MIN_CAUSAL_ROWS = 64;

function sumOfRows(items: View, fold: "sum" | "max" = "sum"): View {
  return reduce(fold, items.dtype as Float, [items], [items.ndim - 1], items.shape.with(-1, 1));
}

function addTo(total: View, part: View): void {
  mapInto(total, rowMapping("add", total.dtype as Float), [total, part]);
}

/** Which keys each query may see, when the last query sees them all. It is a view of one vector. */
function visibility(rows: number, keys: number): View {
  const isSeen = mapRow("less", "int32", positionsUpTo(rows + keys - 1), immediate("int32", keys));
  return windowOf(isSeen, [rows, keys], [-1, 1], rows - 1);
}

/** The softmax of a block's scores, as its terms and their sums. A row that is wholly masked has zeros over 1. */
function weigh(
  scaled: View,
  keys: View,
  mask: View | undefined,
  isCausal: boolean,
): { terms: View; sums: View } {
  const dtype = scaled.dtype as Float;
  const hide = (scores: View, isSeen: View) =>
    mapRow("where", dtype, isSeen, scores, immediate(dtype, -Infinity));
  let scores = gemm(scaled, transposed(keys), dtype);
  const [rows, columns] = scores.shape.slice(-2);
  if (mask !== undefined)
    scores = mask.dtype === "bool" ? hide(scores, mask) : mapRow("add", dtype, scores, mask);
  if (isCausal && rows > 1) scores = hide(scores, visibility(rows, columns));
  const lowest = immediate(dtype, dtype === "float32" ? -3.4028234663852886e38 : -Number.MAX_VALUE);
  const terms = mapAuxiliary(
    "shiftedExp",
    dtype,
    scores,
    mapRow("maximum", dtype, sumOfRows(scores, "max"), lowest),
  );
  return { terms, sums: mapRow("maximum", dtype, sumOfRows(terms), immediate(dtype, 1)) };
}

const blockOp = composite("attentionBlock", ([q, k, v, scale, mask], isCausal: boolean) => {
  const dtype = q.dtype as Float;
  const { terms, sums } = weigh(mapRow("multiply", dtype, q, scale), k, mask, isCausal);
  return mapRow("divide", dtype, gemm(terms, v, dtype), sums);
});

/** The cotangents of q, k and v, and of the mask if that is wanted. */
const blockBackwardOp = composite(
  "attentionBlockBackward",
  ([g, q, k, v, scale, mask], { isCausal, wantsMask }: { isCausal: boolean; wantsMask: boolean }) => {
    const dtype = q.dtype as Float;
    const scaled = mapRow("multiply", dtype, q, scale);
    // The cotangent is the first factor of each product.
    const pull = (
      multiply: "multiply" | "multiplyNoNan",
      product: (bilinear: Bilinear, own: View, other: View) => View,
    ) => {
      const ofShares = product(gemm, g, transposed(v));
      const { terms, sums } = weigh(scaled, k, mask, isCausal);
      const shares = mapRow("multiply", dtype, terms, mapRow("reciprocal", dtype, sums));
      const weighted = mapRow(multiply, dtype, ofShares, shares);
      const ofScores = mapRow(
        "subtract",
        dtype,
        weighted,
        mapRow(multiply, dtype, sumOfRows(weighted), shares),
      );
      return [
        mapRow("multiply", dtype, product(gemm, ofScores, k), scale),
        product(gemm, transposed(ofScores), scaled),
        product((own, other, as) => gemm(other, own, as), g, transposed(shares)),
        ofScores,
      ];
    };
    const plain = pull("multiply", (bilinear, own, other) => bilinear(own, other, dtype));
    // An item of any input that is not finite shows in the cotangent of q.
    const all = needsRescue(plain[0], "isNotFinite") ? pull("multiplyNoNan", withZerosWinning) : plain;
    const [cotangents, ofScores] = [all.slice(0, 3), all[3]];
    if (!wantsMask) return cotangents;
    const spread = allAxes(q.ndim).filter((axis) => mask.shape[axis] < ofScores.shape[axis]);
    return [
      ...cotangents,
      spread.length > 0 ? reduce("sum", dtype, [ofScores], spread, mask.shape) : ofScores,
    ];
  },
);

/** Gives the parts of arrays that belong to one block. */
interface Block {
  ofQueries(view: View): View;
  ofKeys(view: View): View;
  /** A mask's axes of length 1 stay as they are. */
  ofMask(view: View): View;
  /** Those of the op's inputs. */
  readonly inputs: View[];
}

/** Visits the blocks in which some query sees some key. */
function forEachQueryBlock(
  [q, k, v, scale, mask]: readonly View[],
  isCausal: boolean,
  visit: (block: Block) => void,
): void {
  const [stack, queries, keys] = [q.shape.slice(0, -2), q.shape[q.ndim - 2], k.shape[k.ndim - 2]];
  if (sizeOf(stack) * queries * keys === 0) return;
  const device = deviceOf([q, k, v]);
  const budget = (device?.blockBytes ?? BLOCK_BYTES) / q.descriptor.unit / keys;
  const most = Math.min(
    Math.max(budget, MIN_ROWS),
    isCausal && !device?.hasCostlyJobs ? Math.max(keys / CAUSAL_BLOCKS, MIN_CAUSAL_ROWS) : Infinity,
  );
  const [rows] = evenBlock([queries], most);
  forEachBlock([...stack, queries], [...evenBlock(stack, budget / rows), rows], (spans, _, ends) => {
    const seen = isCausal ? keys - queries + ends[stack.length] : keys;
    if (seen <= 0) return;
    const all: Span[] = [...spans, span(0, seen)];
    const ofQueries = (view: View) => sliceView(op, view, spans);
    const ofKeys = (view: View) => sliceView(op, view, all.toSpliced(-2, 1));
    const ofMask = (view: View) =>
      sliceView(
        op,
        view,
        all.map((own, axis) => (view.shape[axis] === 1 ? span() : own)),
      );
    const inputs = [ofQueries(q), ofKeys(k), ofKeys(v), scale, ...(mask ? [ofMask(mask)] : [])];
    visit({ ofQueries, ofKeys, ofMask, inputs });
  });
}

/** Queries that see no key are skipped, and stay zeros. */
function newRows([q, k]: readonly View[], width: number, isCausal: boolean): View {
  const [queries, keys] = [q.shape[q.ndim - 2], k.shape[k.ndim - 2]];
  return (keys === 0 || (isCausal && keys < queries) ? zerosView : emptyView)(
    q.dtype,
    q.shape.with(-1, width),
  );
}

export const attentionOp = composite(
  op,
  (inputs, isCausal: boolean) => {
    const result = newRows(inputs, inputs[2].shape.at(-1) as number, isCausal);
    forEachQueryBlock(inputs, isCausal, (block) =>
      copyInto(block.ofQueries(result), apply(blockOp, block.inputs, isCausal)),
    );
    return result;
  },
  {
    isUntraced: true,
    gradient: {
      save: (inputs) => inputs,
      pull([g], inputs, isCausal, infos) {
        const [q, k, v, , mask] = inputs;
        const wantsMask = infos[4]?.isWanted === true && mask.dtype !== "bool";
        const ofQ = newRows(inputs, q.shape[q.ndim - 1], isCausal);
        const [ofK, ofV, ofMask] = [k, v, ...(wantsMask ? [mask] : [])].map(({ shape }) =>
          zerosView(q.dtype, shape),
        );
        forEachQueryBlock(inputs, isCausal, (block) => {
          const parts = apply(blockBackwardOp, [block.ofQueries(g), ...block.inputs], {
            isCausal,
            wantsMask,
          });
          copyInto(block.ofQueries(ofQ), parts[0]);
          addTo(block.ofKeys(ofK), parts[1]);
          addTo(block.ofKeys(ofV), parts[2]);
          if (wantsMask) addTo(block.ofMask(ofMask), parts[3]);
        });
        return [ofQ, ofK, ofV, undefined, ofMask].slice(0, inputs.length);
      },
    },
  },
);
