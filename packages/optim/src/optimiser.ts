// What every optimiser does around its update: finding the parameters, keeping their state and matching gradients.

import { isFrozen, isParameter, matchArrays, namedArrays } from "@ndkit/autograd/internal";
import {
  apply,
  asParts,
  castView,
  composite,
  copyView,
  immediate,
  LayoutError,
  mapRow,
  mayShareMemory,
  type Op,
  replaceAll,
  sliceView,
  type View,
  zerosView,
} from "@ndkit/engine";
import { type ElementwiseName, workingDType } from "@ndkit/kernels";
import { NDArray, zeros } from "@ndkit/ndarray";
import { convertExactly, viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  describe,
  isComplexDType,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { checkFunction, checkNumber } from "@ndkit/primitives/internal";
import { newaxis } from "@ndkit/shape";
import type { Schedule } from "./schedules.ts";

/** The options of every optimiser. */
export interface OptimiserOptions {
  /** A number, or a function of how many steps have been taken. The default is 0.001. */
  readonly learningRate?: number | Schedule;
  /**
   * `sgd` and `adam` add this multiple of the weights to the gradient, and `adamW` shrinks the weights directly.
   * The default is 0, but 0.01 for `adamW`.
   */
  readonly weightDecay?: number;
  /**
   * Which parameters to update, by their dotted names. By default, all. It must give one answer for all the names of a tied
   * array. Buffers and integers are never updated, nor is a parameter while it is frozen.
   */
  readonly filter?: (name: string, array: NDArray) => boolean;
}

export const COMMON_OPTIONS = ["learningRate", "weightDecay", "filter"];

/** How many steps have been taken, and for each kind of running average, one for each parameter by its dotted name. */
export type OptimiserState<Slot extends string> = {
  readonly step: NDArray<"float64", []>;
  /** For each parameter, how many of those steps it was frozen for. */
  readonly skipped: NDArray<"float64", [number]>;
} & {
  readonly [Name in Slot]: ReadonlyMap<string, NDArray>;
};

/** What `sgd`, `adam` and `adamW` give. It changes the parameters that it was made with, in place. */
export interface Optimiser<Params, Slot extends string> {
  /** A tree of all that it remembers. `saveCheckpoint` finds it in the optimiser. */
  readonly state: OptimiserState<Slot>;
  /** The rate that the next step will use. */
  readonly learningRate: number;
  /**
   * Updates the parameters in place.
   *
   * @throws an error that lists every name which is missing from `grad`, extra or misshapen, before anything changes.
   */
  step(grad: Params): void;
}

type Row = (name: ElementwiseName, ...inputs: View[]) => View;

/** Its inputs are a parameter, its gradient, its averages, and some scalars. */
export type Update<Flags> = Op<Flags, View>;

/**
 * An update, as one composite. The scalars are inputs, so that every step shares its plan.
 *
 * @param compute Gives the new parameter, and then the new averages. Each must follow from every use of its old value.
 */
export function defineUpdate<Flags>(
  name: string,
  compute: (row: Row, inputs: View[], flags: Flags) => View[],
): Update<Flags> {
  return composite(
    name,
    (given, flags: Flags) => {
      const working = workingDType(realDType(given[0].dtype as NumericDType));
      // The parts of a complex number are two parameters, as in PyTorch.
      const inputs = given.map((view) =>
        isComplexDType(view.dtype) ? asParts(sliceView(name, view, ["...", newaxis])) : view,
      );
      const [parameter, ...averages] = compute(
        (row, ...operands) => mapRow(row, working, ...operands),
        inputs,
        flags,
      );
      replaceAll([...inputs.slice(2, 2 + averages.length), inputs[0]], [...averages, parameter]);
      return given[0];
    },
    { writes: true },
  );
}

interface Method<Slot extends string, Flags> {
  readonly update: Update<Flags>;
  readonly flags: Flags;
  readonly slots: readonly Slot[];
  /** @param step Counts the parameter's own steps, from 1. */
  scalars(rate: number, step: number): number[];
}

interface Parameter {
  readonly array: NDArray;
  /** Its places in the tree, and their names. A tied weight has several. */
  readonly places: readonly number[];
  readonly names: readonly string[];
  readonly averages: readonly NDArray[];
}

function isChosen(op: string, filter: OptimiserOptions["filter"], array: NDArray, names: string[]): boolean {
  const chosen = names.filter((name) => filter?.(name, array) ?? true);
  const other = names.find((name) => !chosen.includes(name));
  if (chosen.length === 0 || other === undefined) return chosen.length > 0;
  throw new ArgumentError(
    `${op}: expected filter to give one answer for a tied array, but it takes ${describe(chosen[0])} and leaves ` +
      `${describe(other)}; name both, or test the array, which is its second argument`,
  );
}

function findParameters(
  op: string,
  named: Map<string, NDArray>,
  slots: number,
  filter: OptimiserOptions["filter"],
): Parameter[] {
  if (filter !== undefined) checkFunction(op, filter, "filter");
  const candidates = new Map<NDArray, { places: number[]; names: string[] }>();
  for (const [place, [name, array]] of [...named].entries()) {
    if (!isParameter(array) && !isFrozen(array)) continue;
    const { places = [], names = [] } = candidates.get(array) ?? {};
    candidates.set(array, { places: [...places, place], names: [...names, name] });
  }
  const found: Parameter[] = [];
  for (const [array, { places, names }] of candidates) {
    if (!isChosen(op, filter, array, names)) continue;
    const { dtype, shape, isReadOnly, storage } = viewOf(array);
    if (isReadOnly)
      throw new LayoutError(
        `${op}: cannot update ${describe(names[0])}, which is a broadcast view; copy it first`,
      );
    // In 16 bits, the square of a small gradient would be 0.
    const averages = Array.from(
      { length: slots },
      () => new NDArray(zerosView(workingDType(dtype as NumericDType), shape, storage.device)),
    );
    found.push({ array, places, names, averages });
  }
  if (found.length > 0) return found;
  throw new ArgumentError(
    `${op}: expected a tree with a float or complex array to update that is not a buffer, but found none among its ${named.size} arrays`,
  );
}

export function makeOptimiser<Params, Slot extends string, Flags>(
  op: string,
  params: Params,
  { learningRate = 1e-3, filter }: OptimiserOptions = {},
  { update, flags, slots, scalars }: Method<Slot, Flags>,
): Optimiser<Params, Slot> {
  const named = namedArrays(op, params);
  const parameters = findParameters(op, named, slots.length, filter);
  const count = zeros([]);
  const skipped = zeros([parameters.length]);
  const state = {
    step: count,
    skipped,
    ...Object.fromEntries(
      slots.map((slot, i) => [
        slot,
        new Map(parameters.map(({ names, averages }) => [names[0], averages[i]])),
      ]),
    ),
  } as OptimiserState<Slot>;
  const rateAfter = (steps: number) =>
    checkNumber(
      op,
      "learningRate",
      typeof learningRate === "function" ? learningRate(steps) : learningRate,
      "nonnegative",
    );
  rateAfter(0);

  function gradientOf({ array, places, names, averages }: Parameter, gradients: readonly NDArray[]): View {
    const gradient = gradients[places[0]];
    // Two arrays might be parts to add up, or each the whole.
    const untied = places.findIndex((place) => gradients[place] !== gradient);
    if (untied >= 0) {
      throw new ArgumentError(
        `${op}: expected one array as the gradient of ${describe(names[0])} and ${describe(names[untied])}, which are ` +
          "tied, but received two; put the whole gradient at both places, as grad does",
      );
    }
    if (isFrozen(gradient)) {
      throw new ArgumentError(
        `${op}: expected a gradient for ${describe(names[0])}, but received one that was made while it was frozen`,
      );
    }
    const target = viewOf(array);
    const dtype = workingDType(target.dtype as NumericDType);
    const total = convertExactly(op, viewOf(gradient), dtype);
    if (mayShareMemory(target, total) || averages.some((own) => mayShareMemory(viewOf(own), total)))
      return copyView(total, dtype);
    return isComplexDType(dtype) ? castView(total, dtype) : total;
  }

  return {
    state,
    get learningRate() {
      return rateAfter(count.item());
    },
    step(grad) {
      checkArity("step", arguments, 1);
      const given = matchArrays(op, named, grad);
      const operands = parameters.map((parameter) =>
        isFrozen(parameter.array)
          ? undefined
          : [viewOf(parameter.array), gradientOf(parameter, given), ...parameter.averages.map(viewOf)],
      );
      const taken = count.item();
      const rate = rateAfter(taken);
      // As in PyTorch, a parameter counts only its own steps, which Adam's bias correction depends on.
      const skips = skipped.toTypedArray();
      let shared: { step: number; singles: View[]; doubles: View[] } | undefined;
      for (const [i, inputs] of operands.entries()) {
        if (inputs === undefined) {
          skips[i]++;
          continue;
        }
        const step = taken + 1 - skips[i];
        if (shared?.step !== step) {
          const values = scalars(rate, step);
          const [singles, doubles] = (["float32", "float64"] as const).map((dtype) =>
            values.map((value) => immediate(dtype, value)),
          );
          shared = { step, singles, doubles };
        }
        const isDouble = realDType(inputs[0].dtype) === "float64";
        apply(update, inputs.concat(isDouble ? shared.doubles : shared.singles), flags);
      }
      if (operands.includes(undefined)) skipped.assign(skips);
      count.fill(taken + 1);
    },
  };
}
