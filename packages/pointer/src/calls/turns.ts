// Asynchronous calls take turns. Each has a stack of its own from the moment it starts, and koffi refuses more than 256.

const MAX_STARTED = 128;

let started = 0;
// A queue as two stacks, since taking the first item of a long list is slow.
let arrived: (() => void)[] = [];
let due: (() => void)[] = [];

/** What to wait for, unless the call may start now. */
export function takeTurn(): Promise<void> | undefined {
  if (started === MAX_STARTED) return new Promise((resolve) => arrived.push(resolve));
  started++;
  return undefined;
}

export function passTurn(): void {
  if (due.length === 0) [due, arrived] = [arrived.reverse(), []];
  const next = due.pop();
  if (next === undefined) started--;
  else next();
}
