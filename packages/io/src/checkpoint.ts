// A training run as one safetensors file. Arrays go under their dotted names. A generator or an iterator goes under its
// name too, as the UTF-8 bytes of its JSON. Users store this, so what is written today must always be read.
import { tree } from "@ndkit/autograd";
import { matchArrays, namedArrays, namedOpaques } from "@ndkit/autograd/internal";
import {
  loadNamed,
  type ReadOptions,
  type SaveNamedOptions,
  type Source,
  saveNamed,
  type Target,
} from "@ndkit/formats";
import { isPlainObject, readOptionNames } from "@ndkit/formats/internal";
import { asarray, type NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkArity, checkFlag, checkOptions, describe } from "@ndkit/primitives";
import { Generator } from "@ndkit/random";
import { DataIter } from "./base/data-iter.ts";
import { PREPARE_RESUME, type ResumableIter } from "./epochs/saved-place.ts";

/** The options of {@link saveCheckpoint}. `loadHeader` gives the metadata back. */
export type SaveCheckpointOptions = Pick<SaveNamedOptions, "metadata" | "copy">;

/** The options of {@link loadCheckpoint}. */
export interface LoadCheckpointOptions extends ReadOptions {
  /** Whether the file may hold more than is asked for, as when only the model is wanted. */
  readonly allowExtra?: boolean;
}

type Resumable = Generator | ResumableIter;

const isResumable = (value: unknown): value is Resumable =>
  value instanceof Generator || (value instanceof DataIter && PREPARE_RESUME in value);

interface Parts {
  readonly arrays: Map<string, NDArray>;
  readonly resumables: Map<string, Resumable>;
}

function partsOf(op: string, run: unknown): Parts {
  const arrays = namedArrays(op, run);
  const resumables = new Map<string, Resumable>();
  for (const [name, value] of namedOpaques(op, run)) {
    if (isResumable(value)) {
      if (arrays.has(name) || resumables.has(name))
        throw new ArgumentError(`${op}: two parts of the run have the name ${describe(name)}`);
      resumables.set(name, value);
    } else if (value instanceof DataIter) {
      throw new ArgumentError(
        `${op}: expected an NDArrayIter, a DatasetIter or a RecordIter, which can resume, but ${describe(name)} is of class ${value.constructor.name}`,
      );
    }
  }
  const names = [...arrays.keys(), ...resumables.keys()];
  if (names.length === 0)
    throw new ArgumentError(`${op}: expected a run such as { model, optimiser }, received ${describe(run)}`);
  // Deeper values are the settings of layers. One at the top, such as `epoch: 3`, was meant to be saved.
  for (const [key, value] of isPlainObject(run) ? Object.entries(run as object) : []) {
    if (names.some((name) => name === key || name.startsWith(`${key}.`))) continue;
    throw new ArgumentError(
      `${op}: expected arrays, generators or iterators in ${describe(key)}, received ${describe(value)}; ` +
        "keep a number in an array, and text in the option metadata",
    );
  }
  return { arrays, resumables };
}

/** Those on the cpu are copied too, since training may go on while the others are read. */
async function hostCopiesOf(arrays: Parts["arrays"]): Promise<Parts["arrays"]> {
  return new Map(
    await Promise.all(Array.from(arrays, async ([name, array]) => [name, await array.toHost()] as const)),
  );
}

/**
 * Writes the arrays, random generators and iterators of a tree to one safetensors file, as they are at the call.
 * They may lie on a GPU. A file is replaced only once the new one is whole.
 *
 * @throws {@link ArgumentError} for an iterator that has no `resume`, or a field of `run` that has nothing to save.
 * @example
 * import { loadCheckpoint, saveCheckpoint } from "@ndkit/io";
 * import { array } from "@ndkit/ndarray";
 * import { defaultRng } from "@ndkit/random";
 * await saveCheckpoint("run.safetensors", { w: array([1, 2]), rng: defaultRng(42) });
 * const { w, rng } = await loadCheckpoint("run.safetensors", { w: array([0, 0]), rng: defaultRng() });
 * [w.toArray(), rng.random().item()]; // => [[1, 2], 0.7739560485559633]
 */
export async function saveCheckpoint(
  target: Target,
  run: object,
  options?: SaveCheckpointOptions,
): Promise<void> {
  const op = "saveCheckpoint";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["metadata", "copy"]);
  const { arrays, resumables } = partsOf(op, run);
  for (const [name, resumable] of resumables)
    arrays.set(name, asarray(new TextEncoder().encode(JSON.stringify(resumable))));
  const isOnHost = [...arrays.values()].every(({ device }) => device === "cpu");
  return saveNamed(target, isOnHost ? arrays : await hostCopiesOf(arrays), {
    ...options,
    format: "safetensors",
  });
}

/** Throws whatever `resume` would, so that no part is changed unless all can be. The result then resumes. */
function prepareResume(resumable: Resumable, text: string): () => void {
  if (!(resumable instanceof Generator)) return resumable[PREPARE_RESUME](JSON.parse(text) as never);
  const json = Generator.fromJSON(JSON.parse(text)).toJSON();
  return () => resumable.resume(json);
}

/** For each generator and iterator, the function that restores it. */
function readStates(op: string, { resumables }: Parts, saved: Map<string, NDArray>): (() => void)[] {
  const states = new Map<Resumable, string>();
  const restorers: (() => void)[] = [];
  const faults: string[] = [];
  for (const [name, resumable] of resumables) {
    const bytes = saved.get(name) as NDArray;
    try {
      if (bytes.dtype !== "uint8") throw new ArgumentError(`expected uint8, received ${bytes.dtype}`);
      const text = new TextDecoder().decode(bytes.toTypedArray());
      restorers.push(prepareResume(resumable, text));
      if ((states.get(resumable) ?? text) !== text)
        throw new ArgumentError("it is one object with an earlier part, but they were saved as two");
      states.set(resumable, text);
    } catch (error) {
      if (!(error instanceof ArgumentError || error instanceof SyntaxError)) throw error;
      faults.push(`${JSON.stringify(name)} cannot be restored (${error.message})`);
    }
  }
  if (faults.length > 0) throw new ArgumentError(`${op}: ${faults.join("; ")}`);
  return restorers;
}

/**
 * Restores in place all that {@link saveCheckpoint} wrote, and gives `run`. If it fails, nothing has changed.
 *
 * @throws an error that lists every missing, extra and misshapen name, and {@link ArgumentError} if an iterator was saved
 * with other settings, or if arrays that are tied in `run` were saved with different items.
 */
export async function loadCheckpoint<Run extends object>(
  source: Source,
  run: Run,
  options?: LoadCheckpointOptions,
): Promise<Run> {
  const op = "loadCheckpoint";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["allowExtra", ...readOptionNames]);
  const { allowExtra, ...reading } = options ?? {};
  const allowsExtra = checkFlag(op, "allowExtra", allowExtra);
  const parts = partsOf(op, run);
  const saved = await loadNamed(source, reading);

  const expected = new Map<string, Pick<NDArray, "shape">>(parts.arrays);
  // JSON may have any length.
  for (const name of parts.resumables.keys()) expected.set(name, { shape: [saved.get(name)?.size ?? 0] });
  if (allowsExtra) for (const name of saved.keys()) if (!expected.has(name)) saved.delete(name);
  matchArrays(op, expected, saved);
  const restorers = readStates(op, parts, saved);

  for (const name of parts.resumables.keys()) saved.delete(name);
  tree.assign(parts.arrays, saved);
  for (const restore of restorers) restore();
  return run;
}
