// The one way in. Everything that computes, moves or writes is an op that passes through `apply`.
import type { Device } from "./devices/device.ts";
import { hostDevice } from "./devices/select.ts";
import type { AnyOp, Op, Views } from "./op.ts";
import type { Plan } from "./plan.ts";
import { planFor } from "./plan-cache.ts";
import { enterRoutine, leaveRoutine } from "./routine-depth.ts";
import { isTracing, Placeholder, swapTrace, Trace, UNTRACEABLE } from "./trace.ts";
import type { View } from "./view.ts";

type Apply = <Params, Result>(op: Op<Params, Result>, inputs: readonly View[], params: Params) => Result;

/** It sees each op before the engine does, and calls `proceed` unless it takes the op over. */
export type Interceptor = <Params, Result>(
  op: Op<Params, Result>,
  inputs: readonly View[],
  params: Params,
  proceed: Apply,
) => Result;

let interceptor: Interceptor | undefined;

/** Sets the interceptor, and returns the one before. What a plan or a routine does inside is not intercepted. */
export function intercept(next: Interceptor | undefined): Interceptor | undefined {
  const before = interceptor;
  interceptor = next;
  return before;
}

function record<Params, Result>(op: Op<Params, Result>, inputs: readonly View[], params: Params): Result {
  return op.traits.tuned?.(inputs, params) ?? op.evaluate(inputs, params);
}

/** Gives undefined for a composite that cannot be traced. */
function makePlan(op: AnyOp, device: Device, inputs: readonly View[], params: unknown): Plan | undefined {
  const trace = new Trace(device, inputs, op.traits.writes === true);
  swapTrace(trace);
  try {
    return trace.finish(record(op, trace.inputs, params) as Views);
  } catch (error) {
    if (error === UNTRACEABLE && op.kind === "composite") return undefined;
    throw error;
  } finally {
    swapTrace(undefined);
  }
}

function runRoutine<Params, Result>(op: Op<Params, Result>, inputs: readonly View[], params: Params): Result {
  if (isTracing() && (!op.traits.isPure || inputs.some(({ storage }) => storage instanceof Placeholder))) {
    throw UNTRACEABLE;
  }
  const outerTrace = swapTrace(undefined);
  const outerInterceptor = intercept(undefined);
  enterRoutine();
  try {
    return op.evaluate(inputs, params);
  } finally {
    leaveRoutine();
    intercept(outerInterceptor);
    swapTrace(outerTrace);
  }
}

const applyNow: Apply = (op, inputs, params) => {
  if (op.kind === "movement") return op.evaluate(inputs, params);
  if (op.kind === "routine") return runRoutine(op, inputs, params);
  if (isTracing()) return record(op, inputs, params);
  const device =
    (inputs.length > 0 ? (inputs[0].storage.device as Device | undefined) : undefined) ?? hostDevice();
  const results = planFor(op as AnyOp, device, inputs, params, makePlan)?.run(inputs);
  if (results !== undefined) return results as never;
  // With real items, a composite can take the branch that its plan lacks, or say what is wrong.
  return (op.traits.onFailure ?? op.evaluate)(inputs, params);
};

/** Gives the result of an op. The plan for it is made at the first call of its kind, and found from then on. */
export const apply: Apply = (op, inputs, params) =>
  interceptor === undefined || isTracing()
    ? applyNow(op, inputs, params)
    : interceptor(op, inputs, params, applyNow);
