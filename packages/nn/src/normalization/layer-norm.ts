// Layer normalisation, and RMS normalisation, which is the same without centring.
import { apply, immediate, mapRow, reduce, reshapeView, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { inSafeUnits, toView } from "@ndkit/ndarray/internal";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { allAxes, formatShape, otherAxes, ShapeError, sameShape } from "@ndkit/shape";
import { type AlongOptions, compositeAlong, type Remember, reduceEach, type Vectors } from "../along.ts";
import { checkEps, checkReals } from "../arguments.ts";
import { arithmeticIn, LEAST_NORMAL } from "../arithmetic.ts";
import type { FloatFunction } from "../typing.ts";

const LAYER_NORM_OPTIONS = ["weight", "bias", "eps", "axis"];
const RMS_NORM_OPTIONS = ["weight", "eps", "axis"];
const EPSILON = { float32: 2 ** -23, float64: 2 ** -52 };

/** The options of {@link layerNorm}. */
export interface LayerNormOptions extends AlongOptions {
  /** Multiplies the normalised items. It has the lengths of the chosen axes, or is one number. */
  readonly weight?: Operand | null;
  /** Is added last, and is shaped like `weight`. */
  readonly bias?: Operand | null;
  /** Is added to the variance. The default is 1e-5. */
  readonly eps?: number;
}

/** The options of {@link rmsNorm}. */
export interface RmsNormOptions extends Pick<LayerNormOptions, "axis" | "weight"> {
  /** Is added to the mean square. The default is the machine epsilon of float64, or for narrower floats, of float32. */
  readonly eps?: number;
}

/** The weight and then the bias follow `x` among the inputs, if there are any. */
interface Params extends Pick<LayerNormOptions, "axis" | "eps"> {
  readonly hasWeight: boolean;
  readonly hasBias: boolean;
}

interface Settings {
  readonly eps: number;
  readonly weight: View | undefined;
  readonly bias: View | undefined;
}

/** A weight or a bias, laid along the vectors. */
function alongVectors(op: string, name: string, parameter: View, { view, axes }: Vectors): View {
  if (checkReals(op, parameter).ndim === 0) return parameter;
  const lengths = axes.map((axis) => view.shape[axis]);
  if (!sameShape(parameter.shape, lengths)) {
    throw new ShapeError(
      `${op}: expected a ${name} of shape ${formatShape(lengths)} for axes ${formatShape(axes)} of ` +
        `${formatShape(view.shape)}, received ${formatShape(parameter.shape)}`,
    );
  }
  return reshapeView(
    parameter,
    view.shape.map((length, axis) => (axes.includes(axis) ? length : 1)),
  );
}

interface Scores {
  readonly standard: View;
  /** `g × standard`, by other steps. A second pass that read `standard` itself would have it stored in between. */
  timesStandard(g: View): View;
  /** What each vector was divided by. */
  divisors(): View;
}

function standardize(vectors: Vectors, eps: number, isCentred: boolean, remember: Remember): Scores {
  const { view, axes, count, working } = vectors;
  const { row } = arithmeticIn(working);
  const scalar = (value: number) => immediate(working, value);
  const meansOf = (items: View) => row("divide", reduceEach(vectors, "sum", items), scalar(count));
  let gaps = view;
  const { totals, units } = inSafeUnits(view, axes, working, (items) => {
    const statistic: Remember = (compute) => (items === view ? remember(compute) : compute());
    const centred = (own: View) =>
      row(
        "subtract",
        own,
        statistic(() => meansOf(own)),
      );
    // The first mean is rounded. In a nearly constant row, the division would magnify what that leaves behind.
    gaps = isCentred ? centred(centred(items)) : items;
    return statistic(() => reduceEach(vectors, "squaredMagnitude", gaps));
  });
  const spreadsWith = (least: View) => row("sqrt", row("add", row("divide", totals, scalar(count)), least));
  if (!units) {
    const spreads = spreadsWith(scalar(eps));
    const scales = row("reciprocal", spreads);
    return {
      standard: row("multiply", gaps, scales),
      timesStandard: (g) => row("multiplyNoNan", row("multiplyNoNan", g, scales), gaps),
      divisors: () => spreads,
    };
  }

  const scaledEps = row("divide", row("divide", scalar(eps), units), units);
  // However large the unit, eps must still keep a constant row from dividing 0 by 0.
  const spreads = spreadsWith(row("maximum", scaledEps, scalar(Math.min(eps, LEAST_NORMAL[working]))));
  // Where eps overflows in a row's unit, the variance is nothing beside it.
  const byEpsAlone = row("multiply", row("divide", gaps, row("sqrt", scalar(eps))), units);
  const hasVariance = row("isfinite", scaledEps);
  const standard = row("where", hasVariance, row("multiply", gaps, row("reciprocal", spreads)), byEpsAlone);
  return {
    standard,
    timesStandard: (g) => row("multiplyNoNan", g, standard),
    divisors: () =>
      row(
        "where",
        mapRow("logicalAnd", "bool", hasVariance, totals),
        row("multiply", spreads, units),
        row("sqrt", scalar(eps)),
      ),
  };
}

const defineNorm = (op: string, isCentred: boolean) =>
  compositeAlong<Params, Settings>(op, {
    read: ({ eps, hasWeight, hasBias }, vectors, others) => ({
      weight: hasWeight ? alongVectors(op, "weight", others[0], vectors) : undefined,
      bias: hasBias ? alongVectors(op, "bias", others[others.length - 1], vectors) : undefined,
      eps: eps !== undefined ? checkEps(op, eps) : isCentred ? 1e-5 : EPSILON[vectors.working],
    }),
    compose(vectors, { eps, weight, bias }, remember) {
      const { standard } = standardize(vectors, eps, isCentred, remember);
      const scaled = weight ? mapRow("multiply", vectors.working, standard, weight) : standard;
      return bias ? mapRow("add", vectors.working, scaled, bias) : scaled;
    },
    rule: {
      statistics: isCentred ? 3 : 1,
      save: (inputs) => inputs,
      pull(g, vectors, { eps, weight, bias }, remember) {
        const { view, axes, count, working } = vectors;
        const { row } = arithmeticIn(working);
        const meansOf = (items: View) =>
          row("divide", reduceEach(vectors, "sum", items), immediate(working, count));
        const { standard, timesStandard, divisors } = standardize(vectors, eps, isCentred, remember);
        const ofStandard = weight ? row("multiplyNoNan", g, weight) : g;
        const alongStandard = row(
          "multiplyNoNan",
          meansOf(row("multiplyNoNan", ofStandard, standard)),
          standard,
        );
        const centred = isCentred ? row("subtract", ofStandard, meansOf(ofStandard)) : ofStandard;
        const ofGaps = row("subtract", centred, alongStandard);
        const ofParameter = (parameter: View, terms: View) =>
          parameter.ndim === 0
            ? reduce("sum", working, [terms], allAxes(view.ndim), [])
            : reduce(
                "sum",
                working,
                [terms],
                otherAxes(view.ndim, axes),
                axes.map((axis) => view.shape[axis]),
              );
        return [
          row("multiplyNoNan", ofGaps, row("reciprocal", divisors())),
          ...(weight ? [ofParameter(weight, timesStandard(g))] : []),
          ...(bias ? [ofParameter(bias, g)] : []),
        ];
      },
    },
  });

const layerNormOp = defineNorm("layerNorm", true);
const rmsNormOp = defineNorm("rmsNorm", false);

function applyNorm(norm: typeof layerNormOp, x: Operand, options: LayerNormOptions = {}): View {
  const { axis, eps, weight = null, bias = null } = options;
  const inputs = [toView(norm.name, x)];
  if (weight !== null) inputs.push(toView(norm.name, weight));
  if (bias !== null) inputs.push(toView(norm.name, bias));
  return apply(norm, inputs, { axis, eps, hasWeight: weight !== null, hasBias: bias !== null });
}

/**
 * `(x - mean) / sqrt(variance + eps) * weight + bias`, with the mean and the population variance taken along `axis`.
 * The result has the dtype of `x`, or float64 for integers, whatever the dtypes of `weight` and `bias`.
 *
 * @throws {@link ShapeError} if `weight` or `bias` does not have the lengths of those axes.
 * @example
 * import { layerNorm } from "@ndkit/nn";
 * layerNorm([[1, 3], [50, 10]], { weight: [1, 2], bias: 10, eps: 0 }).toArray(); // => [[9, 12], [11, 8]]
 */
export const layerNorm: FloatFunction<LayerNormOptions> = function (x, options) {
  checkArity("layerNorm", arguments, 2);
  checkOptions("layerNorm", options, LAYER_NORM_OPTIONS);
  return new NDArray(applyNorm(layerNormOp, x, options));
};

/**
 * `x / sqrt(mean(x²) + eps) * weight`, with the mean taken along `axis`. The result has the dtype of `x`, or float64
 * for integers.
 *
 * @throws {@link ShapeError} if `weight` does not have the lengths of those axes.
 * @example
 * import { rmsNorm } from "@ndkit/nn";
 * rmsNorm([[2, -2], [8, 8]], { weight: [1, 3], eps: 0 }).toArray(); // => [[1, -3], [1, 3]]
 */
export const rmsNorm: FloatFunction<RmsNormOptions> = function (x, options) {
  checkArity("rmsNorm", arguments, 2);
  checkOptions("rmsNorm", options, RMS_NORM_OPTIONS);
  return new NDArray(applyNorm(rmsNormOp, x, options));
};
