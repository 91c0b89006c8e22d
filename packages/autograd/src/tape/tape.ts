// Records the ops that a function applies to tracked arrays, and runs their rules in reverse.
//
// Tapes nest as interceptors do. Each hands every op on to the one outside it, and the rules are ops too, so an outer
// tape sees both passes of an inner one and never mistakes its variables for its own.
import {
  apply,
  copyView,
  describeDense,
  GradientError,
  type Interceptor,
  intercept,
  type Op,
  ops,
  type Recompute,
  Snapshot,
  type Storage,
  View,
  type Vjp,
} from "@ndkit/engine";
import { isInexact, realDType } from "@ndkit/primitives";
import { withSubgradientAtZero } from "../rules/norms.ts";
import { gradientOf } from "../rules/ops.ts";
import { freeingScratch } from "./scratch.ts";
import { type Use, Variable } from "./variable.ts";

type AnyOp = Op<unknown, unknown>;

/** A stretch of the forward pass that leaves no records, since it will run again. */
export interface CheckpointScope {
  /** The cells from outside that it read, and their variables then. */
  readonly reads: Map<Cell, Variable>;
  isOver: boolean;
}

/** What an array and its views share on one tape. A write gives it another variable. */
export interface Cell {
  variable: Variable;
  /** Whether it is keyed by view, not by storage. That tells an argument from the same array in a closure, without a copy. */
  readonly isAlias: boolean;
  readonly scope: CheckpointScope | undefined;
  /** Whether its items were changed through a view that does not share this cell. */
  isStale: boolean;
}

/** A value saved for the backward pass. `outer` has its variable on each outer tape, to track the snapshot's copy too. */
export interface Saved {
  readonly view: View;
  readonly snapshot: Snapshot;
  readonly outer: readonly (readonly [Tape, Variable])[] | undefined;
}

/** A rule whose params may own something. Each record retains them, and releases them when it goes. */
export interface Rule<Params> extends Vjp<Params> {
  retain?(params: Params): void;
  release?(params: Params): void;
}

interface Entry {
  readonly rule: Rule<unknown>;
  readonly params: unknown;
  readonly uses: readonly Use[];
  readonly results: readonly Variable[];
  readonly saved: readonly (Saved | undefined)[];
  readonly writes: boolean;
}

const NOTHING: readonly never[] = [];

/** A view of less than this share of an array that gets written to is saved as a copy, or each write would copy all. */
const MIN_HELD_SHARE = 1 / 8;

let current: Tape | undefined;

/** The innermost tape that is recording. */
export function currentTape(): Tape | undefined {
  return current;
}

/** A tape and those outside it, innermost first. */
export function tapesFrom(innermost: Tape | undefined): Tape[] {
  const tapes: Tape[] = [];
  for (let tape = innermost; tape !== undefined; tape = tape.parent) tapes.push(tape);
  return tapes;
}

/** Params can be a user's options, which may change before the backward pass. */
function copyOfParams(params: unknown): unknown {
  if (params?.constructor !== Object) return Array.isArray(params) ? params.slice() : params;
  const copy: Record<string, unknown> = { ...params };
  for (const name in copy) if (Array.isArray(copy[name])) copy[name] = copy[name].slice();
  return copy;
}

/** Whether a snapshot will not do. Exposed memory can change unseen, and text is not copied on a write. */
export function isSavedAsCopy({ storage, descriptor }: View): boolean {
  const isSmallPart =
    storage.version > 0 && descriptor.size * descriptor.unit < MIN_HELD_SHARE * storage.byteLength;
  return storage.isExposed || descriptor.isText || isSmallPart;
}

function restore({ view, snapshot, outer }: Saved): View {
  const items = snapshot.read();
  if (items !== view) for (const [tape, variable] of outer ?? NOTHING) tape.alias(items, variable);
  return items;
}

