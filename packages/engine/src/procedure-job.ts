// Encodes a call of one of the addon's procedures, in the format that native/c/procedures.c gives.
import type { Block } from "@ndkit/kernels/dense";
import type { Addon } from "@ndkit/native";

type Bytes = ArrayBufferLike | DataView | Float64Array;

/** The number by which the addon knows each procedure. */
const numbers = new Map<string, number>();

const message = new ArrayBuffer(1024);
const words = new Float64Array(message);

/** Add the arguments in order, and then run it. All jobs share one message, so run each before beginning the next. */
export class ProcedureJob {
  readonly #addon: Addon;
  readonly #buffers: Bytes[] = [];
  #length = 1;

  /** @param name That of a function of `@ndkit/kernels/dense`. */
  constructor(addon: Addon, name: string) {
    let number = numbers.get(name);
    if (number === undefined) {
      number = addon.findProcedure(name);
      numbers.set(name, number);
    }
    this.#addon = addon;
    words[0] = number;
  }

  addNumber(value: number | boolean): this {
    words[this.#length++] = +value;
    return this;
  }

  /** An argument of type `Float64Array`, with `length` items. */
  addList(bytes: Bytes, byteOffset: number, length: number): this {
    // Most arguments lie in one buffer, and the addon takes time to open each.
    const buffers = this.#buffers;
    let index = 0;
    while (index < buffers.length && buffers[index] !== bytes) index++;
    buffers[index] = bytes;
    const at = this.#length;
    words[at] = index;
    words[at + 1] = byteOffset;
    words[at + 2] = length;
    this.#length = at + 3;
    return this;
  }

  /** A block whose `data` begins `byteOffset` into `bytes`. */
  addBlock(bytes: Bytes, byteOffset: number, block: Block): this {
    const at = this.addList(bytes, byteOffset, block.data.length).#length;
    words[at] = block.offset;
    words[at + 1] = block.rows;
    words[at + 2] = block.columns;
    words[at + 3] = block.rowStride;
    words[at + 4] = block.columnStride;
    words[at + 5] = block.imaginary;
    this.#length = at + 6;
    return this;
  }

  /** After the arguments, asks for `count` calls, whose results go in a list. Each block then needs {@link addStrides}. */
  repeat(count: number, threads: number, results: Bytes, byteOffset: number): this {
    return this.addNumber(threads).addList(results, byteOffset, count);
  }

  /** How many doubles the next block moves by from one call to the next, and from one thread to the next. */
  addStrides(perCall: number, perThread: number): this {
    return this.addNumber(perCall).addNumber(perThread);
  }

  /** Gives the result of a single call. */
  run(): number {
    // Where `repeat` has not put a number of threads, 0 asks for a single call.
    words[this.#length] = 0;
    return this.#addon.runProcedure(message, ...this.#buffers);
  }
}
