// Which open scopes belong to the code that is running: those of the functions on the stack, and of the functions that
// are awaiting it.
//
// AsyncLocalStorage cannot tell. What an async function enters there stays entered in its caller, which carries on at
// the first `await` as another task. So promise hooks follow each `await`, and the stack says whose it is.

export interface Scope {
  /** Takes over a new owner's reference, and returns whether it did. */
  take(pointer: object): boolean;
}

interface Entry {
  readonly scope: Scope;
  isOpen: boolean;
  /** The function that it belongs to. One that simply returns leaves it to its caller. */
  owner: string;
  /** Whether that is suspended at an `await`. */
  isSuspended: boolean;
  /** Whether that has started asynchronous work in this job, after which it takes the scope along if it returns. */
  hasChained: boolean;
  /** The generator that it was opened in. No hook marks a `yield`, so it counts only while that is on the stack. */
  generator: GeneratorFrame | undefined;
}

interface GeneratorFrame {
  readonly name: string;
  /** Where in the function it stood. */
  readonly position: number;
}

/** What a promise's continuation starts with. */
interface Context {
  readonly inherited: readonly Entry[];
  /** Those whose function it resumes. */
  readonly resumed: readonly Entry[];
}

/** The entries that the running job opened or inherited, innermost last. */
let current: readonly Entry[] = [];
/** Those whose functions are on the stack, with the depth of each. */
const running = new Map<Entry, number>();
const contexts = new WeakMap<Promise<unknown>, Context>();
let lastMade: WeakKey | undefined;
let openCount = 0;
let stopHooks: (() => void) | undefined;
let isJobEndQueued = false;

/** The frames below `top`, innermost first, and then those that await them. There are none if `Error` is frozen. */
function callSites(top: object): NodeJS.CallSite[] {
  const { stackTraceLimit, prepareStackTrace } = Error;
  const trace: { stack?: unknown } = {};
  Reflect.set(Error, "stackTraceLimit", Infinity);
  Reflect.set(Error, "prepareStackTrace", (_: unknown, sites: unknown) => sites);
  try {
    Error.captureStackTrace(trace, top as () => void);
    return Array.isArray(trace.stack) ? trace.stack : [];
  } finally {
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
    Reflect.set(Error, "prepareStackTrace", prepareStackTrace);
  }
}

const functionOf = (site: NodeJS.CallSite) =>
  `${site.getFileName()}:${site.getEnclosingLineNumber?.()}:${site.getEnclosingColumnNumber?.()}`;

const sitesBelow = (top: object) => callSites(top).filter((site) => !site.isAsync());
const stackBelow = (top: object): string[] => sitesBelow(top).map(functionOf);

const RESUMERS: readonly (string | null)[] = ["next", "return", "throw"];

/** The innermost generator. It is told by its caller, which is one of the built-in methods that resume it. */
function generatorAmong(sites: NodeJS.CallSite[]): GeneratorFrame | undefined {
  const resumer = sites.findIndex(
    (site) => site.getLineNumber() === null && RESUMERS.includes(site.getFunctionName()),
  );
  if (resumer < 1) return undefined;
  return { name: functionOf(sites[resumer - 1]), position: sites[resumer - 1].getPosition() };
}

/** Whether an entry's generator is running. If two runs of it have opened a scope, the stack cannot say which is. */
function isInGenerator({ name, position }: GeneratorFrame): boolean {
  const runs = current.filter(
    ({ isOpen, generator }) => isOpen && generator?.name === name && generator.position === position,
  );
  return runs.length === 1 && stackBelow(isInGenerator).includes(name);
}

const awaiters = (): string[] =>
  callSites(awaiters)
    .filter((site) => site.isAsync())
    .map(functionOf);

/** Where an entry's owner is in `stack`, or would be. It is -1 for one that is not running. */
const indexOfOwner = (entry: Entry, stack: string[]) =>
  stack.length - (running.get(entry) ?? stack.length + 1);

/** Leaves out the scopes of functions that have returned, and will carry on in a `then`. */
function dropReturned(stack: string[]): void {
  for (const entry of running.keys()) {
    if (!entry.hasChained || stack[indexOfOwner(entry, stack)] === entry.owner) continue;
    running.delete(entry);
    current = current.filter((other) => other !== entry);
  }
}