function release({ rule, params, saved }: Entry): void {
  for (let i = 0; i < saved.length; i++) saved[i]?.snapshot.release();
  rule.release?.(params);
}

function pull({ rule, params, uses, results, saved, writes }: Entry): void {
  let isReached = false;
  for (let i = 0; i < results.length; i++) isReached ||= results[i].hasCotangent;
  if (!isReached) return;
  const given = new Array<View>(results.length);
  for (let i = 0; i < results.length; i++) given[i] = writes ? results[i].region(uses[0]) : results[i].take();
  const values = new Array<View | undefined>(saved.length);
  for (let i = 0; i < saved.length; i++) values[i] = saved[i] && restore(saved[i] as Saved);
  const cotangents = rule.pull(given, values as View[], params, uses);
  if (writes) results[0].handBack(uses[0].variable);
  for (let i = 0; i < uses.length; i++) {
    const cotangent = cotangents[i];
    if (cotangent !== undefined) uses[i].variable?.add(uses[i], cotangent);
  }
}

export class Tape {
  /** The tape that was recording when this one last began to. */
  parent: Tape | undefined;
  scope: CheckpointScope | undefined;
  #outer: Interceptor | undefined;
  #entries: Entry[] = [];
  // These are weak, so that an array which no rule needs can die in the forward pass.
  readonly #cells = new WeakMap<Storage, Cell>();
  readonly #aliases = new WeakMap<View, Cell>();
  readonly #arguments = new Map<Storage, Cell[]>();
  readonly #recompute: Recompute;

  constructor(recompute: Recompute) {
    this.#recompute = recompute;
  }

  /** Calls `f`, and records what it does. */
  record<Result>(f: () => Result): Result {
    this.parent = current;
    this.#outer = intercept(this.#intercept);
    current = this;
    try {
      return f();
    } finally {
      this.#suspend();
    }
  }

  #suspend(): void {
    intercept(this.#outer);
    current = this.parent;
  }

  #resume(): void {
    intercept(this.#intercept);
    current = this;
  }

  cellOf(view: View): Cell | undefined {
    return this.#aliases.get(view) ?? this.#cells.get(view.storage);
  }

  /** Tracks one view, and those that are made from it. */
  alias(view: View, variable: Variable): Cell {
    const cell = { variable, isAlias: true, scope: undefined, isStale: false };
    this.#aliases.set(view, cell);
    return cell;
  }

  /** Tracks a contiguous view as an argument. */
  watch(view: View): Cell {
    const cell = this.alias(view, new Variable(view.descriptor, view.offset));
    const others = this.#arguments.get(view.storage);
    if (others === undefined) this.#arguments.set(view.storage, [cell]);
    else others.push(cell);
    return cell;
  }

  /** Tracks a new array. */
  track(view: View): Variable {
    const variable = new Variable(view.descriptor, view.offset);
    if (isInexact(view.dtype))
      this.#cells.set(view.storage, { variable, isAlias: false, scope: this.scope, isStale: false });
    return variable;
  }

  /** @throws {@link GradientError} for a tracked view whose items may not be those that were recorded. */
  use(view: View): Use {
    const { descriptor, offset, storage } = view;
    const cell = this.cellOf(view);
    if (cell === undefined) return { descriptor, offset, variable: undefined, isWanted: false };
    const { variable } = cell;
    if (cell.isStale || cell.scope?.isOver || storage.isExposed) throw untrackable(cell);
    const { dtype } = variable.descriptor;
    if (dtype !== descriptor.dtype && realDType(dtype) !== realDType(descriptor.dtype))
      throw reinterpreted(dtype, descriptor.dtype);
    if (this.scope !== cell.scope) this.scope?.reads.set(cell, variable);
    return { descriptor, offset, variable, isWanted: true };
  }

