import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll } from "vitest";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "ndkit-io-")));
afterAll(() => rmSync(folder, { recursive: true }));

export function saved(name, bytes) {
  const path = join(folder, name);
  writeFileSync(path, bytes);
  return path;
}

export const canListOpenFiles = existsSync("/proc/self/fd");

/** How many files of the folder this process has open. */
export function openFiles() {
  const targetOf = (descriptor) => {
    try {
      return readlinkSync(`/proc/self/fd/${descriptor}`);
    } catch {
      // That of the listing itself is closed by now.
      return "";
    }
  };
  return readdirSync("/proc/self/fd").filter((descriptor) => targetOf(descriptor).startsWith(folder)).length;
}

export const counting = (count) => Array.from({ length: count }, (_, i) => i);
export const upTo = (max, min = 1) => fc.integer({ min, max });
export const handles = fc.constantFrom("keep", "pad", "discard", "roll_over");

export async function collect(batches, map = (batch) => batch) {
  const results = [];
  for await (const batch of batches) results.push(map(batch));
  return results;
}

/** Each digit is a row, and "/2" is a pad of 2. A batch of no rows is "-". */
export const spell = ({ index, pad }) => (index.toArray().join("") || "-") + (pad > 0 ? `/${pad}` : "");
export const epoch = async (batches) => (await collect(batches, spell)).join(" ");

/** An error's name and message, or "it succeeded". */
export const failureOf = (promise) => promise.then(() => "it succeeded", String);

export function idxFile(shape, items, code = 8) {
  return Buffer.concat([
    Buffer.of(0, 0, code, shape.length),
    Buffer.from(Int32Array.from(shape).buffer).swap32(),
    Buffer.from(items),
  ]);
}

/** Image i is the two pixels i and 255, and has the label i + 100. */
export const mnistFiles = (count) => ({
  image: idxFile(
    [count, 1, 2],
    counting(count).flatMap((i) => [i, 255]),
  ),
  label: idxFile(
    [count],
    counting(count).map((i) => i + 100),
  ),
});

/** Record i is the bytes i and i + 100, which `decode` makes the data and the label. */
export const recordFiles = (count) => ({
  records: Uint8Array.from(
    counting(count).flatMap((i) => [0x0a, 0x23, 0xd7, 0xce, 2, 0, 0, 0, i, i + 100, 0, 0]),
  ),
  index: Buffer.from(
    counting(count)
      .map((i) => `${1000 - i}\t${12 * i}\n`)
      .join(""),
  ),
});
export const decode = ([data, label]) => ({ data, label });
