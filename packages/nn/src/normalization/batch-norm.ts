import { apply, composite, copyInto, copyView, immediate, reshapeView, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  checkFlag,
  checkOptions,
  DTypeError,
  describe,
  isInexact,
} from "@ndkit/primitives";
import { checkNumber, withoutReplay } from "@ndkit/primitives/internal";
import { formatShape, ShapeError, sizeOf } from "@ndkit/shape";
import { checkEps, checkOnePer, floatDTypes } from "../arguments.ts";
import { arithmeticIn } from "../arithmetic.ts";
import type { Floats } from "../typing.ts";
import { inGroups, momentsOp, readAffine, readChannels, standardize } from "./channels.ts";
import type { GroupNormOptions } from "./group-norm.ts";

const op = "batchNorm";
const OPTIONS = ["weight", "bias", "runningMean", "runningVar", "training", "momentum", "eps"];

/** The options of {@link batchNorm}. */
export interface BatchNormOptions extends GroupNormOptions {
  /** Of shape `[C]`. Training changes it in place, and needs an array of floats. It gets no gradient. */
  readonly runningMean?: Operand | null;
  /** The same, for the variance. Give both or neither. */
  readonly runningVar?: Operand | null;
  /** Whether to use the batch's own statistics, and update the running ones. The default is false. */
  readonly training?: boolean;
  /** The batch's share in the new running statistics. The default is 0.1. */
  readonly momentum?: number;
}

/** The running statistics, in the form of those that `momentsOp` gives. */
const runningMomentsOp = composite(
  "runningMoments",
  ([means, variances], { eps, working }: { eps: number; working: "float32" | "float64" }) => {
    const { row } = arithmeticIn(working);
    const moments = [copyView(means, working), row("reciprocal", row("sqrt", row("add", variances, eps)))];
    return moments.map((view) => reshapeView(view, [view.size, 1, 1]));
  },
  { gradient: "constant" },
);

/** The next running means and variances. The batch's variance is made unbiased. */
const movingAveragesOp = composite(
  "movingAverages",
  ([oldMeans, oldVariances, means, variances, momentum], count: number) => {
    const { row } = arithmeticIn("float64");
    const moved = (old: View, fresh: View) =>
      row(
        "add",
        row("multiply", old, row("subtract", 1, momentum)),
        row("multiplyNoNan", momentum, reshapeView(fresh, old.shape)),
      );
    return [moved(oldMeans, means), moved(oldVariances, row("multiply", variances, count / (count - 1)))];
  },
  { gradient: "constant" },
);

function readRunning(name: string, given: Operand, channels: number, isUpdated: boolean): View {
  const view = checkOnePer(op, name, toView(op, given), channels, "channel");
  if (!isUpdated) return view;
  if (!(given instanceof NDArray) || view.isReadOnly) {
    const received = given instanceof NDArray ? "a read-only one" : describe(given);
    throw new ArgumentError(
      `${op}: training updates ${name}, so expected a writable NDArray, received ${received}`,
    );
  }
  if (isInexact(view.dtype)) return view;
  throw new DTypeError(`${op}: training updates ${name}, so expected floats, received ${view.dtype}`);
}

/** The running mean and variance, or neither. */
function readBothRunning(options: BatchNormOptions, channels: number, isTraining: boolean): View[] {
  const { runningMean = null, runningVar = null } = options;
  if (runningMean !== null && runningVar !== null) {
    return [
      readRunning("runningMean", runningMean, channels, isTraining),
      readRunning("runningVar", runningVar, channels, isTraining),
    ];
  }
  if (runningMean !== runningVar)
    throw new ArgumentError(`${op}: expected both runningMean and runningVar, received one of them`);
  if (isTraining) return [];
  throw new ArgumentError(`${op}: expected runningMean and runningVar, or training: true, received neither`);
}

/**
 * Normalises each channel of `[N, C, ...]`. In training that is by the batch's mean and variance, which also move the
 * running ones, and otherwise by the running ones. The result has the dtype of `x`, or float64 for integers.
 *
 * @throws {@link ShapeError} in training, if each channel has only one item.
 * @example
 * import { array } from "@ndkit/ndarray";
 * import { batchNorm } from "@ndkit/nn";
 * const running = { runningMean: array([0]), runningVar: array([1]) };
 * batchNorm([[1], [5]], { ...running, training: true, momentum: 0.5, eps: 0 }).toArray(); // => [[-1], [1]]
 * [running.runningMean.item(), running.runningVar.item()]; // => [1.5, 4.5]
 */
export function batchNorm<const X extends Operand>(x: X, options: BatchNormOptions = {}): Floats<X> {
  checkArity(op, arguments, 2);
  checkOptions(op, options, OPTIONS);
  const view = readChannels(op, x);
  const { momentum = 0.1, eps = 1e-5 } = options;
  checkNumber(op, "momentum", momentum, "fraction");
  checkEps(op, eps);
  const isTraining = checkFlag(op, "training", options.training);
  const [batch, channels, ...positions] = view.shape;
  const affine = readAffine(op, view, options);
  const running = readBothRunning(options, channels, isTraining);
  const count = batch * sizeOf(positions);
  if (isTraining && count === 1) {
    throw new ShapeError(
      `${op}: training needs more than one item for each channel, received shape ${formatShape(view.shape)}`,
    );
  }
  const grouped = inGroups(view, channels, 1);
  const moments = isTraining
    ? apply(momentsOp, [grouped], { span: "batch", eps })
    : apply(runningMomentsOp, running, { eps, working: floatDTypes(view).working });
  if (isTraining && running.length > 0 && view.size > 0) {
    withoutReplay(() => {
      const next = apply(
        movingAveragesOp,
        [...running, moments[0], moments[2], immediate("float64", momentum)],
        count,
      );
      for (const [i, target] of running.entries()) copyInto(target, next[i]);
    });
  }
  return new NDArray(
    reshapeView(standardize(grouped, moments, affine, isTraining ? "batch" : "none"), view.shape),
  );
}
