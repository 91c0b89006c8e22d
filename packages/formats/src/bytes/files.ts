// Reads files on disk.
import { allFinished } from "../all-finished.ts";
import { FileError, fileError } from "../errors.ts";
import { bytesOf, type Input, type Region } from "./input.ts";
import { type FileHandle, fileSystem, type Location } from "./locations.ts";
import { FileMapping } from "./mapping.ts";

/** As many as Node has threads for files. A read from the page cache is mostly page faults, which they share. */
const PARALLEL_READS = 4;
/** Several huge pages, since two threads that meet on one would both clear it. */
const MIN_BYTES_PER_READ = 2 ** 23;
/** One call takes under 2 GiB. */
const MAX_BYTES_PER_READ = 2 ** 30;

/** Reads from `start` to `end` of the target, and says where it stopped. */
async function readPiece(file: FileHandle, target: Region, position: number, start: number, end: number) {
  let at = start;
  while (at < end) {
    const bytes = bytesOf(target, at, Math.min(end - at, MAX_BYTES_PER_READ));
    const { bytesRead } = await file.read(bytes, 0, bytes.length, position + at);
    if (bytesRead === 0) break;
    at += bytesRead;
  }
  return at;
}

async function readInParallel(file: FileHandle, target: Region, position: number): Promise<number> {
  const { byteLength } = target;
  const step = Math.max(MIN_BYTES_PER_READ, Math.ceil(byteLength / PARALLEL_READS));
  const reads: Promise<number>[] = [];
  for (let start = 0; start < byteLength; start += step) {
    reads.push(readPiece(file, target, position, start, Math.min(start + step, byteLength)));
  }
  const ends = await allFinished(reads);
  // If the file has shrunk, only the bytes before the first gap count.
  return ends.find((end, i) => end < (i + 1) * step) ?? byteLength;
}

async function inputOf(label: string, file: FileHandle): Promise<Input> {
  const stats = await file.stat();
  if (stats.isDirectory()) throw new FileError(`${label}: expected a file, found a directory`);
  // Pipes, devices and the files of /proc have no size, and are read in order.
  const canSeek = stats.isFile() && stats.size > 0;
  let mapping: FileMapping | undefined;
  let mayMap = canSeek;
  return {
    label,
    canSeek,
    isPipe: !stats.isFile(),
    size: canSeek ? stats.size : undefined,
    version: canSeek ? `${stats.size} ${stats.mtimeMs}` : undefined,
    async chunkAt(position, scratch) {
      const buffer = scratch();
      const count = canSeek ? Math.min(buffer.length, stats.size - position) : buffer.length;
      if (count <= 0) return undefined;
      const { bytesRead } = await file.read(buffer, 0, count, canSeek ? position : null);
      if (bytesRead > 0) return buffer.subarray(0, bytesRead);
      // The files of /sys end before their size, but keep that size.
      if (!canSeek || (await file.stat()).size === stats.size) return undefined;
      throw new FileError(`${label}: changed while it was being read`);
    },
    readInto: canSeek ? (target, position) => readInParallel(file, target, position) : undefined,
    map(position, count) {
      if (mayMap) [mapping, mayMap] = [FileMapping.open(label, file.fd, stats.size), false];
      return mapping?.storageAt(position, count);
    },
    close() {
      mapping?.close();
      [mapping, mayMap] = [undefined, false];
      return file.close();
    },
  };
}

export async function openFile({ label, address }: Location): Promise<Input> {
  const fs = fileSystem();
  if (fs === undefined) {
    throw new FileError(`${label}: there is no file system here; pass a URL, bytes, a Blob or a stream`);
  }
  let file: FileHandle | undefined;
  try {
    file = await fs.open(address);
    return await inputOf(label, file);
  } catch (error) {
    await file?.close();
    throw fileError(label, "read", error);
  }
}
