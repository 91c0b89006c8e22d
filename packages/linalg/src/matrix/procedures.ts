// Calls the procedures of @ndkit/kernels/dense: compiled, in the addon, and otherwise as they stand.
import { currentAddon, hostDevice, ProcedureJob } from "@ndkit/engine";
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

function addArguments(job: ProcedureJob, args: readonly Argument[]): ProcedureJob {
  for (const argument of args) {
    if (argument instanceof Matrix) {
      const { handle, byteOffset } = argument.memory.view.storage;
      job.addBlock(handle, byteOffset, argument);
    } else {
      job.addNumber(argument);
    }
  }
  return job;
}

/** A procedure, to be run in the addon if that is in use. */
export function procedure<N extends Name>(name: N): Dense[N] {
  const plain = plainProcedure(name);
  return ((...args: Argument[]) => {
    const addon = currentAddon();
    if (addon === undefined) return plain(...args);
    return addArguments(new ProcedureJob(addon, name), args).run();
  }) as unknown as Dense[N];
}

/** A matrix for each of a run of calls, as in BLAS's strided batched routines. */
export interface StridedBatch {
  readonly first: Matrix;
  /** How far each lies past the one before. */
  readonly matrixStride: number;
  /** How far that of each thread does. */
  readonly threadStride?: number;
}

/** The same matrix for every call, which may only read it. */
export const shared = (first: Matrix): StridedBatch => ({ first, matrixStride: 0 });

export const transposes = ({ first, matrixStride }: StridedBatch): StridedBatch => ({
  first: first.transpose,
  matrixStride,
});

/** For each call, the span from one of the bounds to the next. */
export const spansBetween = (bounds: readonly number[]): StridedBatch => ({
  first: columnOf(bounds).block(0, 0, 2),
  matrixStride: 1,
});

/** Less work than this would be finished before another thread had woken. */
const NANOSECONDS_PER_THREAD = 8000;
/** So many doubles between the threads' working spaces keep each from fetching the cache lines of the next. */
const THREAD_GAP = 32;

/** Calls of a procedure that do not depend on each other, and so can be shared among the addon's threads. */
export class BatchedCalls {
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
  workspace(rows: number, columns: number, isComplex = false): StridedBatch {
    const threads = this.#threads;
    if (threads === 1) return shared(newMatrix(rows, columns, isComplex));
    const width = columns + Math.ceil(THREAD_GAP / rows);
    const all = newMatrix(rows, width * threads, isComplex);
    return { first: all.block(0, 0, rows, columns), matrixStride: 0, threadStride: width * all.columnStride };
  }

  /** Makes the calls, and gives their results as a column. */
  run<N extends Name>(name: N, ...args: Batched<Parameters<Dense[N]>>): Matrix {
    const results = newMatrix(this.#count, 1);
    const given = args as (StridedBatch | number | boolean)[];
    const current = given.map((argument) => (typeof argument === "object" ? argument.first : argument));
    const addon = currentAddon();
    if (addon === undefined) {
      const plain = plainProcedure(name);
      for (let index = 0; index < this.#count; index++) {
        for (let i = 0; index > 0 && i < given.length; i++) {
          const batch = given[i];
          if (typeof batch === "object") current[i] = batch.first.movedBy(index * batch.matrixStride);
        }
        results.setReal(index, 0, plain(...current) ?? 0);
      }
      return results;
    }
    const job = addArguments(new ProcedureJob(addon, name), current);
    const { handle, byteOffset } = results.memory.view.storage;
    job.repeat(
      this.#count,
      this.#threads,
      handle,
      byteOffset + results.offset * Float64Array.BYTES_PER_ELEMENT,
    );
    for (const batch of given) {
      if (typeof batch === "object") job.addStrides(batch.matrixStride, batch.threadStride ?? 0);
    }
    job.run();
    return results;
  }
}

type Batched<List> = { [I in keyof List]: List[I] extends dense.Block ? StridedBatch : List[I] } & unknown[];

/** Up to this many entries, one pass in JavaScript takes less time than a call into the addon. */
const MAX_PLAIN_ENTRIES = 100;

export const isTiny = ({ rows, columns }: Matrix) => rows * columns <= MAX_PLAIN_ENTRIES;
