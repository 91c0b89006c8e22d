// Plans, by their op, their device, the descriptors of their inputs and their params.
import type { Descriptor } from "./descriptor.ts";
import type { Device } from "./devices/device.ts";
import { bucketOf, hashName, Keyed, mix } from "./key.ts";
import type { Plan } from "./plan.ts";
import type { View } from "./view.ts";

/** A key with more values than this would cost more than it saves. */
const MAX_KEY_VALUES = 256;
const MAX_INPUTS = 64;
const BUCKET_BITS = 12;
/** The cache is emptied when its plans have this many steps. Those in use are soon made again. */
const MAX_STEPS = 8192;

export interface Entry {
  readonly hash: number;
  readonly op: Keyed;
  readonly device: Device;
  readonly descriptors: readonly Descriptor[];
  /** The params' names and values, and each list's length and items, in order. */
  readonly key: readonly unknown[];
  /** A composite that cannot be traced has none. */
  readonly plan: Plan | undefined;
  readonly next: Entry | undefined;
}

const buckets = new Array<Entry | undefined>(1 << BUCKET_BITS).fill(undefined);
let steps = 0;

/** Stands before each list in a key. */
const LIST = Symbol();

/** How many more values the key that is being hashed may have. Below 0, it cannot be a key. */
let room = 0;

function hashValue(value: unknown): number {
  if (typeof value === "number") return value | 0;
  if (typeof value === "string") return hashName(value);
  if (typeof value !== "object" || value === null) return value === true ? 1 : 0;
  if (value instanceof Keyed) return value.id;
  // Any other object could change while the key held it.
  room -= Array.isArray(value) ? value.length + 1 : Infinity;
  let hash = 0;
  for (let i = 0; room >= 0 && i < (value as unknown[]).length; i++)
    hash = mix(hash, hashValue((value as unknown[])[i]));
  return hash;
}

function isRecord(params: unknown): params is Record<string, unknown> {
  return (
    typeof params === "object" && params !== null && !(params instanceof Keyed) && !Array.isArray(params)
  );
}

/** Gives undefined for a call that cannot be cached. */
export function hashOf(op: Keyed, inputs: readonly View[], params: unknown): number | undefined {
  let hash = op.id;
  for (let i = 0; i < inputs.length; i++) hash = mix(hash, inputs[i].descriptor.id);
  room = inputs.length > MAX_INPUTS ? -1 : MAX_KEY_VALUES;
  // An instance of a class may hold more than its fields show.
  if (isRecord(params) && params.constructor === Object) {
    for (const name in params) hash = mix(hash, hashValue(params[name]));
  } else hash = mix(hash, hashValue(params));
  return room < 0 ? undefined : hash & 0x3fffffff;
}

function listValue(value: unknown, key: unknown[]): void {
  if (!Array.isArray(value)) {
    key.push(value);
    return;
  }
  key.push(LIST, value.length);
  for (let i = 0; i < value.length; i++) listValue(value[i], key);
}

function listParams(params: unknown): unknown[] {
  const key: unknown[] = [];
  if (!isRecord(params)) listValue(params, key);
  else {
    for (const name in params) {
      key.push(name);
      listValue(params[name], key);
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

function matches({ descriptors, key }: Entry, inputs: readonly View[], params: unknown): boolean {
  if (descriptors.length !== inputs.length) return false;
  for (let i = 0; i < inputs.length; i++) if (descriptors[i] !== inputs[i].descriptor) return false;
  if (params === undefined || params instanceof Keyed) return key.length === 1 && key[0] === params;
  if (!isRecord(params)) return matchValue(params, key, 0) === key.length;
  let at = 0;
  for (const name in params) at = at >= 0 && key[at] === name ? matchValue(params[name], key, at + 1) : -1;
  return at === key.length;
}

export function findEntry(hash: number, op: Keyed, device: Device, inputs: readonly View[], params: unknown) {
  for (let entry = buckets[bucketOf(hash, BUCKET_BITS)]; entry !== undefined; entry = entry.next) {
    if (entry.hash === hash && entry.op === op && entry.device === device && matches(entry, inputs, params))
      return entry;
  }
  return undefined;
}

export function addEntry(
  hash: number,
  op: Keyed,
  device: Device,
  inputs: readonly View[],
  params: unknown,
  plan: Plan | undefined,
): void {
  const weight = 1 + (plan?.steps.length ?? 0);
  if (weight > MAX_STEPS) return;
  steps += weight;
  if (steps > MAX_STEPS) {
    buckets.fill(undefined);
    steps = weight;
  }
  const descriptors = inputs.map(({ descriptor }) => descriptor);
  const bucket = bucketOf(hash, BUCKET_BITS);
  buckets[bucket] = { hash, op, device, descriptors, key: listParams(params), plan, next: buckets[bucket] };
}
