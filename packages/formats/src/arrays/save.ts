import { checkCanAllocate, copyView, type View } from "@ndkit/engine";
import type { Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkFlag, checkOptions, isNumeric, LimitError } from "@ndkit/primitives";
import type { Chunks } from "../bytes/streams.ts";
import { collectChunks, pathOf, type Target, type WriteOptions, writeChunks } from "../bytes/targets.ts";
import { writeIdx } from "./idx/idx.ts";
import { byteLengthOf } from "./items.ts";
import { writeNpy } from "./npy/npy.ts";
import { writeNpz } from "./npz.ts";
import type { Outgoing } from "./outgoing.ts";
import { writeParams } from "./params/params.ts";
import { writeSafetensors } from "./safetensors/safetensors.ts";
import { checkMetadata, checkNamedArrays, chooseFormat, type NamedArrays } from "./save-arguments.ts";

interface CommonOptions extends WriteOptions {
  /**
   * By default the items are copied during the call, so the arrays may be changed or disposed straight
   * after it. `false` spares that memory, but then they must be left alone until the promise settles.
   */
  readonly copy?: boolean;
}

/** The options of {@link save} and {@link saveToBytes}. */
export interface SaveOptions extends CommonOptions {
  /** By default, what the file's name ends in, or "npy" where there is no name. */
  readonly format?: "npy" | "idx";
}

/** The options of {@link saveNamed} and {@link saveNamedToBytes}. */
export interface SaveNamedOptions extends CommonOptions {
  /** By default, what the file's name ends in, or "npz" where there is no name. */
  readonly format?: "npz" | "safetensors" | "params";
  /** For .npz only: deflates each array, as `numpy.savez_compressed` does. */
  readonly compress?: boolean;
  /** For safetensors only. */
  readonly metadata?: Readonly<Record<string, string>>;
}

/** Arrays, and how to make a file of them. */
interface Job {
  readonly arrays: readonly Outgoing[];
  readonly copies: boolean;
  encode(arrays: readonly Outgoing[]): Chunks;
}

function jobForOne(op: string, path: string | undefined, x: Operand, options?: SaveOptions): Job {
  checkOptions(op, options, ["format", "gzip", "copy"]);
  const format = chooseFormat(op, options?.format, path, ["npy", "idx"], "saveNamed");
  return {
    arrays: [{ view: toView(op, x) }],
    copies: checkFlag(op, "copy", options?.copy, true),
    encode: ([array]) => (format === "npy" ? writeNpy(op, array) : writeIdx(op, array)),
  };
}

function jobForNamed(
  op: string,
  path: string | undefined,
  named: NamedArrays,
  options?: SaveNamedOptions,
): Job {
  checkOptions(op, options, ["format", "gzip", "copy", "compress", "metadata"]);
  const format = chooseFormat(op, options?.format, path, ["npz", "safetensors", "params"], "save");
  const deflates = checkFlag(op, "compress", options?.compress);
  const metadata = checkMetadata(op, options?.metadata);
  if (deflates && format !== "npz") {
    throw new ArgumentError(`${op}: compress is for npz, but the format is ${format}; gzip works for any`);
  }
  if (metadata !== undefined && format !== "safetensors") {
    throw new ArgumentError(`${op}: only safetensors holds metadata, but the format is ${format}`);
  }
  return {
    arrays: checkNamedArrays(op, named),
    copies: checkFlag(op, "copy", options?.copy, true),
    encode(arrays) {
      if (format === "npz") return writeNpz(op, arrays, deflates);
      return format === "params" ? writeParams(op, arrays) : writeSafetensors(op, arrays, metadata);
    },
  };
}

function checkCanCopy(op: string, arrays: readonly Outgoing[]): void {
  const bytes = arrays.reduce((sum, { view }) => sum + byteLengthOf(view.dtype, view.shape), 0);
  try {
    checkCanAllocate(op, bytes);
  } catch (cause) {
    const advice = "{ copy: false } saves without one";
    throw new LimitError(`${op}: memory cannot hold a copy of ${bytes} bytes; ${advice}`, { cause });
  }
}

/** Takes the copies before its first `await`, and so before the caller can touch the arrays again. */
async function run<T>(op: string, { arrays, copies, encode }: Job, deliver: (chunks: Chunks) => Promise<T>) {
  const taken: View[] = [];
  try {
    if (copies) checkCanCopy(op, arrays);
    const fixed = arrays.map(({ name, view }) => {
      // Text is always copied. That shares the strings, and its writer needs them dense and unchanging.
      if (!copies && isNumeric(view.dtype)) return { name, view };
      const copy = copyView(view);
      taken.push(copy);
      return { name, view: copy };
    });
    return await deliver(encode(fixed));
  } finally {
    for (const { storage } of taken) storage.dispose();
  }
}

/**
 * Writes one array as .npy or IDX, to a file or a stream. A file is replaced only once the new one is
 * whole. A stream is ended, or aborted on an error, but standard output and error stay open.
 *
 * @throws {@link FileError} if the target cannot be written, and `DTypeError` if the format lacks the dtype.
 * @example
 * import { load, save } from "@ndkit/formats";
 * await save("counts.npy", new Int32Array([1, 2]));
 * (await load("counts.npy")).toArray(); // => [1, 2]
 */
export async function save(target: Target, x: Operand, options?: SaveOptions): Promise<void> {
  const op = "save";
  checkArity(op, arguments, 3);
  const job = jobForOne(op, pathOf(op, target), x, options);
  return run(op, job, (chunks) => writeChunks(op, target, chunks, options));
}

/**
 * Writes several arrays as .npz, .safetensors or MXNet .params, in the way that {@link save} does.
 *
 * @example
 * import { loadNamed, saveNamed } from "@ndkit/formats";
 * await saveNamed("model.npz", { w: [[1, 2]], b: [3] });
 * [...(await loadNamed("model.npz")).keys()]; // => ["w", "b"]
 */
export async function saveNamed(
  target: Target,
  arrays: NamedArrays,
  options?: SaveNamedOptions,
): Promise<void> {
  const op = "saveNamed";
  checkArity(op, arguments, 3);
  const job = jobForNamed(op, pathOf(op, target), arrays, options);
  return run(op, job, (chunks) => writeChunks(op, target, chunks, options));
}

/**
 * The bytes that {@link save} would write.
 *
 * @example
 * import { saveToBytes } from "@ndkit/formats";
 * [...(await saveToBytes(new Uint8Array([7]), { format: "idx" }))]; // => [0, 0, 8, 1, 0, 0, 0, 1, 7]
 */
export async function saveToBytes(x: Operand, options?: SaveOptions): Promise<Uint8Array<ArrayBuffer>> {
  const op = "saveToBytes";
  checkArity(op, arguments, 2);
  return run(op, jobForOne(op, undefined, x, options), (chunks) => collectChunks(op, chunks, options));
}

/**
 * The bytes that {@link saveNamed} would write.
 *
 * @example
 * import { saveNamedToBytes } from "@ndkit/formats";
 * (await saveNamedToBytes({ w: new Float32Array([1, 2]) }, { format: "params" })).length; // => 81
 */
export async function saveNamedToBytes(
  arrays: NamedArrays,
  options?: SaveNamedOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const op = "saveNamedToBytes";
  checkArity(op, arguments, 2);
  return run(op, jobForNamed(op, undefined, arrays, options), (chunks) => collectChunks(op, chunks, options));
}
