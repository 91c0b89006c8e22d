// What a path or a Node stream turns out to be, and so how it is written to.

import { Semaphore } from "@ndkit/primitives/internal";
import { FileError, unless } from "../errors.ts";
import { type FileSystem, fileSystem, type Location } from "./locations.ts";
import { Replacement, writeError } from "./replace-file.ts";
import { type Chunks, copies } from "./streams.ts";

/** What every kind of target is reduced to. */
export interface Sink {
  readonly label: string;
  /** The same for two ways of naming one target. */
  readonly identity: unknown;
  write(chunks: Chunks): Promise<void>;
  /** For a regular file, which `write` leaves as it was. */
  readonly replacement?: Replacement;
}

/** Linux follows no more. */
const MAX_LINKS = 40;
const STANDARD_PATHS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];
const DESCRIPTOR_PATH = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd\/(\d+)$/;

/** For each target that is written in place, while it is: saves take turns there, or their bytes would mix. */
const busy = new Map<unknown, { saves: number; mutex: Semaphore }>();

function inPlace(label: string, identity: unknown, write: Sink["write"]): Sink {
  return {
    label,
    identity,
    write(chunks) {
      const queue = busy.get(identity) ?? { saves: 0, mutex: new Semaphore(1) };
      busy.set(identity, queue);
      queue.saves++;
      return queue.mutex.run(() => write(chunks)).finally(() => --queue.saves === 0 && busy.delete(identity));
    },
  };
}

/** Standard output or error. The rest of the program shares it, so it is neither ended nor destroyed. */
function standardSink(label: string, stream: NodeJS.WritableStream): Sink {
  return inPlace(label, stream, async (chunks) => {
    for await (const chunk of copies(chunks)) {
      await new Promise<void>((resolve, reject) => {
        // A failure is also emitted, after the callback, and would end the process if nothing listened.
        stream.once("error", reject);
        stream.write(chunk, (error) => {
          if (error) return reject(error);
          stream.off("error", reject);
          resolve();
        });
      });
    }
  });
}

export function openNodeStream(label: string, stream: NodeJS.WritableStream): Sink {
  if (stream === process.stdout || stream === process.stderr) return standardSink(label, stream);
  const { pipeline } = process.getBuiltinModule("node:stream/promises");
  return { label, identity: stream, write: (chunks) => pipeline(copies(chunks), stream) };
}

/**
 * The file that writing to `path` would change or create. Renaming onto a link would replace the link. It
 * stops at a path that names an open descriptor, whose file is not ours to replace.
 */
function followLinks(path: string): string {
  const { readlinkSync, realpathSync } = process.getBuiltinModule("node:fs");
  const { basename, dirname, isAbsolute, join, sep } = process.getBuiltinModule("node:path");
  let current = path;
  for (let links = 0; links <= MAX_LINKS; links++) {
    if (STANDARD_PATHS.includes(current)) return `/dev/fd/${STANDARD_PATHS.indexOf(current)}`;
    const folder = realpathSync.native(dirname(current));
    const file = join(folder, basename(current));
    if (DESCRIPTOR_PATH.test(file)) return file;
    try {
      const link = readlinkSync(file);
      // Not `join`, which would take ".." out before the links in front of it are followed.
      current = isAbsolute(link) ? link : folder + sep + link;
    } catch (error) {
      unless("ENOENT", "EINVAL")(error as Error);
      return file;
    }
  }
  throw new Error("too many symbolic links");
}

function deviceSink(fs: FileSystem, label: string, path: string, flags: "w" | "a"): Sink {
  return inPlace(label, path, async (chunks) => {
    const file = await fs.open(path, flags);
    try {
      for await (const chunk of chunks) await file.writeFile(chunk);
    } finally {
      await file.close();
    }
  });
}

/** Opening the path again would give an offset of its own, and later writes to the descriptor would land on ours. */
function descriptorSink(label: string, descriptor: number): Sink {
  const { promisify } = process.getBuiltinModule("node:util");
  const write = promisify(process.getBuiltinModule("node:fs").writeFile);
  return inPlace(label, descriptor, async (chunks) => {
    for await (const chunk of chunks) await write(descriptor, chunk);
  });
}

function sinkAt(fs: FileSystem, label: string, path: string): Sink {
  const { statSync } = process.getBuiltinModule("node:fs");
  const { sep } = process.getBuiltinModule("node:path");
  const isFolder = () => new FileError(`${label}: expected a file, found a directory`);
  if (path === "" || path.endsWith("/") || path.endsWith(sep)) throw isFolder();
  // Windows' named pipes and devices are in no folder.
  const isDevice =
    process.platform === "win32" && statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const real = isDevice ? path : followLinks(path);
  const [, pid = process.pid, descriptor] = DESCRIPTOR_PATH.exec(real) ?? [];
  const own = Number(pid) === process.pid ? descriptor : undefined;
  if (own === "1" || own === "2") return standardSink(label, own === "1" ? process.stdout : process.stderr);
  const old = statSync(real, { throwIfNoEntry: descriptor !== undefined });
  if (old?.isDirectory()) throw isFolder();
  // A pipe or a device has no old bytes to keep, and must stay what it is.
  if (old && !old.isFile()) return deviceSink(fs, label, real, "w");
  if (own !== undefined) return descriptorSink(label, Number(own));
  // Another process has it open, as with /proc/1/fd/1 in a container.
  if (descriptor !== undefined) return deviceSink(fs, label, real, "a");
  const replacement = new Replacement(fs, label, real, old);
  return { label, identity: real, replacement, write: (chunks) => replacement.write(chunks) };
}

/** It is synchronous, so that saves to one file are ordered as they were called, however each spells its path. */
export function openPath({ label, address }: Location): Sink {
  const fs = fileSystem();
  if (fs === undefined) {
    throw new FileError(`${label}: there is no file system here; save to bytes or to a stream`);
  }
  let path = String(address);
  try {
    if (address instanceof URL) path = process.getBuiltinModule("node:url").fileURLToPath(address);
    return sinkAt(fs, label, path);
  } catch (error) {
    throw writeError(label, path, error);
  }
}
