// How an op is differentiated. The engine only carries these: @ndkit/autograd reads them, and has those of the closed
// table. A composite or a routine states its own, so no bundle holds the rule of a package that it does not use.
import type { Descriptor } from "./descriptor.ts";
import type { View } from "./view.ts";

/** An input as the backward pass knows it, without its items. */
export interface InputInfo {
  readonly descriptor: Descriptor;
  /** Whether its cotangent is asked for. */
  readonly isWanted: boolean;
}

/**
 * The cotangent of an input. It is summed or broadcast to the input's shape, and cast to its dtype. A sparse one is
 * a function that adds it to a total of that shape, and undefined stands for zeros.
 */
export type Cotangent = View | ((total: View) => void) | undefined;

/**
 * A vector-Jacobian product, written in other ops so that it has derivatives of its own. Complex cotangents are
 * PyTorch's: ∂L/∂re + i ∂L/∂im. Those of the 16-bit floats are float32. The op's results must be new arrays.
 */
export interface Vjp<Params> {
  /** The inputs and results that `pull` reads. They keep their items, whatever happens to the arrays meanwhile. */
  save?(
    inputs: readonly View[],
    results: readonly View[],
    infos: readonly InputInfo[],
  ): readonly (View | undefined)[];
  /**
   * The cotangents of the inputs, from those of the results. If the op writes, it turns the cotangent of its target
   * into that of the target's old items, in place.
   */
  pull(
    cotangents: readonly View[],
    saved: readonly View[],
    params: Params,
    infos: readonly InputInfo[],
  ): readonly Cotangent[];
}

/** Runs `compute` without keeping its intermediates, and again in the backward pass. */
export type Recompute = (compute: () => View) => View;

/** Without one, a composite is differentiated through its composition, and a routine throws. */
export type Gradient<Params, Result> =
  | Vjp<Params>
  /** Other ops that give the same result, and are run in its place. */
  | { compose(inputs: readonly View[], params: Params, recompute: Recompute): Result }
  /** The message of the error that it throws. */
  | { readonly refusal: string }
  /** Its derivative is 0 wherever it has one, or its result is no array. */
  | "constant"
  /** Through its composition, but with the subgradient 0 where the result is 0. */
  | "norm";
