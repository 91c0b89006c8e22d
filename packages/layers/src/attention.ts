import { type NDArray, split, unstack, zeros } from "@ndkit/ndarray";
import { attention, linear } from "@ndkit/nn";
import { checkArity, checkFlag, checkOptions } from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";
import { checkArray, checkForward, type Layer, type Mode } from "./layer.ts";
import { Linear, type LinearOptions } from "./linear.ts";
import {
  checkDivisible,
  checkDType,
  checkRng,
  RANDOM_PARAMETER_OPTIONS,
  uniformWithin,
} from "./parameters.ts";

const op = "MultiheadAttention";
const FORWARD_OPTIONS = ["key", "value", "causal", "mask", "training"];

/** The options of {@link MultiheadAttention.forward}. */
export interface AttendOptions extends Mode {
  /** The sequence to attend to. By default, the query itself. */
  readonly key?: NDArray;
  /** By default, the key. */
  readonly value?: NDArray;
  /** Whether each position sees only itself and those before it. */
  readonly causal?: boolean;
  /** It broadcasts to `[..., heads, queries, keys]`. True means "may attend", and floats are added to the scores. */
  readonly mask?: NDArray;
}

function checkSequence(name: string, given: unknown, width: number): NDArray {
  const x = checkArray(op, name, given);
  if (x.ndim >= 2 && x.shape.at(-1) === width) return x;
  throw new ShapeError(
    `${op}: expected a ${name} of shape [..., length, ${width}], received ${formatShape(x.shape)}`,
  );
}

/**
 * Attention over `[..., length, embedDim]`, as PyTorch's with `batch_first=True`. It gives the output alone.
 *
 * @example
 * import { MultiheadAttention } from "@ndkit/layers";
 * import { ones } from "@ndkit/ndarray";
 * const tokens = ones([2, 10, 16], { dtype: "float32" });
 * new MultiheadAttention(16, 4).forward(tokens, { causal: true }).shape; // => [2, 10, 16]
 */
export class MultiheadAttention implements Layer {
  /** `[3 × embedDim, embedDim]`: the projections of the query, the key and the value. */
  in_proj_weight: NDArray;
  /** `[3 × embedDim]`, unless the option `bias` was false. */
  in_proj_bias: NDArray | undefined;
  /** The layer that the joined heads go through. */
  out_proj: Linear;
  /** How many heads `embedDim` is split into. */
  readonly numHeads: number;

  constructor(embedDim: number, numHeads: number, options?: LinearOptions) {
    checkArity(op, arguments, 3);
    checkOptions(op, options, ["bias", ...RANDOM_PARAMETER_OPTIONS]);
    checkDivisible(op, "embedDim", embedDim, "numHeads", numHeads);
    const [rng, dtype] = [checkRng(op, options?.rng), checkDType(op, options?.dtype)];
    const bias = checkFlag(op, "bias", options?.bias, true);
    // Glorot's bound, for the three projections as one matrix.
    this.in_proj_weight = uniformWithin(Math.sqrt(6 / (4 * embedDim)), [3 * embedDim, embedDim], rng, dtype);
    this.in_proj_bias = bias ? zeros(3 * embedDim, { dtype }) : undefined;
    this.out_proj = new Linear(embedDim, embedDim, { bias, rng, dtype });
    this.out_proj.bias?.fill(0);
    this.numHeads = numHeads;
  }

  /** Attends from `query` to itself, or to the `key` and `value` of the options. */
  forward(query: NDArray, options?: AttendOptions): NDArray {
    checkForward(op, arguments, FORWARD_OPTIONS);
    const { key = query, value = key, causal, mask } = options ?? {};
    const { in_proj_weight: weight, in_proj_bias: bias, numHeads } = this;
    const width = weight.shape[1];
    const inputs = Object.entries({ query, key, value }).map(([name, x]) => checkSequence(name, x, width));
    const cut = (x: NDArray, ...parts: number[]): NDArray =>
      x.reshape([...x.shape.slice(0, -1), ...parts, numHeads, width / numHeads]);

    let projected: NDArray[];
    if (key === query && value === query) {
      // One product serves all three.
      projected = unstack(cut(linear(query, weight, { bias }), 3), { axis: -3 });
    } else {
      const [weights, biases] = [split(weight, 3), bias && split(bias, 3)];
      projected = inputs.map((x, i) => cut(linear(x, weights[i], { bias: biases?.[i] })));
    }
    const [q, k, v] = projected.map((x): NDArray => x.swapaxes(-3, -2));
    const heads: NDArray = attention(q, k, v, { causal, mask }).swapaxes(-3, -2);
    return this.out_proj.forward(heads.reshape([...heads.shape.slice(0, -2), width]));
  }
}
