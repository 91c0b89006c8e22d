// Reads ZIP archives, through zip.js. It is imported at first use, so that bundlers can leave it in a file of
// its own. This entry point of it carries no worker and no WebAssembly, and changes none of its settings.

import { checkCanAllocate } from "@ndkit/engine";
import { LimitError, NdkitError } from "@ndkit/primitives";
import type { FileEntry, Reader } from "@zip.js/zip.js";
import { crc32, inflate } from "#platform/zlib";
import { reasonOf } from "../errors.ts";
import { INFLATE_SLICE_BYTES } from "./gzip.ts";
import { CHUNK_BYTES } from "./input.ts";
import { ByteReader } from "./reader.ts";
import { fromCodePoints } from "./strings.ts";
import { DEFLATED, STORED } from "./zip-writer.ts";

/** Python allows this much after the archive. */
const MAX_APPENDED_BYTES = 2 ** 16;
const END_RECORD_BYTES = 22;
const ZIP64_LOCATOR_BYTES = 20;
/** The directory is read in one piece, and nothing else comes near this. */
const MAX_DIRECTORY_BYTES = 100_000_000;

const readingOptions = {
  // Otherwise a damaged directory could rename a member, or hide one.
  strictness: "strict",
  maxAppendedDataSize: MAX_APPENDED_BYTES,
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

/**
 * The directory comes last, so a source that cannot go back has to be kept in memory. That is not a Blob,
 * which Node before 26 cannot slice past 4 GiB.
 */
async function keptInMemory(stream: ByteReader): Promise<ByteReader> {
  const blocks: Uint8Array[] = [];
  while (!(await stream.isAtEnd())) {
    blocks.push(await stream.readUpTo(CHUNK_BYTES));
    // What is inside will need as much again.
    checkCanAllocate(stream.label, stream.position);
  }
  const size = stream.position;
  return new ByteReader({
    label: stream.label,
    signal: stream.signal,
    size,
    canSeek: true,
    chunkAt: async (at) =>
      at < size ? blocks[Math.floor(at / CHUNK_BYTES)].subarray(at % CHUNK_BYTES) : undefined,
    async close() {},
  });
}

function damageError(archive: ByteReader, what: string, position: number, cause: unknown): NdkitError {
  archive.signal?.throwIfAborted();
  if (cause instanceof NdkitError) return cause;
  // zip.js says in `reason` what makes an archive ambiguous.
  const reason = [reasonOf(cause), Object(cause).reason].filter(Boolean).join(": ");
  return archive.error(`${what} is damaged, truncated or unsupported: ${reason}`, position, cause);
}

/** The member's bytes as they are stored, in pieces of at most `sliceBytes`. */
async function* storedBytes(archive: ByteReader, entry: FileEntry, sliceBytes: number) {
  const start = entry.localDirectory?.dataOffset as number;
  for (let done = 0; done < entry.compressedSize; done += CHUNK_BYTES) {
    const chunk = await archive.readAt(start + done, Math.min(CHUNK_BYTES, entry.compressedSize - done));
    for (let at = 0; at < chunk.length; at += sliceBytes) yield chunk.subarray(at, at + sliceBytes);
  }
}

/**
 * zip.js checks the member's header and finds its data, but does not read that. It would do so in a pool that
 * the whole process shares, where a few stalled downloads hold up every other archive.
 */
async function* contentsOf(archive: ByteReader, entry: FileEntry): AsyncGenerator<Uint8Array, void> {
  await entry.getData(new WritableStream(), { checkOverlappingEntryOnly: true });
  const { compressionMethod, uncompressedSize } = entry;
  if (compressionMethod !== STORED && compressionMethod !== DEFLATED) {
    throw new Error(`expected it stored or deflated, found method ${compressionMethod}`);
  }
  const chunks =
    compressionMethod === STORED
      ? storedBytes(archive, entry, CHUNK_BYTES)
      : inflate(storedBytes(archive, entry, INFLATE_SLICE_BYTES), "deflate-raw");
  let [size, checksum] = [0, 0];
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > uncompressedSize) break;
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (size !== uncompressedSize)
    throw new Error(`its uncompressed size is not the ${uncompressedSize} bytes declared`);
  if (checksum !== entry.crc32) throw new Error("its CRC32 differs from the one declared");
}

function openMember(archive: ByteReader, entry: FileEntry): ByteReader {
  const name = JSON.stringify(entry.filename);
  const output = contentsOf(archive, entry);
  return new ByteReader({
    label: `${archive.label}, member ${name}`,
    signal: archive.signal,
    // The size of a deflated member is only a claim.
    size: entry.compressionMethod === STORED ? entry.compressedSize : undefined,
    async chunkAt() {
      try {
        return (await output.next()).value ?? undefined;
      } catch (cause) {
        throw damageError(archive, `the ZIP member ${name}`, entry.offset, cause);
      }
    },
    close: () => output.return(),
  });
}

/**
 * Python past 2 GiB, and PyTorch always, write a ZIP64 end record while the ordinary one still holds true
 * values. zip.js looks for the first only if a field of the second is all ones, and otherwise takes it for
 * stray data. So in such an archive, this is the place of the field that zip.js must be shown as all ones.
 */
async function zip64FlagOf(archive: ByteReader): Promise<number | undefined> {
  const start = Math.max(
    0,
    (archive.size as number) - MAX_APPENDED_BYTES - END_RECORD_BYTES - ZIP64_LOCATOR_BYTES,
  );
  const tail = fromCodePoints(await archive.readAt(start, Infinity));
  const end = tail.lastIndexOf("PK\x05\x06", tail.length - END_RECORD_BYTES);
  const hasLocator = end >= ZIP64_LOCATOR_BYTES && tail.startsWith("PK\x06\x07", end - ZIP64_LOCATOR_BYTES);
  // The directory's offset.
  return hasLocator ? start + end + 16 : undefined;
}

/** The files in an archive, in the order of its directory. */
export async function listMembers(source: ByteReader, maxMembers: number): Promise<Member[]> {
  const { ZipReader } = await import("@zip.js/zip.js/lib/zip-core-reader.js");
  const archive = source.canSeek ? source : await keptInMemory(source);
  const size = archive.size as number;
  const flag = await zip64FlagOf(archive);
  const bytes = {
    size,
    async readUint8Array(position: number, count: number) {
      if (position < 0) throw archive.error("the ZIP directory points before the start of the file", size);
      if (Math.min(count, size - position) > MAX_DIRECTORY_BYTES) {
        throw new LimitError(
          `${archive.place(position)}: a ZIP directory may have ${MAX_DIRECTORY_BYTES} bytes`,
        );
      }
      const found = await archive.readAt(position, count);
      if (flag === undefined) return found;
      return found.fill(0xff, Math.max(0, flag - position), Math.max(0, flag + 4 - position));
    },
  };
  const members: Member[] = [];
  let claimedBytes = 0;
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
      claimedBytes += entry.compressedSize;
      if (claimedBytes > size) {
        throw archive.error(`the members claim ${claimedBytes} bytes of a file of ${size}`, entry.offset);
      }
      members.push({
        name: entry.filename,
        size: entry.uncompressedSize,
        open: () => openMember(archive, entry as FileEntry),
      });
    }
  } catch (cause) {
    throw damageError(archive, "the ZIP directory at the end of the file", size, cause);
  }
  return members;
}