/** Leaves out the scopes of generators that have yielded. Whichever task resumes one, no hook says so. */
function dropYielded(stack: string[]): void {
  for (const entry of running.keys()) {
    if (entry.generator === undefined || stack.includes(entry.generator.name)) continue;
    running.delete(entry);
    current = current.filter((other) => other !== entry);
  }
}

/** Whether an entry's owner has been called again. A later trace could not tell the two calls apart. */
function isInSecondCall(entry: Entry, stack: string[]): boolean {
  const innermost = stack.indexOf(entry.owner);
  return innermost >= 0 && (!running.has(entry) || innermost < indexOfOwner(entry, stack));
}

/** A promise with a parent comes from `await` or `then`. The latter adds a frame, and so suspends nothing. */
function init(promise: Promise<unknown>, parent: Promise<unknown> | undefined): void {
  // To await what is not a native promise, V8 makes one, and at once another for the continuation.
  const wrapped = parent !== undefined && parent === lastMade ? contexts.get(parent) : undefined;
  lastMade = undefined;
  if (wrapped !== undefined) {
    contexts.set(promise, wrapped);
    contexts.delete(parent as Promise<unknown>);
  } else if (parent !== undefined && current.length > 0) {
    const stack = stackBelow(init);
    dropReturned(stack);
    dropYielded(stack);
    const resumed = current.filter((entry) => running.has(entry) && indexOfOwner(entry, stack) <= 0);
    const inherited = current.filter((entry) => entry.isOpen && !isInSecondCall(entry, stack));
    contexts.set(promise, { inherited, resumed });
    for (const entry of running.keys()) entry.hasChained = true;
    for (const entry of resumed) {
      Object.assign(entry, { owner: stack[0], isSuspended: true, generator: undefined });
      running.delete(entry);
    }
    current = current.filter((entry) => !resumed.includes(entry));
    if (resumed.length > 0) lastMade = promise;
  }
}

function endJob(): void {
  current = [];
  running.clear();
  lastMade = undefined;
}

function before(promise: Promise<unknown>): void {
  endJob();
  const { inherited = [], resumed = [] } = contexts.get(promise) ?? {};
  current = inherited;
  for (const entry of resumed) {
    Object.assign(entry, { isSuspended: false, hasChained: false });
    if (entry.isOpen) running.set(entry, stackBelow(before).length + 1);
  }
}

function startHooks(): () => void {
  try {
    const { promiseHooks } = process.getBuiltinModule("node:v8");
    return promiseHooks.createHook({ init, before, after: endJob }) as () => void;
  } catch {
    // In a runtime that has none, a scope takes pointers only until its job ends.
    return () => {};
  }
}

/** Opens a scope for the function that called `opener`, and returns the function that closes it. */
export function enterScope(scope: Scope, opener: object): () => void {
  const sites = sitesBelow(opener);
  const stack = sites.map(functionOf);
  const entry: Entry = {
    scope,
    isOpen: true,
    owner: stack[0],
    isSuspended: false,
    hasChained: false,
    generator: generatorAmong(sites),
  };
  current = [...current, entry];
  running.set(entry, stack.length);
  openCount++;
  stopHooks ??= startHooks();
  // No hook marks the end of a timer's callback, or of a script.
  if (!isJobEndQueued) {
    isJobEndQueued = true;
    queueMicrotask(() => {
      isJobEndQueued = false;
      endJob();
    });
  }
  return () => {
    if (!entry.isOpen) return;
    entry.isOpen = false;
    running.delete(entry);
    current = current.filter((other) => other !== entry);
    if (--openCount > 0) return;
    stopHooks?.();
    stopHooks = undefined;
  };
}

/** The open scopes of the running task, innermost first. */
export function* scopesOfTask(): Generator<Scope> {
  if (current.some((entry) => entry.hasChained && running.has(entry))) dropReturned(stackBelow(stackBelow));
  let awaiting: string[] | undefined;
  for (const entry of current.toReversed()) {
    if (entry.generator && !isInGenerator(entry.generator)) continue;
    if (running.has(entry)) yield entry.scope;
    else if (entry.isOpen && entry.isSuspended) {
      // What was started within the scope, and is not awaited there, is a task of its own.
      awaiting ??= awaiters();
      if (awaiting.includes(entry.owner)) yield entry.scope;
    }
  }
}

/** Passes a new owner's reference to the innermost scope that accepts it, and returns whether there was one. */
export function handToScope(pointer: object): boolean {
  if (current.length > 0) for (const scope of scopesOfTask()) if (scope.take(pointer)) return true;
  return false;
}
