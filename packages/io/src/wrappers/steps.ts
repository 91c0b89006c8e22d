// Lets one routine serve iterators that answer at once and those that answer with promises. It is written
// as a generator, with `yield* answer(x)` where an async function would have `await x`.

export type Steps<T> = Generator<unknown, T, unknown>;

export function* answer<T>(value: T | Promise<T>): Steps<T> {
  return (yield value) as T;
}

export function runNow<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

export async function runAwaiting<T>(steps: Steps<T>): Promise<T> {
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
  return step.value;
}
