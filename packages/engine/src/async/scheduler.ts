// Runs the recorded tasks in order, without holding up the event loop.
//
// The addon's jobs go to its background thread, a stretch of them at a time. All others run on this thread, in slices.
// Memory is allocated only as a job's turn comes, so tasks that wait cost next to nothing.
import type { Addon } from "@ndkit/native";
import { explainJobError } from "../devices/native.ts";
import { bytesAllocated } from "../memory/pool.ts";
import { onNextTurn } from "./next-turn.ts";
import type { Task } from "./task.ts";

const SLICE_MILLISECONDS = 3;
/** Nothing is freed during a stretch, so it ends after allocating this much. */
const MAX_STRETCH_BYTES = 16 * 2 ** 20;
const MAX_STRETCH_JOBS = 256;

interface Stretch {
  readonly addon: Addon;
  /** The task of each job. */
  readonly tasks: readonly Task[];
  hasStopped: boolean;
}

/** In the order of their recording, which is one that they may run in. */
const pending = new Set<Task>();
/** The jobs that the background thread has. They are the next ones of the first tasks. */
let stretch: Stretch | undefined;
let hasBackground: boolean | undefined;
let hasTurn = false;

function end(task: Task): void {
  pending.delete(task);
  task.end();
}

/** Ends a task, and all that depend on its results. */
function fail(task: Task, error: unknown): void {
  task.failure = { error };
  for (const other of pending) {
    other.failure ??= other.writers.find(({ failure }) => failure !== undefined)?.failure;
    if (other.failure === undefined) continue;
    other.spoil();
    end(other);
  }
}

function advance(task: Task, step: () => void): void {
  try {
    step();
  } catch (error) {
    fail(task, error);
  }
  if (task.isComplete && !task.hasEnded) end(task);
}

function canUseBackground(addon: Addon): boolean {
  hasBackground ??=
    !(process.versions.bun || process.versions.deno) &&
    addon.openBackground(() => {
      (stretch as Stretch).hasStopped = true;
      // Node would deliver the end of a short stretch that began here before it turned to anything else.
      wake();
    });
  return hasBackground;
}

/** Lists the next jobs of one batch for as long as they are the addon's, and notes the task of each. */
function listJobs(addon: Addon, batch: object, tasks: Task[]): void {
  const limit = bytesAllocated() + MAX_STRETCH_BYTES;
  let temporaryBytes = 0;
  for (const task of pending) {
    if (task.batch !== batch) return;
    for (let i = task.next; i < task.steps.length; i++) {
      const step = task.steps[i];
      if (step.job.list === undefined || !canUseBackground(addon)) return;
      step.job.list(addon, task.frameFor(step), step.operands);
      for (const { length } of step.allocates) temporaryBytes += length;
      if (tasks.push(task) === MAX_STRETCH_JOBS || bytesAllocated() + temporaryBytes > limit) return;
    }
  }
}

/** Gives false if the next job is not one for the background thread. */
function startStretch(first: Task): boolean {
  const { addon, batch } = first;
  if (addon === undefined) return false;
  const tasks: Task[] = [];
  try {
    listJobs(addon, batch, tasks);
  } catch {
    // Memory is short. If it still is when that job comes first, it fails on this thread.
  }
  if (tasks.length === 0) return false;
  addon.startJobs();
  stretch = { addon, tasks, hasStopped: false };
  return true;
}

/** Waits for the background thread, and moves its tasks on. */
function collectStretch({ addon, tasks }: Stretch): void {
  const { done, checkFailed, error } = addon.collectJobs();
  stretch = undefined;
  for (const task of tasks) if (task.isCancelled && !task.hasEnded) end(task);
  for (const [i, task] of tasks.slice(0, checkFailed ? done + 1 : done).entries()) {
    if (!task.hasEnded) advance(task, () => task.finishStep(i < done));
  }
  if (error !== undefined && !tasks[done].hasEnded) fail(tasks[done], explainJobError(error));
}

function takeTurn(): void {
  hasTurn = false;
  const deadline = performance.now() + SLICE_MILLISECONDS;
  if (stretch?.hasStopped) collectStretch(stretch);
  if (stretch !== undefined) return;
  for (const task of pending) {
    while (!task.hasEnded) {
      if (startStretch(task)) return;
      advance(task, () => task.runPiece());
      if (performance.now() < deadline) continue;
      wake();
      return;
    }
  }
}

function wake(): void {
  if (hasTurn) return;
  hasTurn = true;
  onNextTurn(takeTurn);
}

export function submit(task: Task): void {
  pending.add(task);
}

/** Sees that what has been submitted runs. It does none of the work itself. */
export function start(): void {
  const [first] = pending;
  if (first !== undefined && stretch === undefined && !startStretch(first)) wake();
}

/** Runs these tasks to their end now, with those that they depend on and no others that can be spared. */
export function finish(tasks: Iterable<Task>): void {
  const needed = new Set(tasks);
  for (const task of needed) for (const earlier of [...task.writers, ...task.readers]) needed.add(earlier);
  const lastListed = stretch?.tasks.findLastIndex((task) => needed.has(task)) ?? -1;
  if (stretch !== undefined && lastListed >= 0) {
    stretch.addon.limitJobs(lastListed + 1);
    collectStretch(stretch);
    wake();
  }
  for (const task of [...needed].sort((a, b) => a.order - b.order)) {
    while (!task.hasEnded) advance(task, () => task.runPiece());
  }
}

export function finishAll(): void {
  finish(pending);
}

/** Drops the tasks that nobody claims, unless one that is claimed depends on them. */
export function cancelUnclaimed(): void {
  const needed = new Set<Task>();
  for (const task of [...pending].reverse()) {
    if (task.claims > 0 || needed.has(task)) {
      for (const writer of task.writers) needed.add(writer);
    } else if (!task.isCancelled) {
      task.isCancelled = true;
      task.spoil();
      const listed = stretch?.tasks.indexOf(task) ?? -1;
      if (listed < 0) end(task);
      else stretch?.addon.limitJobs(listed);
    }
  }
}
