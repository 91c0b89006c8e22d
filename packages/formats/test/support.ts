// Builds files by hand, from each format's layout, so that the readers are not tested against our own writers alone.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { afterAll, expect } from "vitest";

export const folder = mkdtempSync(join(tmpdir(), "ndkit-formats-"));
afterAll(() => rmSync(folder, { recursive: true }));

export function saved(bytes, name = "data") {
  const path = join(folder, name);
  writeFileSync(path, bytes);
  return path;
}

/** Yields every chunk in the same buffer, as a thrifty stream may. */
export async function* inChunks(bytes, size) {
  const buffer = Buffer.alloc(size);
  for (let i = 0; i < bytes.length; i += size)
    yield buffer.subarray(0, Buffer.from(bytes.subarray(i, i + size)).copy(buffer));
}

/** Expects an error of that name, whose message contains or matches `message`. */
export async function rejects(promise, name, message = "") {
  const error = await promise.then(
    () => new Error("it succeeded"),
    (error) => error,
  );
  expect(`${error.name}: ${error.message}`).toMatch(new RegExp(`^${name}: `));
  expect(error.message).toMatch(message);
}

export const contentsOf = (array) => [array.dtype, array.toArray()];
export const entriesOf = (arrays) => [...arrays].map(([name, array]) => [name, ...contentsOf(array)]);

export const concat = (...parts) => Buffer.concat(parts.flat(Infinity).map((part) => Buffer.from(part)));
export const hex = (text) => Buffer.from(text.replace(/\s/g, ""), "hex");
const bytesOf = (typed) => Buffer.from(typed.buffer);
export const u16 = (...values) => bytesOf(Uint16Array.from(values));
export const i32 = (...values) => bytesOf(Int32Array.from(values));
export const i64 = (...values) => bytesOf(BigInt64Array.from(values, BigInt));
export const f32 = (...values) => bytesOf(Float32Array.from(values));

export function idxFile(code, shape, body = "") {
  return concat(Buffer.of(0, 0, code, shape.length), i32(...shape).swap32(), body);
}

export function npyWithHeader(dictionary, body = "", version = 1) {
  const text = Buffer.from(`${dictionary}\n`, version === 3 ? "utf8" : "latin1");
  return concat(
    hex("93"),
    "NUMPY",
    Buffer.of(version, 0),
    (version === 1 ? u16 : i32)(text.length),
    text,
    body,
  );
}

/** `descr` is a type's code, or the Python for a list of fields. */
export function npyFile(descr, shape, body = "", { fortran = false, version = 1 } = {}) {
  const type = /^[[(]/.test(descr) ? descr : `'${descr}'`;
  const lengths = shape.map((length) => `${length},`).join("");
  const order = fortran ? "True" : "False";
  return npyWithHeader(
    `{'descr': ${type}, 'fortran_order': ${order}, 'shape': (${lengths}), }`,
    body,
    version,
  );
}

export function safetensorsFile(header, body = "", length = 0) {
  const json = Buffer.from((typeof header === "string" ? header : JSON.stringify(header)).padEnd(length));
  return concat(i64(json.length), json, body);
}

/**
 * `members` is a list of [name, bytes, overrides]. With `zip64`, local sizes are written as NumPy does. With
 * `zip64End`, there is a ZIP64 end record that no field of the ordinary one points to, as Python writes past 2 GiB.
 */
export function zipFile(members, { deflate = false, zip64 = false, zip64End = false } = {}) {
  const [locals, directory] = [[], []];
  let position = 0;
  for (const [text, bytes, overrides] of members) {
    const name = Buffer.from(text);
    const data = deflate ? deflateRawSync(bytes) : bytes;
    const {
      method = deflate ? 8 : 0,
      size = bytes.length,
      offset = position,
      checksum = crc32(bytes),
    } = overrides ?? {};
    const common = [u16(45, 0x800, method, 0, 33), i32(checksum)];
    const sizes = i32(data.length, size);
    const extra = zip64 ? concat(u16(1, 16), i64(size, data.length)) : "";
    const local = concat(
      "PK\x03\x04",
      common,
      zip64 ? i32(-1, -1) : sizes,
      u16(name.length, extra.length),
      name,
      extra,
      data,
    );
    directory.push(
      concat("PK\x01\x02", u16(45), common, sizes, u16(name.length, 0, 0, 0, 0), i32(0, offset), name),
    );
    if (offset !== position) continue;
    locals.push(local);
    position += local.length;
  }
  const end = [
    "PK\x05\x06",
    u16(0, 0, members.length, members.length),
    i32(concat(directory).length, position),
    u16(0),
  ];
  const { length } = concat(directory);
  const record = [
    "PK\x06\x06",
    i64(44),
    u16(45, 45),
    i32(0, 0),
    i64(members.length, members.length, length, position),
  ];
  const locator = ["PK\x06\x07", i32(0), i64(position + length), i32(1)];
  return concat(locals, directory, zip64End ? [record, locator] : [], end);
}

export const [V1, V2, V3] = [0xf993fac8, 0xf993fac9, 0xf993faca];
export const mxShape = (...lengths) => [i32(lengths.length), i64(...lengths)];
export const CPU = i32(1, 0);

export function paramsFile(records, names = []) {
  const named = names.map((name) => [i64(Buffer.byteLength(name)), name]);
  return concat(i64(0x112, 0, records.length), records, i64(names.length), named);
}

/** A sparse float32 record of storage type 1 or 2, with int64 index arrays. */
export function sparseRecord(storage, shape, storedShape, values, ...indexes) {
  const descriptors = indexes.map(({ length }) => [i32(6), mxShape(length)]);
  const data = [f32(...values), indexes.map((index) => i64(...index))];
  return [i32(V2, storage), mxShape(...storedShape), mxShape(...shape), CPU, i32(0), descriptors, data];
}

export const ggufString = (text) => [i64(Buffer.byteLength(text)), text];
/** A value of metadata: a list, of items of one type code. */
export const ggufList = (type, ...items) => [i32(9, type), i64(items.length), items];

/**
 * `metadata` has the type code and the bytes of each key's value. `tensors` is a list of
 * [name, type code, shape, bytes, offset], where the offset is by default the next aligned one.
 */
export function ggufFile(metadata, tensors = [], { version = 3, alignment = 32 } = {}) {
  const padded = (bytes) => concat(bytes, Buffer.alloc(-bytes.length & (alignment - 1)));
  const entries = (Array.isArray(metadata) ? metadata : Object.entries(metadata)).map(([key, value]) => [
    ggufString(key),
    value,
  ]);
  const body = [];
  const infos = tensors.map(([name, type, shape, bytes, offset = concat(body).length]) => {
    body.push(padded(concat(bytes)));
    return [ggufString(name), i32(shape.length), i64(...shape.toReversed()), i32(type), i64(offset)];
  });
  return concat(
    padded(concat("GGUF", i32(version), i64(tensors.length, entries.length), entries, infos)),
    body,
  );
}

/** A block of Q8_0 whose scale is 0.5, and whose 32 integers count up from `first`. */
export const q8Block = (first) =>
  concat(
    u16(0x3800),
    Uint8Array.from({ length: 32 }, (_, i) => first + i),
  );
