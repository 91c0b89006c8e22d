// Rotary position embeddings, from Su and others' RoFormer.

import {
  along,
  apply,
  asParts,
  bitcast,
  castView,
  composite,
  concatViews,
  copyView,
  deviceOf,
  immediate,
  iota,
  mapRow,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkFlag, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { formatShape, ShapeError, span } from "@ndkit/shape";
import { checkBroadcasts, floatDTypes, readReals } from "./arguments.ts";
import { arithmeticIn } from "./arithmetic.ts";
import type { Floats } from "./typing.ts";

const op = "rope";
const OPTIONS = ["offset", "positions", "base", "scaling", "interleaved"];

/** The options of {@link rope}. */
export interface RopeOptions {
  /** The position of the first token, such as the length of a key-value cache. The default is 0. */
  readonly offset?: number;
  /** The position of each token, in place of `offset`. It broadcasts to `[..., T]`. */
  readonly positions?: Operand | null;
  /** The default is 10000. */
  readonly base?: number;
  /** Divides the angles, to stretch the context: one number, or one for each of the `D / 2` pairs, as in Llama 3. */
  readonly scaling?: Operand | null;
  /** Pairs items `2i` and `2i + 1`, as GPT-J does. By default `i` pairs with `i + D / 2`, as in GPT-NeoX. */
  readonly interleaved?: boolean;
}

interface Spectrum {
  readonly pairs: number;
  readonly base: number;
  readonly working: "float32" | "float64";
}

function frequenciesOf({ pairs, base }: Spectrum): View {
  const { row } = arithmeticIn("float64");
  return row("pow", base, row("divide", iota(pairs, immediate("int32", 0), immediate("int32", -1)), pairs));
}

/** They are float64, since float32 would be 0.004 out by position 100,000. */
function anglesOf(positions: View, frequencies: View, scaling: View | undefined): View {
  const { row } = arithmeticIn("float64");
  return row(
    "multiply",
    reshapeView(positions, [...positions.shape, 1]),
    scaling ? row("divide", frequencies, scaling) : frequencies,
  );
}

const ofTables = { gradient: { refusal: `${op}: positions have no gradient, and nor has scaling` } };

/** The cosines and the sines. */
const tablesOp = composite(
  "ropeTables",
  ([positions, scaling], spectrum: Spectrum) => {
    const angles = anglesOf(positions, frequenciesOf(spectrum), scaling);
    return [mapRow("cos", "float64", angles), mapRow("sin", "float64", angles)].map((table) =>
      castView(table, spectrum.working),
    );
  },
  ofTables,
);

/** The same on a device that has only arithmetic in float64. Less its whole turns, an angle needs no more than float32. */
const deviceTablesOp = composite(
  op,
  ([frequencies, positions, scaling], { working }: Spectrum) => {
    const { row } = arithmeticIn("float64");
    const turns = row("multiply", anglesOf(positions, frequencies, scaling), 1 / (2 * Math.PI));
    const angles = castView(
      row("multiply", row("subtract", turns, row("round", turns)), 2 * Math.PI),
      working,
    );
    return [mapRow("cos", working, angles), mapRow("sin", working, angles)];
  },
  ofTables,
);

interface Rotation {
  readonly interleaved: boolean;
  readonly isInverse: boolean;
}

function turnHalves(x: View, cos: View, sin: View): View {
  const { dtype, working } = floatDTypes(x);
  const { row } = arithmeticIn(working);
  const [last, half] = [x.ndim - 1, cos.shape[cos.ndim - 1]];
  const [a, b] = [along(x, last, span(0, half)), along(x, last, span(half))];
  const turned = [
    row("subtract", row("multiply", a, cos), row("multiply", b, sin)),
    row("add", row("multiply", b, cos), row("multiply", a, sin)),
  ];
  return concatViews(op, turned, last, dtype);
}

/** As complex numbers, which is several times quicker than walking every other item. */
function turnNeighbours(x: View, cos: View, sin: View): View {
  const turns = mapRow("complex", x.dtype, cos, sin);
  return asParts(mapRow("multiply", turns.dtype, bitcast(x, turns.dtype), turns));
}

const rotateOp = composite<Rotation>(
  op,
  ([x, cos, sin], { interleaved, isInverse }) =>
    (interleaved ? turnNeighbours : turnHalves)(x, cos, isInverse ? mapRow("negative", sin.dtype, sin) : sin),
  {
    gradient: {
      save: (inputs) => inputs.slice(1),
      pull: ([g], tables, { interleaved, isInverse }) => [
        rotate(g, tables, { interleaved, isInverse: !isInverse }),
      ],
    },
  },
);

/** Whether neighbouring items lie as the parts of complex ones do. */
function liesInPairs({ offset, strides }: View): boolean {
  return (
    offset % 2 === 0 &&
    strides.every((stride, axis) => (axis === strides.length - 1 ? stride === 1 : stride % 2 === 0))
  );
}

function rotate(x: View, tables: readonly View[], rotation: Rotation): View {
  const { dtype, working } = floatDTypes(x);
  if (x.size === 0) return copyView(x, dtype);
  const isReady = !rotation.interleaved || (x.dtype === working && liesInPairs(x));
  return castView(apply(rotateOp, [isReady ? x : copyView(x, working), ...tables], rotation), dtype);
}

interface Rope {
  readonly base: number;
  readonly interleaved: boolean;
  /** Whether the second input is just the first token's position. */
  readonly isOffset: boolean;
}

const ropeOp = composite(op, ([x, where, ...scaling], { base, interleaved, isOffset }: Rope) => {
  const [tokens, width] = x.shape.slice(-2);
  const positions = isOffset ? iota(tokens, where, immediate("float64", 1)) : where;
  const spectrum = { pairs: width / 2, base, working: floatDTypes(x).working };
  const tables = deviceOf([positions, ...scaling])
    ? apply(deviceTablesOp, [frequenciesOf(spectrum), positions, ...scaling], spectrum)
    : apply(tablesOp, [positions, ...scaling], spectrum);
  return rotate(x, tables, { interleaved, isInverse: false });
});

function readPositions({ shape }: View, { offset, positions = null }: RopeOptions): View {
  if (positions === null)
    return immediate("float64", offset === undefined ? 0 : checkNumber(op, "offset", offset, "finite"));
  if (offset !== undefined) throw new ArgumentError(`${op}: expected offset or positions, received both`);
  return checkBroadcasts(
    op,
    "positions",
    toView(op, positions),
    shape.slice(0, -1),
    "the shape of x less its last axis",
  );
}

/**
 * Rotary position embedding of `[..., T, D]`: turns pair `i` of each token's items by the angle
 * `position × base^(-2i / D)`. Integers give float64.
 *
 * @throws {@link ShapeError} unless `x` has two axes or more, and `D` is even.
 * @example
 * import { rope } from "@ndkit/nn";
 * rope([[1, 0], [1, 0]]).round({ decimals: 4 }).toArray(); // => [[1, 0], [0.5403, 0.8415]]
 */
export function rope<const X extends Operand>(x: X, options?: RopeOptions): Floats<X> {
  checkArity(op, arguments, 2);
  checkOptions(op, options, OPTIONS);
  const view = readReals(op, x);
  const pairs = view.shape[view.ndim - 1] / 2;
  if (view.ndim < 2 || !Number.isInteger(pairs))
    throw new ShapeError(
      `${op}: expected shape [..., T, D] with an even D, received ${formatShape(view.shape)}`,
    );
  const { base = 10000, scaling = null, positions = null, interleaved } = options ?? {};
  const params = {
    base: checkNumber(op, "base", base, "positive"),
    interleaved: checkFlag(op, "interleaved", interleaved),
    isOffset: positions === null,
  };
  // A plan does not know where its inputs begin.
  const items = params.interleaved && view.offset % 2 !== 0 ? copyView(view) : view;
  const inputs = [items, readPositions(view, options ?? {})];
  if (typeof scaling === "number") checkNumber(op, "scaling", scaling, "positive");
  if (scaling !== null)
    inputs.push(checkBroadcasts(op, "scaling", toView(op, scaling), [pairs], "an item for each pair"));
  // Apart from the plan, all that can be is made on the host, which has float64.
  return new NDArray(view.storage.device ? ropeOp.evaluate(inputs, params) : apply(ropeOp, inputs, params));
}
