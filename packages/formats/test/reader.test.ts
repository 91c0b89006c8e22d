// The reader that formats and file iterators are built on.
import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canReopen, withReader } from "../src/bytes/sources.ts";
import { collectChunks } from "../src/bytes/targets.ts";
import { inChunks, rejects, saved } from "./support.ts";

const bytes = Buffer.alloc(5_000_003, "a period that no chunk shares");
const path = saved(bytes);
const packed = gzipSync(bytes);
const blob = new Blob([bytes]);
const isPart = (found, start, count) => bytes.subarray(start, start + count).equals(found);

describe.each([
  ["a file", () => path, true],
  ["bytes", () => bytes, true],
  ["a Blob", () => blob, true],
  ["a stream", () => inChunks(bytes, 70_001), false],
  ["gzip", () => packed, false],
])("%s", (_, source, canSeek) => {
  test("gives the right bytes for any mix of calls", async () => {
    const count = fc.oneof(fc.nat(20), fc.nat(2_000_000));
    const steps = fc.array(fc.tuple(fc.constantFrom("peek", "readUpTo", "ahead", "back", "expect"), count), {
      maxLength: 8,
    });
    const property = fc.asyncProperty(steps, (calls) =>
      withReader("test", source(), {}, async (reader) => {
        let at = 0;
        for (const [call, count] of calls) {
          if (call === "peek" || call === "readUpTo")
            expect(isPart(await reader[call](count), at, count)).toBe(true);
          if (call === "readUpTo" || call === "ahead") at = Math.min(at + count, bytes.length);
          if (call === "back" && canSeek) at = Math.max(at - count, 0);
          if (call === "expect") await reader.expect(Math.min(count, bytes.length - at), "bytes");
          if (call === "ahead" || call === "back") await reader.seek(at);
          expect(reader.position).toBe(at);
        }
        expect(isPart(await reader.readUpTo(9), at, 9)).toBe(true);
      }),
    );
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("gives a range as chunks", async () => {
    const range = await withReader("test", source(), {}, async (reader) => {
      await reader.seek(1_000_001);
      return collectChunks("test", reader.chunks(2_000_000));
    });
    expect(isPart(range, 1_000_001, 999_999)).toBe(true);
  });

  test(canSeek ? "can be read in several places at once" : "cannot go back", () =>
    withReader("test", source(), {}, async (reader) => {
      expect(reader.canSeek).toBe(canSeek);
      await reader.skip(10, "bytes");
      if (!canSeek) return rejects(reader.seek(9), "FileError", "cannot jump to byte 9");
      const places = [4_999_000, 0, 4_194_000, 6_000_000];
      const parts = await Promise.all(places.map((at) => reader.readAt(at, 2000)));
      expect(parts.map((part, i) => isPart(part, places[i], 2000))).toEqual([true, true, true, true]);
      expect(isPart(await reader.read(5, "bytes"), 10, 5)).toBe(true);
    }),
  );
});

test.each([
  ["a file", () => path, bytes.length, bytes.length],
  ["gzip", () => packed, packed.length, packed.length],
  ["a stream", () => inChunks(bytes, 10 ** 6), bytes.length, undefined],
])("progress through %s rises to the source's own length", async (_, source, bytesRead, totalBytes) => {
  await withReader("test", source(), {}, async (reader) => {
    const counts = [];
    for await (const _ of reader.chunks()) counts.push(reader.progress.bytesRead);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
    expect(reader.progress).toEqual({ bytesRead, totalBytes });
  });
});

test("a long read of a file, which is done in pieces, has each in its place", async () => {
  const long = Buffer.alloc(20_000_003, "a period that no chunk shares");
  expect(
    long.equals(
      await withReader("test", saved(long, "long"), {}, (reader) => reader.read(long.length, "all")),
    ),
  ).toBe(true);
});

test("a file that shrinks meanwhile is truncated, not padded", async () => {
  const shrinking = saved("", "shrinking");
  truncateSync(shrinking, 30_000_000);
  const reading = withReader("test", shrinking, {}, (reader) => {
    truncateSync(shrinking, 12_000_000);
    return reader.read(30_000_000, "everything");
  });
  await rejects(reading, "FormatError", "expected 30000000 bytes for everything, found 12000000");
});

test("only streams and responses are used up by being read", () => {
  const sources = [
    path,
    new URL("file:///a"),
    bytes,
    blob,
    blob.stream(),
    inChunks(bytes, 9),
    new Response(""),
  ];
  expect(sources.map(canReopen)).toEqual([true, true, true, true, false, false, false]);
});
