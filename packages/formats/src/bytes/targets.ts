// Writes chunks to whatever a caller may save to.
import { ArgumentError, checkFlag, describe } from "@ndkit/primitives";
import { fileError } from "../errors.ts";
import { checkRoom, newBytes } from "../room.ts";
import { gzip } from "./gzip.ts";
import { isLocation, locate } from "./locations.ts";
import { replaceFile } from "./replace-file.ts";
import { type Chunks, copies, writeToStream } from "./streams.ts";

/** A Node stream, such as an HTTP response. It is spelt out so that the types do not need Node's. */
export interface NodeWritable {
  /** Takes the next bytes. */
  write(chunk: Uint8Array): unknown;
  /** Called once the file is whole. */
  end(): unknown;
  /** Reports a failure of the stream. */
  on(event: "error", listener: (error: Error) => void): unknown;
}

/** A path, a `file:` URL, a web stream or a Node stream. */
export type Target = string | URL | WritableStream<Uint8Array> | NodeWritable;

/** The options that every writer takes. */
export interface WriteOptions {
  /** Compresses the whole file. By default, only if its name ends in `.gz`. */
  readonly gzip?: boolean;
}

/** Smaller chunks are joined, since each write costs as much as copying this many bytes. */
const BATCH_BYTES = 2 ** 16;

async function* batched(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  const batch = new Uint8Array(BATCH_BYTES);
  let used = 0;
  for await (const chunk of chunks) {
    if (used > 0 && used + chunk.length > BATCH_BYTES) {
      yield batch.subarray(0, used);
      used = 0;
    }
    if (chunk.length >= BATCH_BYTES) {
      yield chunk;
    } else {
      batch.set(chunk, used);
      used += chunk.length;
    }
  }
  if (used > 0) yield batch.subarray(0, used);
}

function isNodeWritable(target: unknown): target is NodeWritable {
  return ["write", "end", "on"].every((method) => typeof Object(target)[method] === "function");
}

function openTarget(op: string, target: Target): { label: string; write(chunks: Chunks): Promise<void> } {
  if (isLocation(target)) {
    const location = locate(op, target);
    if (location.isFile) return { label: location.label, write: (chunks) => replaceFile(location, chunks) };
    throw new ArgumentError(`${location.label}: expected a path or a file URL; to upload, save to bytes`);
  }
  const label = `${op}: the stream`;
  if (target instanceof WritableStream) {
    if (target.locked) throw new ArgumentError(`${label}: is locked, since something else is writing to it`);
    return { label, write: (chunks) => writeToStream(target, chunks) };
  }
  const streams = globalThis.process?.getBuiltinModule?.("node:stream/promises");
  if (streams && isNodeWritable(target)) {
    return { label, write: (chunks) => streams.pipeline(copies(chunks), target as NodeJS.WritableStream) };
  }
  throw new ArgumentError(
    `${op}: expected a path, a file URL or a writable stream to save to, received ${describe(target)}`,
  );
}

/** The path of a target that has one, for its extension to be judged. */
export function pathOf(op: string, target: Target): string | undefined {
  if (!isLocation(target)) return undefined;
  const { address } = locate(op, target);
  return typeof address === "string" ? address : address.pathname;
}

/** Whether what is written to a target is to be compressed: as the option says, or else as its name does. */
export function wantsGzip(op: string, target: Target, options: WriteOptions | undefined): boolean {
  return checkFlag(op, "gzip", options?.gzip, /\.gz$/i.test(pathOf(op, target) ?? ""));
}

/** Runs `write` on the chunks as they are to be stored. An error of their maker is thrown as it is. */
async function deliver(
  label: string,
  chunks: Chunks,
  isGzipped: boolean,
  write: (chunks: Chunks) => Promise<void>,
) {
  let makerFailure: { error: unknown } | undefined;
  async function* watched() {
    try {
      yield* batched(chunks);
    } catch (error) {
      makerFailure = { error };
      throw error;
    }
  }
  try {
    await write(isGzipped ? gzip(watched()) : watched());
  } catch (error) {
    throw makerFailure ? makerFailure.error : fileError(label, "written", error);
  }
}

/**
 * Writes all the chunks or fails. A file is replaced only once they are all on disk. A stream is ended,
 * or aborted on an error.
 *
 * @throws {@link FileError} if the target cannot be written, and whatever `chunks` throws.
 */
export async function writeChunks(op: string, target: Target, chunks: Chunks, options?: WriteOptions) {
  const { label, write } = openTarget(op, target);
  await deliver(label, chunks, wantsGzip(op, target, options), write);
}

/** What {@link writeChunks} would write, in a buffer of its own. */
export async function collectChunks(
  op: string,
  chunks: Chunks,
  options?: WriteOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  let size = 0;
  await deliver(op, chunks, checkFlag(op, "gzip", options?.gzip), async (stored) => {
    for await (const part of copies(stored)) {
      checkRoom(op, part.length);
      parts.push(part);
      size += part.length;
    }
  });
  const bytes = newBytes(op, size);
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}
