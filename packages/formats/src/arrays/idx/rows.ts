// Reads an IDX file some rows at a time.

import type { View } from "@ndkit/engine";
import type { NumericDType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { allFinished } from "../../all-finished.ts";
import type { ByteReader } from "../../bytes/reader.ts";
import { type ArrayHeader, Contents } from "../contents.ts";
import { allocateFor, byteLengthOf, describeArray, memoryOf, readItems } from "../items.ts";
import { recognise } from "../recognise.ts";
import { readIdx } from "./idx.ts";

/** The rows of a uint8 array, whose bytes have no order to be swapped. */
export class IdxRows {
  readonly reader: ByteReader;
  readonly count: number;
  readonly rowShape: Dims;
  readonly rowBytes: number;
  readonly #start: number;
  readonly #what: string;

  private constructor(reader: ByteReader, shape: Dims) {
    this.reader = reader;
    [this.count, ...this.rowShape] = shape;
    this.rowBytes = byteLengthOf("uint8", this.rowShape);
    this.#start = reader.position;
    this.#what = describeArray("uint8", shape);
  }

  /** @throws {@link FormatError}, which mentions `what`, unless the file holds uint8 with `ndim` axes. */
  static async open(reader: ByteReader, ndim: number, what: string): Promise<IdxRows> {
    const format = await recognise(reader);
    if (format !== "idx") throw reader.error(`expected ${what} in an IDX file, found a ${format} file`);
    const contents = new Contents({ reads: "headers" });
    await readIdx(reader, contents);
    const { dtype, shape } = contents.headers.get("0") as ArrayHeader;
    if (dtype !== "uint8" || shape.length !== ndim) {
      const found = describeArray(dtype as NumericDType, shape);
      throw reader.error(`expected ${what}, which are ${ndim}-d uint8, found ${found}`, 2);
    }
    const rows = new IdxRows(reader, shape);
    if (reader.size !== undefined) await reader.expect(rows.count * rows.rowBytes, rows.#what);
    return rows;
  }

  /** A run of rows. A source that cannot seek can only go forward. */
  async read(first: number, count: number): Promise<View> {
    await this.#goTo(first);
    return readItems(this.reader, { dtype: "uint8", shape: [count, ...this.rowShape] });
  }

  /** Any rows of a source that can seek. */
  async pick(rows: Int32Array): Promise<View> {
    const picked = allocateFor(this.reader, "uint8", [rows.length, ...this.rowShape]);
    const { buffer, byteOffset } = memoryOf(picked);
    const reads = Array.from(rows, (row, i) => {
      const target = { buffer, byteOffset: byteOffset + i * this.rowBytes, byteLength: this.rowBytes };
      const start = this.#start + row * this.rowBytes;
      return this.reader.fork(start, start + this.rowBytes).readInto(target, `row ${row}`);
    });
    await allFinished(reads);
    return picked;
  }

  /** Checks that the file ends where its header says, which also verifies gzip's checksum. */
  async finish(): Promise<void> {
    await this.#goTo(this.count);
    await this.reader.expectEnd();
  }

  #goTo(row: number): Promise<void> {
    return this.reader.skip(
      this.#start + row * this.rowBytes - this.reader.position,
      `rows of ${this.#what}`,
    );
  }
}
