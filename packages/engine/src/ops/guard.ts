// Lets a composite branch on its items. Its plan holds only the usual path, and a check that the path is right.
import { auxiliaryKernel, workingDType } from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import { apply } from "../apply.ts";
import { primitive } from "../op.ts";
import { currentTrace, type Failure } from "../trace.ts";
import type { View } from "../view.ts";
import { emitMap } from "./map.ts";

type Condition = "isTrue" | "isNotFinite" | "isOutOfRange";

export interface Guard {
  readonly condition: Condition;
  readonly failure: Failure;
  /** Whether the branch that it guards is right for any items. */
  readonly isAlwaysRight: boolean;
}

/** It gives its input back if the condition holds of any item, and otherwise nothing. */
export const guardOp = primitive(
  "guard",
  ([view], { condition, failure, isAlwaysRight }: Guard): readonly View[] => {
    const trace = currentTrace();
    const guard = trace.guards++;
    // No branch can be taken once the call has returned.
    if (trace.device.checksLater && (isAlwaysRight || guard === trace.failingGuard)) return [view];
    const kernel = auxiliaryKernel(condition, workingDType(view.dtype as NumericDType));
    emitMap(kernel, [view], trace.allocate("bool", view.shape), failure, () => trace.explainGuard?.(guard));
    return [];
  },
  { onFailure: (inputs) => inputs },
);

/**
 * Whether any item meets the condition. While a composite is traced the answer is no. If a run of its plan finds
 * otherwise, the composite begins again on the real items.
 */
export function unlikely(view: View, condition: Condition = "isTrue"): boolean {
  return apply(guardOp, [view], { condition, failure: "error", isAlwaysRight: false }).length > 0;
}

/**
 * {@link unlikely}, for a branch that cannot throw and gives a result of the same kind. The call can then still
 * wait. The branch must be right for any items, since a device that checks later always takes it.
 */
export function needsRescue(view: View, condition: Condition = "isTrue"): boolean {
  return apply(guardOp, [view], { condition, failure: "rescue", isAlwaysRight: true }).length > 0;
}

/** {@link needsRescue}, for a branch that may go on to throw. */
export function needsCare(view: View): boolean {
  return apply(guardOp, [view], { condition: "isTrue", failure: "error", isAlwaysRight: true }).length > 0;
}
