// ZIP archives, through zip.js. It is imported at first use, so that bundlers can leave it in a file of its
// own. These two of its entry points carry no worker and no WebAssembly, and change none of its settings.
import { LimitError, NdkitError } from "@ndkit/primitives";
import type { FileEntry, Reader } from "@zip.js/zip.js";
import { reasonOf } from "../errors.ts";
import { checkRoom } from "../room.ts";
import { CHUNK_BYTES } from "./input.ts";
import { ByteReader } from "./reader.ts";
import { type Chunks, copies, outputOf } from "./streams.ts";

const STORED = 0;
/** The directory is read in one piece, and nothing else comes near this. */
const MAX_DIRECTORY_BYTES = 100_000_000;
/**
 * Up to this size a member is held back until its checksum is known, which then goes in front of it. Readers
 * that ignore the directory, such as Java's ZipInputStream, need it there.
 */
const MAX_HELD_BYTES = 2 ** 27;

const readingOptions = {
  useWebWorkers: false,
  checkCrc32: true,
  // Otherwise a damaged directory could rename a member, or hide one.
  strictness: "strict",
  // Python allows this much after the archive.
  maxAppendedDataSize: 2 ** 16,
  // Names are never used as paths here, so "../x" is as good as any.
  filenameValidation: "tolerant",
} as const;

export interface Member {
  readonly name: string;
  /** What the directory claims. */
  readonly size: number;
  /** Its bytes, whose checksum is verified on reaching their end. The caller must close the reader. */
  open(): ByteReader;
}

interface NewMember {
  readonly name: string;
  readonly size: number;
  readonly chunks: Chunks;
}

/** The directory comes last, so a source that cannot go back has to be kept in memory. */
async function keptInMemory(stream: ByteReader): Promise<ByteReader> {
  const blocks: Uint8Array[] = [];
  while (!(await stream.isAtEnd())) {
    blocks.push(await stream.readUpTo(CHUNK_BYTES));
    // What is inside will need as much again.
    checkRoom(stream.label, stream.position);
  }
  const size = stream.position;
  return new ByteReader({
    label: stream.label,
    size,
    canSeek: true,
    chunkAt: async (at) =>
      at < size ? blocks[Math.floor(at / CHUNK_BYTES)].subarray(at % CHUNK_BYTES) : undefined,
    async close() {},
  });
}

function damage(archive: ByteReader, what: string, position: number, cause: unknown): NdkitError {
  if (cause instanceof NdkitError) return cause;
  // zip.js says in `reason` what makes an archive ambiguous.
  const reason = [reasonOf(cause), Object(cause).reason].filter(Boolean).join(": ");
  return archive.error(`${what} is damaged, truncated or unsupported: ${reason}`, position, cause);
}

function openMember(archive: ByteReader, entry: FileEntry): ByteReader {
  const name = JSON.stringify(entry.filename);
  const output = outputOf(new TransformStream(), (writable) => entry.getData(writable));
  return new ByteReader({
    label: `${archive.label}, member ${name}`,
    // The size of a deflated member is only a claim.
    size: entry.compressionMethod === STORED ? entry.compressedSize : undefined,
    async chunkAt() {
      try {
        return (await output.next()).value ?? undefined;
      } catch (cause) {
        throw damage(archive, `the ZIP member ${name}`, entry.offset, cause);
      }
    },
    close: () => output.return(),
  });
}

/** The files in an archive, in the order of its directory. */
export async function listMembers(source: ByteReader, maxMembers: number): Promise<Member[]> {
  const { ZipReader } = await import("@zip.js/zip.js/lib/zip-core-reader.js");
  const archive = source.canSeek ? source : await keptInMemory(source);
  const size = archive.size as number;
  const bytes = {
    size,
    async readUint8Array(position: number, count: number) {
      if (position < 0) throw archive.error("the ZIP directory points before the start of the file", size);
      if (Math.min(count, size - position) <= MAX_DIRECTORY_BYTES) return archive.readAt(position, count);
      throw new LimitError(
        `${archive.place(position)}: a ZIP directory may have ${MAX_DIRECTORY_BYTES} bytes`,
      );
    },
    createReadable: ({ offset, size }: { offset: number; size: number }) =>
      streamOf(rangeOf(archive, offset, offset + size)),
  };
  const members: Member[] = [];
  let storedBytes = 0;
  try {
    for await (const entry of new ZipReader(bytes as Reader<unknown>, readingOptions).getEntriesGenerator()) {
      // Not `entry.directory`, since one wrong bit in the attributes would then hide a member.
      if (entry.filename.endsWith("/") && entry.uncompressedSize === 0) continue;
      if (members.length === maxMembers) {
        throw new LimitError(
          `${archive.label}: an archive may have ${maxMembers} members, but this has more`,
        );
      }
      // Members that share their bytes can inflate a small file without end.
      storedBytes += entry.compressedSize;
      if (storedBytes > size) {
        throw archive.error(`the members claim ${storedBytes} bytes of a file of ${size}`, entry.offset);
      }
      members.push({
        name: entry.filename,
        size: entry.uncompressedSize,
        open: () => openMember(archive, entry as FileEntry),
      });
    }
  } catch (cause) {
    throw damage(archive, "the ZIP directory at the end of the file", size, cause);
  }
  return members;
}

async function* rangeOf(archive: ByteReader, start: number, end: number): AsyncGenerator<Uint8Array, void> {
  for (let at = start; at < end; at += CHUNK_BYTES) yield archive.readAt(at, Math.min(CHUNK_BYTES, end - at));
}

function streamOf(chunks: AsyncGenerator<Uint8Array, void>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

/** An archive of these members, in ZIP64 where their sizes or their number call for it. */
export function zip(members: readonly NewMember[], deflates: boolean): AsyncGenerator<Uint8Array, void> {
  return outputOf(new TransformStream(), async (writable) => {
    const { ZipWriter } = await import("@zip.js/zip.js/lib/zip-core-writer.js");
    const writer = new ZipWriter(writable, {
      useWebWorkers: false,
      level: deflates ? undefined : 0,
      // ZIP's earliest date, so that the same arrays always give the same bytes.
      lastModDate: new Date(1980, 0, 1),
      extendedTimestamp: false,
    });
    for (const { name, size, chunks } of members) {
      const content = { size, readable: streamOf(copies(chunks)) };
      await writer.add(name, content, { bufferedWrite: size <= MAX_HELD_BYTES });
    }
    await writer.close();
  });
}
