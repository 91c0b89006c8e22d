// The place of an iterator over counted rows, as JSON. Users store this, so what is written today must always be read.

import { ArgumentError, checkChoice, checkInteger, describe } from "@ndkit/primitives";
import { invalidArgument } from "@ndkit/primitives/internal";
import { Generator, type GeneratorJSON } from "@ndkit/random";
import { hasBatch, type LastBatchHandle } from "./last-batch.ts";
import { type Part, paceOf, type Run, runOf } from "./parts.ts";

/** The options that decide which rows are in which batch. */
export interface EpochSettings extends Part {
  /** The iterator's option of this name. */
  readonly batchSize: number;
  /** The iterator's option of this name. */
  readonly lastBatchHandle: LastBatchHandle;
  /** The iterator's option of this name. */
  readonly shuffle: boolean;
}

/** All that must agree for a place to mean the same rows. */
export interface IterSettings extends EpochSettings {
  /** The rows in all parts together. */
  readonly rows: number;
}

export interface Place {
  /** The epoch's number, from 0. */
  readonly epoch: number;
  /** As it was before it drew this epoch's order. Null without shuffling. */
  readonly generator: GeneratorJSON | null;
  /** The rows that `roll_over` brought into this epoch. */
  readonly carried: readonly number[];
  /** How many of the epoch's rows, those first, have been given out. */
  readonly position: number;
  /** How many are left by the count that all parts share. */
  readonly due: number;
  /** Whether the epoch has reported its end. */
  readonly hasEnded: boolean;
}

/** What `JSON.stringify` writes for an NDArrayIter. */
export interface NDArrayIterJSON extends IterSettings, Place {
  /** That of this form, which `resume` checks. */
  readonly version: 1;
}

/** The key of the method by which a checkpoint checks every iterator's place before it moves any. */
export const PREPARE_RESUME = Symbol("prepareResume");

export interface ResumableIter {
  /** Throws whatever `resume` would. Otherwise it gives a function that goes to the place, and cannot fail. */
  [PREPARE_RESUME](json: never): () => void;
}

export function readCount(op: string, name: string, value: unknown, least: number, most: number): number {
  const count = checkInteger(op, name, value, least);
  if (count <= most) return count;
  throw invalidArgument(op, name, `at most ${most}`, value);
}

export function readCounts(op: string, name: string, list: unknown, least: number, most: number): number[] {
  if (!Array.isArray(list)) throw invalidArgument(op, name, "a list", list);
  return Array.from(list, (value, i) => readCount(op, `${name}[${i}]`, value, least, most));
}

export function readCarried(
  op: string,
  list: unknown,
  settings: EpochSettings,
  { first, count }: Run,
): number[] {
  const carried = readCounts(op, "carried", list, first, first + count - 1);
  if (carried.length === 0 || settings.lastBatchHandle === "roll_over") return carried;
  throw invalidArgument(op, "carried", "an empty list", list);
}

export function readGenerator(json: GeneratorJSON | null, { shuffle }: EpochSettings): GeneratorJSON | null {
  return shuffle ? Generator.fromJSON(json as GeneratorJSON).toJSON() : null;
}

export function otherSetting(op: string, name: string, value: unknown, saved: unknown): ArgumentError {
  return new ArgumentError(
    `${op}: this iterator has ${name} ${describe(value)}, but the place was saved with ${describe(saved)}`,
  );
}

/** @throws {@link ArgumentError} unless `json` is a place that was saved with these settings. */
export function checkSettings<Settings extends EpochSettings>(
  op: string,
  json: Settings & { readonly version: 1 },
  settings: Settings,
): void {
  if (typeof json !== "object" || json === null)
    throw invalidArgument(op, "the place", "the object that toJSON() or JSON.parse gives", json);
  checkChoice(op, "version", json.version, [1]);
  for (const [name, value] of Object.entries(settings)) {
    const saved = json[name as keyof Settings];
    if (saved !== value) throw otherSetting(op, name, value, saved);
  }
}

export function readPlace(op: string, json: NDArrayIterJSON, settings: IterSettings): Place {
  checkSettings(op, json, settings);
  const { rows, numParts, batchSize, lastBatchHandle } = settings;
  const run = runOf(rows, settings);
  const carried = readCarried(op, json.carried, settings, run);
  const position = readCount(op, "position", json.position, 0, carried.length + run.count);
  const dueAtMost = Math.max(0, carried.length + paceOf(rows, numParts, lastBatchHandle) - position);
  const due = readCount(op, "due", json.due, 0, dueAtMost);
  const canHaveEnded = !hasBatch(lastBatchHandle, batchSize, due);
  return {
    epoch: checkInteger(op, "epoch", json.epoch, 0),
    generator: readGenerator(json.generator, settings),
    carried,
    position,
    due,
    hasEnded: checkChoice(op, "hasEnded", json.hasEnded, canHaveEnded ? [false, true] : [false]),
  };
}
