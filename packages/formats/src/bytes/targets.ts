// Writes chunks to whatever a caller may save to.

import { checkCanAllocate } from "@ndkit/engine";
import { ArgumentError, checkFlag, describe } from "@ndkit/primitives";
import { fileError } from "../errors.ts";
import { gzip } from "./gzip.ts";
import { newBytes } from "./input.ts";
import { fileSystem, isLocation, locate } from "./locations.ts";
import { Replacement } from "./replace-file.ts";
import { openNodeStream, openPath, type Sink } from "./sinks.ts";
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

function openTarget(op: string, target: Target): Sink {
  if (isLocation(target)) {
    const location = locate(op, target);
    if (location.isFile) return openPath(location);
    throw new ArgumentError(`${location.label}: expected a path or a file URL; to upload, save to bytes`);
  }
  const label = `${op}: the stream`;
  if (target instanceof WritableStream) {
    if (target.locked) throw new ArgumentError(`${label}: is locked, since something else is writing to it`);
    return { label, identity: target, write: (chunks) => writeToStream(target, chunks) };
  }
  if (fileSystem() && isNodeWritable(target)) return openNodeStream(label, target as NodeJS.WritableStream);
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
async function writeEncoded(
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

/** Writes all of one target's chunks. */
export type Writer = (chunks: Chunks, options?: WriteOptions) => Promise<void>;

/**
 * Runs `write`, which must call each target's writer once. The files among the targets are replaced together
 * once it has succeeded, and otherwise not at all.
 */
export async function writeTogether<T>(
  op: string,
  targets: readonly Target[],
  write: (writers: Writer[]) => Promise<T>,
): Promise<T> {
  const sinks: Sink[] = [];
  const replacements = () => sinks.flatMap(({ replacement }) => replacement ?? []);
  const started: Promise<void>[] = [];
  try {
    for (const target of targets) sinks.push(openTarget(op, target));
    if (new Set(sinks.map(({ identity }) => identity)).size < sinks.length) {
      throw new ArgumentError(`${op}: each file needs a target of its own, received the same one twice`);
    }
    const writers = sinks.map(
      (sink, i): Writer =>
        (chunks, options) => {
          const writing = writeEncoded(sink.label, chunks, wantsGzip(op, targets[i], options), sink.write);
          started.push(writing);
          return writing;
        },
    );
    const result = await write(writers);
    await Replacement.commit(replacements());
    return result;
  } finally {
    await Promise.allSettled(started);
    await Promise.all(replacements().map((replacement) => replacement.release()));
  }
}

/**
 * Writes all the chunks or fails. A file is replaced only once they are all on disk. A stream is ended,
 * or aborted on an error, unless it is the process's standard output or error.
 *
 * @throws {@link FileError} if the target cannot be written, and whatever `chunks` throws.
 */
export function writeChunks(
  op: string,
  target: Target,
  chunks: Chunks,
  options?: WriteOptions,
): Promise<void> {
  return writeTogether(op, [target], ([write]) => write(chunks, options));
}

/** What {@link writeChunks} would write, in a buffer of its own. */
export async function collectChunks(
  op: string,
  chunks: Chunks,
  options?: WriteOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  // Not a Blob, whose `arrayBuffer` in Node makes a third copy on the way.
  const parts: Uint8Array[] = [];
  let size = 0;
  await writeEncoded(op, chunks, checkFlag(op, "gzip", options?.gzip), async (stored) => {
    for await (const part of copies(stored)) {
      parts.push(part);
      size += part.length;
      // Joining them will need as much again.
      checkCanAllocate(op, size);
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
