// The one way in. Everything that computes, moves or writes is an op that passes through `apply`.
import { NdkitError } from "@ndkit/primitives";
import type { Device } from "./devices/device.ts";
import { defers, hostDevice } from "./devices/select.ts";
import { BackendError, notOnHost } from "./errors.ts";
import type { AnyOp, Op, Views } from "./op.ts";
import { checkPlaces, deviceOf, doubtAll, placeAll } from "./placement.ts";
import { Plan } from "./plan.ts";
import { planFor } from "./plan-cache.ts";
import { beginsChain, defer } from "./queue/defer.ts";
import { isolateQueueWith, isQueueEmpty, isQueueRunning } from "./queue/queue.ts";
import { enterRoutine, isInRoutine, leaveRoutine } from "./routine-depth.ts";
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

/** Gives undefined for a composite that cannot be traced. */
function makePlan(op: AnyOp, device: Device, inputs: readonly View[], params: unknown): Plan | undefined {
  if (op.traits.isUntraced) return undefined;
  const trace = new Trace(device, inputs, op.traits.writes === true);
  if (device.checksLater) trace.explainGuard = explainingGuards(op, trace, params);
  swapTrace(trace);
  try {
    const results = op.evaluate(trace.inputs, params) as Views;
    if (device.checksLater) trace.dropUnused(results);
    trace.checkConstants(results);
    const plan = new Plan(trace, results, recovery(op, params));
    const { precheck } = op.traits;
    plan.precheck = precheck && bindParams(precheck, params);
    return plan;
  } catch (error) {
    if (error === UNTRACEABLE && op.kind === "composite") return undefined;
    throw error;
  } finally {
    swapTrace(undefined);
  }
}

/** Traces the op again as if one of its guards had found something, to see what it throws. */
function explainingGuards(op: AnyOp, { device, inputs }: Trace, params: unknown): Trace["explainGuard"] {
  return (guard) => {
    const trace = new Trace(device, inputs, true);
    trace.failingGuard = guard;
    const outer = swapTrace(trace);
    try {
      op.evaluate(trace.inputs, params);
    } catch (error) {
      if (error instanceof NdkitError) return error;
    } finally {
      swapTrace(outer);
    }
    return new BackendError(
      `${op.name}: met items that are invalid, or that ${device.name} cannot handle; make the call on the cpu, which will say which`,
    );
  };
}

/** With real items, a composite can take the branch that its plan lacks, or say what is wrong. */
function recovery(op: AnyOp, params: unknown): Plan["recover"] {
  return (inputs) => (op.traits.onFailure ?? op.evaluate)(inputs, params) as Views;
}

/** Apart from `makePlan`, where a closure would keep the first call's arrays in the cache. */
function bindParams(run: (inputs: readonly View[], params: unknown) => void, params: unknown) {
  return (inputs: readonly View[]) => run(inputs, params);
}

/** The queue runs in the middle of other work, which must not see the ops that it applies. */
isolateQueueWith((run) => {
  const [outerTrace, outerInterceptor] = [swapTrace(undefined), intercept(undefined)];
  try {
    run();
  } finally {
    intercept(outerInterceptor);
    swapTrace(outerTrace);
  }
});

function runRoutine<Params, Result>(op: Op<Params, Result>, inputs: readonly View[], params: Params): Result {
  if (isTracing() && (!op.traits.isPure || inputs.some(({ storage }) => storage instanceof Placeholder))) {
    throw UNTRACEABLE;
  }
  const device = deviceOf(inputs);
  if (device !== undefined && !op.traits.takesAnyDevice) throw notOnHost(op.name, device.name);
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

/** The function that a user called, where the params say. */
function nameOf(op: AnyOp, params: unknown): string {
  const given = params as { op?: unknown; name?: unknown } | undefined;
  const name = given?.op ?? given?.name;
  return typeof name === "string" ? name : op.name;
}

/** Its checks never fail during the call, so there is nothing to recover from. */
function applyOn(device: Device, op: AnyOp, given: readonly View[], params: unknown): unknown {
  checkPlaces(nameOf(op, params), device, given, op.traits.writes === true);
  const plan = planFor(op, device, given, params, makePlan);
  if (plan === undefined) return op.evaluate(given, params);
  const inputs = placeAll(device, given, plan.trace.written);
  const mayWait = defers() && !isInRoutine() && !isQueueRunning();
  const results = (mayWait && defer(plan, inputs, plan.items > 0)) || (plan.run(inputs) as Views);
  if (plan.mayThrow) doubtAll(device, [results].flat());
  return results;
}

const applyNow: Apply = (op, inputs, params) => {
  if (op.kind === "movement") return op.evaluate(inputs, params);
  if (op.kind === "routine") return runRoutine(op, inputs, params);
  if (isTracing()) return op.evaluate(inputs, params);
  const device = deviceOf(inputs);
  if (device !== undefined) return applyOn(device, op as AnyOp, inputs, params) as never;
  const plan = planFor(op as AnyOp, hostDevice(), inputs, params, makePlan);
  if (plan === undefined) return op.evaluate(inputs, params);
  const mayBegin = beginsChain(plan);
  // A routine holds typed arrays, which the queue would not see it use.
  if ((mayBegin || !isQueueEmpty()) && defers() && !isInRoutine() && !isQueueRunning()) {
    const result = defer(plan, inputs, mayBegin);
    if (result !== undefined) return result as never;
  }
  return (plan.run(inputs) ?? plan.recover(inputs)) as never;
};

/** Gives the result of an op. The plan for it is made at the first call of its kind, and found from then on. */
export const apply: Apply = (op, inputs, params) =>
  interceptor === undefined || isTracing()
    ? applyNow(op, inputs, params)
    : interceptor(op, inputs, params, applyNow);
