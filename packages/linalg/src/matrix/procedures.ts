// Calls the procedures of @ndkit/kernels/dense: compiled, in the addon, and otherwise as they stand.
import { currentAddon, hostDevice } from "@ndkit/engine";
import * as dense from "@ndkit/kernels/dense";
import { Matrix } from "./matrix.ts";
import { columnOf, newMatrix } from "./scratch.ts";

type Dense = typeof dense;
type Name = {
  [Key in keyof Dense]: Dense[Key] extends (...args: never) => unknown ? Key : never;
}[keyof Dense];
type Argument = Matrix | number | boolean;

// biome-ignore lint/performance/noDynamicNamespaceImportAccess: the addon knows procedures by name, and all are used.
const plainProcedure = (name: Name) => dense[name] as (...args: unknown[]) => number | undefined;

/** By which the addon knows them. */
const numbers: Partial<Record<Name, number>> = {};

/** In the format of the addon's procedures.c. */
const message = new ArrayBuffer(1024);
const job = new Float64Array(message);

type Buffers = (ArrayBufferLike | DataView)[];

/** Writes the list of `length` doubles from `start` in a matrix's memory, and returns the next place in the job. */
function writeList(at: number, buffers: Buffers, { memory }: Matrix, start: number, length: number): number {
  const { handle, byteOffset } = memory.view.storage;
  // Most matrices lie in the scratch chunk, and opening a buffer takes time.
  let buffer = 0;
  while (buffer < buffers.length && buffers[buffer] !== handle) buffer++;
  buffers[buffer] = handle;
  job[at] = buffer;
  job[at + 1] = byteOffset + start * Float64Array.BYTES_PER_ELEMENT;
  job[at + 2] = length;
  return at + 3;
}

function writeCall(number: number, args: readonly Argument[], buffers: Buffers): number {
  let at = 0;
  job[at++] = number;
  for (const argument of args) {
    if (!(argument instanceof Matrix)) {
      job[at++] = +argument;
      continue;
    }
    at = writeList(at, buffers, argument, 0, argument.data.length);
    job[at++] = argument.offset;
    job[at++] = argument.rows;
    job[at++] = argument.columns;
    job[at++] = argument.rowStride;
    job[at++] = argument.columnStride;
    job[at++] = argument.imaginary;
  }
  return at;
}

/** A procedure, to be run in the addon if that is in use. */
export function procedure<N extends Name>(name: N): Dense[N] {
  const plain = plainProcedure(name);
  let number: number | undefined;
  return ((...args: Argument[]) => {
    const addon = currentAddon();
    if (addon === undefined) return plain(...args);
    number ??= addon.findProcedure(name);
    const buffers: Buffers = [];
    job[writeCall(number, args, buffers)] = 0;
    return addon.runProcedure(message, ...buffers);
  }) as unknown as Dense[N];
}

/** A matrix for each of a run of calls. */
export interface Series {
  readonly first: Matrix;
  /** How far each lies past the one before. */
  readonly matrixStride: number;
  /** How far that of each thread does. */
  readonly threadStride?: number;
}

/** The same matrix for every call, which may only read it. */
export const shared = (first: Matrix): Series => ({ first, matrixStride: 0 });

export const transposes = ({ first, matrixStride }: Series): Series => ({
  first: first.transpose,
  matrixStride,
});

/** For each call, the span from one of the bounds to the next. */
export const spansBetween = (bounds: readonly number[]): Series => ({
  first: columnOf(bounds).block(0, 0, 2),
  matrixStride: 1,
});

/** Less work than this is over before another thread has joined in. */
const NANOSECONDS_PER_THREAD = 8000;
/** So many doubles between the threads' working spaces keep each from fetching the cache lines of the next. */
const THREAD_GAP = 32;

/** Calls of a procedure that do not depend on each other, and so can be shared among the addon's threads. */
export class Calls {
  readonly #count: number;
  readonly #threads: number;

  /**
   * @param nanoseconds Roughly what one takes.
   * @param leastShare The nanoseconds of work that are worth a thread.
   */
  constructor(count: number, nanoseconds: number, leastShare = NANOSECONDS_PER_THREAD) {
    const worthwhile = Math.floor((count * nanoseconds) / leastShare);
    this.#count = count;
    this.#threads = Math.max(Math.min(worthwhile, count, hostDevice().info.threads), 1);
  }

  /** A column-major scratch matrix for each thread. */
  workspace(rows: number, columns: number, isComplex = false): Series {
    const threads = this.#threads;
    if (threads === 1) return shared(newMatrix(rows, columns, isComplex));
    const width = columns + Math.ceil(THREAD_GAP / rows);
    const all = newMatrix(rows, width * threads, isComplex);
    return { first: all.block(0, 0, rows, columns), matrixStride: 0, threadStride: width * all.columnStride };
  }

  /** Makes the calls, and gives their results as a column. */
  run<N extends Name>(name: N, ...args: InSeries<Parameters<Dense[N]>>): Matrix {
    const results = newMatrix(this.#count, 1);
    const given = args as (Series | number | boolean)[];
    const current = given.map((argument) => (typeof argument === "object" ? argument.first : argument));
    const addon = currentAddon();
    if (addon === undefined) {
      const plain = plainProcedure(name);
      for (let index = 0; index < this.#count; index++) {
        for (let i = 0; index > 0 && i < given.length; i++) {
          const series = given[i];
          if (typeof series === "object") current[i] = series.first.movedBy(index * series.matrixStride);
        }
        results.setReal(index, 0, plain(...current) ?? 0);
      }
      return results;
    }
    const buffers: Buffers = [];
    numbers[name] ??= addon.findProcedure(name);
    let at = writeCall(numbers[name], current, buffers);
    job[at++] = this.#threads;
    at = writeList(at, buffers, results, results.offset, this.#count);
    for (const series of given) {
      if (typeof series !== "object") continue;
      job[at++] = series.matrixStride;
      job[at++] = series.threadStride ?? 0;
    }
    addon.runProcedure(message, ...buffers);
    return results;
  }
}

type InSeries<List> = { [I in keyof List]: List[I] extends dense.Block ? Series : List[I] } & unknown[];

/** One pass over this many entries is over in JavaScript before the addon has been reached. */
const MAX_PLAIN_ENTRIES = 100;

export const isTiny = ({ rows, columns }: Matrix) => rows * columns <= MAX_PLAIN_ENTRIES;
