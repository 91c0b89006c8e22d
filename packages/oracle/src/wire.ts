// Values on their way to and from server.py.
import { Complex, type DType, type NDArray } from "ndkit";

/** An array as plain data, so that neither side of a comparison rests on ndkit. */
export class RawArray {
  readonly dtype: DType;
  readonly shape: readonly number[];
  /** The bytes in row-major order, or for `string` and `bytes`, the items. */
  readonly content: Uint8Array | readonly (string | Uint8Array)[];

  constructor(dtype: DType, shape: readonly number[], content: RawArray["content"]) {
    this.dtype = dtype;
    this.shape = shape;
    this.content = content;
  }

  static of(array: NDArray): RawArray {
    const { dtype, shape } = array;
    if (dtype === "string" || dtype === "bytes")
      return new RawArray(dtype, shape, array.reshape(-1).toArray());
    return new RawArray(dtype, shape, new Uint8Array(array.toTypedArray().buffer));
  }
}

/** A Python expression, which may use `np` and the values in `names`. */
export class Python {
  readonly source: string;
  readonly names: Record<string, unknown>;

  constructor(source: string, names: Record<string, unknown> = {}) {
    this.source = source;
    this.names = names;
  }
}

export function pythonFloat(value: number): string {
  return `float("${Object.is(value, -0) ? "-0" : value}")`;
}

function mapFields(fields: object, convert: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, convert(value)]));
}

/** Lists become tuples, and whole numbers become ints. */
export function encode(value: unknown): unknown {
  if (value instanceof RawArray) {
    const { dtype, shape, content } = value;
    if (content instanceof Uint8Array) return { dtype, shape, data: Buffer.from(content).toString("base64") };
    return { dtype, shape, items: content.map((item) => (typeof item === "string" ? item : [...item])) };
  }
  if (value instanceof Python) return { python: value.source, names: mapFields(value.names, encode) };
  if (value instanceof Complex)
    return { python: `complex(${pythonFloat(value.real)}, ${pythonFloat(value.imag)})` };
  if (typeof value === "bigint") return { python: String(value) };
  if (typeof value === "number" && !Number.isSafeInteger(value)) return { python: pythonFloat(value) };
  if (Array.isArray(value)) return value.map(encode);
  return typeof value === "object" && value !== null ? { fields: mapFields(value, encode) } : (value ?? null);
}

interface Encoded {
  fields?: object;
  dtype: DType;
  shape: number[];
  data?: string;
  items: (string | number[])[];
}

export function decode(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(decode);
  if (typeof value !== "object" || value === null) return value;
  const { fields, dtype, shape, data, items } = value as Encoded;
  if (fields !== undefined) return mapFields(fields, decode);
  if (data !== undefined) return new RawArray(dtype, shape, new Uint8Array(Buffer.from(data, "base64")));
  return new RawArray(
    dtype,
    shape,
    items.map((item) => (typeof item === "string" ? item : Uint8Array.from(item))),
  );
}
