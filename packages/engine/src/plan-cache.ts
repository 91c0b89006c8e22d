// Plans, by their op, their device, the descriptors of their inputs and their params.
import type { Descriptor } from "./descriptor.ts";
import type { Device } from "./devices/device.ts";
import { bucketOf, hashName, Keyed, mix } from "./key.ts";
import type { AnyOp } from "./op.ts";
import type { Plan } from "./plan.ts";
import type { View } from "./view.ts";

/** A key with more values than this would cost more than it saves. */
const MAX_KEY_VALUES = 256;
const MAX_INPUTS = 64;
const BUCKET_BITS = 12;
/** The cache is emptied when its plans have this many steps. Those in use are soon made again. */
const MAX_STEPS = 8192;

interface Entry {
  readonly op: Keyed;
  readonly device: Device;
  readonly descriptors: readonly Descriptor[];
  /** Params that are one value, or else their names and values, and each list's length and items, in order. */
  readonly key: unknown;
  /** A composite that cannot be traced has none. */
  readonly plan: Plan | undefined;
  readonly next: Entry | undefined;
}

const buckets = new Array<Entry | undefined>(1 << BUCKET_BITS).fill(undefined);
let steps = 0;

/** Stands before each list in a key. */
const LIST = Symbol();

/** How many more values the key that is being hashed may have. Below 0, it cannot be a key. */
let valuesLeft = 0;

function hashValue(value: unknown): number {
  if (typeof value === "number") return value | 0;
  if (typeof value === "string") return hashName(value);
  if (typeof value !== "object" || value === null) return value === true ? 1 : 0;
  if (value instanceof Keyed) return value.id;
  // Any other object could change while the key held it.
  valuesLeft -= Array.isArray(value) ? value.length + 1 : Infinity;
  let hash = 0;
  for (let i = 0; valuesLeft >= 0 && i < (value as unknown[]).length; i++)
    hash = mix(hash, hashValue((value as unknown[])[i]));
  return hash;
}

function hashParams(params: object): number {
  // An instance of a class may hold more than its fields show.
  if (params.constructor !== Object) return hashValue(params);
  let hash = 0;
  for (const name in params) hash = mix(hash, hashValue((params as Record<string, unknown>)[name]));
  return hash;
}

function listValue(value: unknown, key: unknown[]): void {
  if (!Array.isArray(value)) {
    key.push(value);
    return;
  }
  key.push(LIST, value.length);
  for (let i = 0; i < value.length; i++) listValue(value[i], key);
}

function listParams(params: object): unknown[] {
  const key: unknown[] = [];
  if (Array.isArray(params)) listValue(params, key);
  else {
    for (const name in params) {
      key.push(name);
      listValue((params as Record<string, unknown>)[name], key);
    }
  }
  return key;
}

/** Where the key goes on after `value`, or -1 if it has something else at that place. */
function matchValue(value: unknown, key: readonly unknown[], at: number): number {
  if (at < 0 || at >= key.length) return -1;
  if (!Array.isArray(value)) return Object.is(value, key[at]) ? at + 1 : -1;
  if (key[at] !== LIST || key[at + 1] !== value.length) return -1;
  at += 2;
  for (let i = 0; i < value.length; i++) at = matchValue(value[i], key, at);
  return at;
}

function matchParams(params: object, key: unknown): boolean {
  if (!Array.isArray(key)) return false;
  if (Array.isArray(params)) return matchValue(params, key, 0) === key.length;
  let at = 0;
  for (const name in params) {
    if (at < 0 || key[at] !== name) return false;
    at = matchValue((params as Record<string, unknown>)[name], key, at + 1);
  }
  return at === key.length;
}

function haveDescriptors(inputs: readonly View[], descriptors: readonly Descriptor[]): boolean {
  if (descriptors.length !== inputs.length) return false;
  for (let i = 0; i < inputs.length; i++) if (descriptors[i] !== inputs[i].descriptor) return false;
  return true;
}

/** Gives undefined for a composite that cannot be traced. */
type Planner = (op: AnyOp, device: Device, inputs: readonly View[], params: unknown) => Plan | undefined;

function keep(hash: number, entry: Omit<Entry, "next">): void {
  const weight = 1 + (entry.plan?.trace.operations.length ?? 0);
  if (weight > MAX_STEPS) return;
  steps += weight;
  if (steps > MAX_STEPS) {
    buckets.fill(undefined);
    steps = weight;
  }
  const { op, device, descriptors, key, plan } = entry;
  const bucket = bucketOf(hash, BUCKET_BITS);
  buckets[bucket] = { op, device, descriptors, key, plan, next: buckets[bucket] };
}

/** A user may change a list after the call, and a plan keeps its params. */
function copyOfValue(value: unknown): unknown {
  return Array.isArray(value) ? Array.from(value, copyOfValue) : value;
}

function copyOf(params: Record<string, unknown>): object {
  const copy: Record<string, unknown> = {};
  for (const name in params) copy[name] = copyOfValue(params[name]);
  return copy;
}

function miss(
  hash: number,
  op: AnyOp,
  device: Device,
  inputs: readonly View[],
  given: unknown,
  make: Planner,
): Plan | undefined {
  if (valuesLeft < 0 || inputs.length > MAX_INPUTS) {
    return op.kind === "composite" ? undefined : make(op, device, inputs, given);
  }
  const isList = Array.isArray(given);
  // The plan and its key must see the same values, whatever getters the params have.
  const params = isOneValue(given) || isList ? copyOfValue(given) : copyOf(given as Record<string, unknown>);
  const key = isOneValue(params) ? params : listParams(params as object);
  const plan = make(op, device, inputs, params);
  keep(hash, { op, device, descriptors: inputs.map(({ descriptor }) => descriptor), key, plan });
  return plan;
}

function isOneValue(params: unknown): boolean {
  return typeof params !== "object" || params === null || params instanceof Keyed;
}

/** The plan for a call, which `make` supplies the first time. A composite whose call cannot be cached has none. */
export function planFor(
  op: AnyOp,
  device: Device,
  inputs: readonly View[],
  params: unknown,
  make: Planner,
): Plan | undefined {
  valuesLeft = MAX_KEY_VALUES;
  const isKeyed = params instanceof Keyed;
  const isOne = isKeyed || typeof params !== "object" || params === null;
  let hash = isKeyed ? params.id : isOne ? hashValue(params) : hashParams(params);
  for (let i = 0; i < inputs.length; i++) hash = mix(hash, inputs[i].descriptor.id);
  hash = mix(hash, op.id) & 0x3fffffff;
  const first = valuesLeft < 0 ? undefined : buckets[bucketOf(hash, BUCKET_BITS)];
  for (let entry = first; entry !== undefined; entry = entry.next) {
    if (entry.op !== op || entry.device !== device || !haveDescriptors(inputs, entry.descriptors)) continue;
    if (isOne ? Object.is(entry.key, params) : matchParams(params, entry.key)) return entry.plan;
  }
  return miss(hash, op, device, inputs, params, make);
}
