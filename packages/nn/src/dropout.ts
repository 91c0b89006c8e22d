import {
  along,
  apply,
  bitcast,
  castView,
  composite,
  copyView,
  deviceOf,
  immediate,
  mapRow,
  type Op,
  reshapeView,
  toDevice,
  type View,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkFlag, checkOptions, describe } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { defaultRng, Generator } from "@ndkit/random";
import { bitsOf, drawWordsOn } from "@ndkit/random/internal";
import { span } from "@ndkit/shape";
import { floatDTypes, readReals } from "./arguments.ts";
import { arithmeticIn } from "./arithmetic.ts";
import type { Floats } from "./typing.ts";

const op = "dropout";
const OPTIONS = ["rng", "training"];

/** Each item draws 16 bits, so that one step of the generator serves four. */
const LEVELS = 2 ** 16;
/** Fewer are quicker drawn on the host, and sent. */
const MIN_DRAWN_ON_DEVICE = 2 ** 15;

/** The options of {@link dropout}. */
export interface DropoutOptions {
  /** Where the mask comes from. Without one, every run of the program differs. */
  readonly rng?: Generator;
  /** If false, nothing is dropped or drawn. The default is true. */
  readonly training?: boolean;
}

let unseeded: Generator | undefined;

/** It is linear in `x`, and its own transpose. The settings are inputs, so that a schedule for `p` needs one plan. */
const dropoutOp: Op<undefined, View> = composite(
  op,
  ([x, draws, lastDropped, scale]) => {
    const { dtype, working } = floatDTypes(x);
    const { row } = arithmeticIn(working);
    const isKept = mapRow("greater", "uint16", draws, lastDropped);
    return castView(row("where", isKept, row("multiply", x, scale), 0), dtype);
  },
  {
    gradient: {
      save: (inputs) => inputs.slice(1),
      pull: ([g], mask) => [apply(dropoutOp, [g, ...mask], undefined)],
    },
  },
);

/** A uint16 for each item of `x`, on its device. They are the same on every device. */
function drawLevels(rng: Generator, x: View): View {
  const { shape, size } = x;
  const device = deviceOf([x]);
  if (device === undefined || size < MIN_DRAWN_ON_DEVICE)
    return toDevice(viewOf(rng.integers({ high: LEVELS, shape, dtype: "uint16" })), device);
  const words = drawWordsOn(device, bitsOf(rng), Math.ceil(size / 2));
  return reshapeView(along(bitcast(words, "uint16"), 0, span(0, size)), shape);
}

/**
 * Sets each item to 0 with probability `p`, and divides the others by `1 - p`. The mask depends only on the generator,
 * the shape and `p`, which it follows to within 2^-16. Integers give float64.
 *
 * @throws {@link ArgumentError} unless `p` is from 0 to 1.
 * @example
 * import { dropout } from "@ndkit/nn";
 * import { defaultRng } from "@ndkit/random";
 * dropout([1, 2, 3, 4], 0.5, { rng: defaultRng(42) }).toArray(); // => [0, 0, 6, 8]
 */
export function dropout<const X extends Operand>(x: X, p = 0.5, options?: DropoutOptions): Floats<X> {
  checkArity(op, arguments, 3);
  checkOptions(op, options, OPTIONS);
  checkNumber(op, "p", p, "fraction");
  const view = readReals(op, x);
  const { dtype, working } = floatDTypes(view);
  unseeded ??= defaultRng();
  const { rng = unseeded, training } = options ?? {};
  if (!(rng instanceof Generator))
    throw new ArgumentError(`${op}: rng must be a Generator from defaultRng(), received ${describe(rng)}`);
  if (!checkFlag(op, "training", training, true) || p === 0) return new NDArray(copyView(view, dtype));
  const draws = drawLevels(rng, view);
  const dropped = p === 1 ? LEVELS : Math.min(Math.max(Math.round(p * LEVELS), 1), LEVELS - 1);
  const settings = [immediate("uint16", dropped - 1), immediate(working, 1 / (1 - p))];
  return new NDArray(apply(dropoutOp, [view, draws, ...settings], undefined));
}