  readonly #intercept: Interceptor = (op, inputs, params, proceed) => {
    if (op.kind === "movement") return this.#move(op as AnyOp, inputs, params) as never;
    for (let i = 0; i < inputs.length; i++) {
      if (this.cellOf(inputs[i]) !== undefined)
        return this.#differentiate(op as AnyOp, inputs, params) as never;
    }
    if (op.traits.writes) this.#noteWrite(inputs[0], undefined);
    return this.#outer === undefined ? proceed(op, inputs, params) : this.#pass(op, inputs, params);
  };

  /** Applies an op as if this tape were not there. */
  #pass<Params, Result>(op: Op<Params, Result>, inputs: readonly View[], params: Params): Result {
    this.#suspend();
    try {
      return apply(op, inputs, params);
    } finally {
      this.#resume();
    }
  }

  #move(op: AnyOp, inputs: readonly View[], params: unknown): View {
    const source = inputs[0];
    const moved = (
      this.#outer === undefined ? op.evaluate(inputs, params) : this.#pass(op, inputs, params)
    ) as View;
    if (
      op === (ops.bitcast as AnyOp) &&
      realDType(moved.dtype) !== realDType(source.dtype) &&
      this.cellOf(source) !== undefined
    ) {
      throw reinterpreted(source.dtype, moved.dtype);
    }
    const cell = this.#aliases.get(source);
    if (cell !== undefined) this.#aliases.set(moved, cell);
    return moved;
  }

  #differentiate(op: AnyOp, inputs: readonly View[], params: unknown): unknown {
    const gradient = gradientOf(op, inputs, params);
    if (gradient === undefined) return op.evaluate(inputs, params);
    if (gradient === "norm") return withSubgradientAtZero(op.evaluate(inputs, params) as View);
    if (gradient === "constant") return this.#pass(op, inputs, params);
    if ("pull" in gradient) return this.#recordOp(op, inputs, params, gradient);
    if ("refusal" in gradient)
      throw new GradientError(`${gradient.refusal}; pass stopGradient(x) to treat x as a constant`);
    return gradient.compose(inputs, params, this.#recompute);
  }

  #recordOp(op: AnyOp, inputs: readonly View[], params: unknown, rule: Rule<unknown>): unknown {
    const uses = new Array<Use>(inputs.length);
    for (let i = 0; i < inputs.length; i++) uses[i] = this.use(inputs[i]);
    const writes = op.traits.writes === true;
    if (writes) this.#checkWritable(inputs[0]);
    this.#suspend();
    try {
      const result = apply(op, inputs, params);
      const views = result instanceof View ? [result] : (result as View[]);
      const results = new Array<Variable>(views.length);
      for (let i = 0; i < views.length; i++)
        results[i] = writes ? this.#overwrite(inputs[0], uses) : this.track(views[i]);
      if (this.scope === undefined) {
        const saved = this.#saveAll(rule.save?.(inputs, views, uses) ?? NOTHING);
        this.#entries.push({ rule, params: copyOfParams(params), uses, results, saved, writes });
        rule.retain?.(params);
      }
      return result;
    } finally {
      this.#resume();
    }
  }

  /** Saves the inputs of a call that has yet to run, for {@link recordCall}. */
  keep(views: readonly View[]): Saved[] {
    // An observer may lie above this tape.
    const top = intercept(undefined);
    this.#suspend();
    try {
      return views.map((view) => this.#save(view));
    } finally {
      this.#resume();
      intercept(top);
    }
  }

  /** Records a call that gave the new arrays `views`. Its rule gets the inputs that were kept, and then those. */
  recordCall(
    rule: Rule<unknown>,
    uses: readonly Use[],
    kept: readonly Saved[],
    views: readonly View[],
  ): void {
    const results = views.map((view) => this.track(view));
    const saved = [...kept, ...this.keep(views)];
    this.#entries.push({ rule, params: undefined, uses, results, saved, writes: false });
  }

  #saveAll(views: readonly (View | undefined)[]): readonly (Saved | undefined)[] {
    if (views.length === 0) return NOTHING;
    const saved = new Array<Saved | undefined>(views.length);
    for (let i = 0; i < views.length; i++) saved[i] = views[i] && this.#save(views[i] as View);
    return saved;
  }

  #save(given: View): Saved {
    const view = isSavedAsCopy(given) ? copyView(given) : given;
    let outer: [Tape, Variable][] | undefined;
    for (let tape = this.parent; tape !== undefined; tape = tape.parent) {
      const variable = tape.cellOf(view)?.variable;
      if (variable !== undefined) outer = [...(outer ?? NOTHING), [tape, variable]];
    }
    return { view, snapshot: new Snapshot(view), outer };
  }

  #checkWritable(target: View): void {
    const cell = this.cellOf(target);
    if (cell === undefined || this.scope === undefined || cell.scope === this.scope) return;
    throw new GradientError(
      "checkpoint: the function runs twice, so it may not write to a tracked array that it did not make",
    );
  }

  /** Gives the target of a write its next variable. */
  #overwrite(target: View, uses: readonly Use[]): Variable {
    const { storage, dtype, descriptor } = target;
    let cell = this.cellOf(target);
    if (cell === undefined) {
      const whole = storage.byteLength % descriptor.unit === 0 ? dtype : realDType(dtype);
      const length = Math.floor(storage.byteLength / describeDense(whole, NOTHING).unit);
      cell = {
        variable: new Variable(describeDense(whole, [length]), 0),
        isAlias: false,
        scope: this.scope,
        isStale: false,
      };
      this.#cells.set(storage, cell);
    } else {
      cell.variable = new Variable(cell.variable.descriptor, cell.variable.offset);
    }
    this.#noteWrite(target, cell);
    // The caller's own views of an argument would show tracked items as constants.
    if (cell.isAlias && uses.some((use, i) => i > 0 && use.isWanted))
      this.#cells.set(storage, { ...cell, isAlias: false, isStale: true });
    return cell.variable;
  }

  #noteWrite({ storage }: View, through: Cell | undefined): void {
    for (const cell of this.#arguments.get(storage) ?? NOTHING) cell.isStale ||= cell !== through;
  }

  /** The backward pass: runs the rules in reverse, and drops each record as it goes. */
  backward(): void {
    for (let entry = this.#entries.pop(); entry !== undefined; entry = this.#entries.pop()) {
      try {
        freeingScratch(pull, entry);
      } finally {
        release(entry);
      }
    }
  }

  /** As `backward`, but it can run again. */
  replay(): void {
    const entries = this.#entries;
    try {
      for (let i = entries.length - 1; i >= 0; i--) freeingScratch(pull, entries[i]);
    } catch (error) {
      for (const { results } of entries) for (const result of results) result.clear();
      throw error;
    }
  }

  /** Calls `f` with the records so far set aside. */
  withOwnRecords(f: () => void): void {
    const entries = this.#entries;
    this.#entries = [];
    try {
      f();
    } finally {
      this.discard();
      this.#entries = entries;
    }
  }

  discard(): void {
    for (const entry of this.#entries.splice(0)) release(entry);
  }
}

function untrackable({ isStale, scope }: Cell): GradientError {
  if (isStale) {
    return new GradientError(
      "grad: an argument's memory was written through one array and then read through another, such as the argument and the same array in a closure; use just one of them",
    );
  }
  return new GradientError(
    scope?.isOver
      ? "checkpoint: a tracked array left the function other than as its result; return it"
      : "grad: a tracked array shares its memory with a typed array or a pointer, where writes cannot be seen; read it with toTypedArray() instead of data, and do not write tracked values to such an array",
  );
}

function reinterpreted(from: string, to: string): GradientError {
  return new GradientError(
    `view: the bits of a tracked ${from} array have no gradient as ${to}; pass stopGradient(x) to treat x as a constant`,
  );
}
