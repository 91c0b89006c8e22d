import { findBinary } from "./binary.ts";

/** Memory that the addon can open. A job is a list of doubles in such memory. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** How a list of jobs ended. */
export interface Outcome {
  /** How many ran and passed their checks. The other two fields are about the one after those. */
  readonly done: number;
  readonly checkFailed: boolean;
  /** What it would have thrown on this thread. */
  readonly error?: Error;
}

/** What the addon exports, apart from its calls into C. Its settings and slots belong to whoever loaded it. */
export interface Addon {
  /** The instruction sets that this processor can run, best first. */
  isas(): string[];
  /**
   * @param usesExtensions Whether kernels may use the dot products that only some processors of that set have.
   * @returns whether they then have those of bfloat16.
   */
  configure(isa: string, threads: number, usesExtensions?: boolean): boolean;
  /** The number by which a job names a kernel. */
  findKernel(name: string): number;
  /** Checks a program, and gives its ticket. `c/program.c` gives the job's format. */
  prepareProgram(job: Bytes): number;
  /**
   * Runs a program over tiles. `c/tiles.c` gives the job's format. Operands that are out of bounds throw.
   *
   * @returns `limits.CHECK_FAILED` if a kernel's check on its items failed, and `limits.UNPREPARED` if newer programs
   * have taken this one's place, so that nothing ran.
   */
  runProgram(job: Bytes, ...operands: Bytes[]): number | undefined;
  /**
   * For tests and disassembly: compiles a program now, instead of when that would pay. The job is just its ticket.
   *
   * @returns the size of its constants and machine code, of which `code` gets what fits. Nothing if it has no loops.
   */
  inspectProgram(job: Bytes, code?: Bytes): number | undefined;
  /** Multiplies stacks of matrices. `c/matmul.c` gives the job's format. */
  runMatmul(job: Bytes, a: Bytes, b: Bytes, c: Bytes): void;
  /** c/convolve.c gives the format of the job. */
  runConvolve(job: Bytes, images: Bytes, filters: Bytes, outputs: Bytes): void;
  /** Copies picked slabs from `whole` to `part`, or back. `c/gather.c` gives the job's format. */
  runGather(job: Bytes, whole: Bytes, part: Bytes, picks: Bytes): number | undefined;
  /** Counts the bytes that are not 0, or lists their positions. `c/sift.c` gives the job's format. */
  runNonzero(job: Bytes, mask: Bytes, positions?: Bytes): number | undefined;
  /** Copies the slabs whose bytes in the mask are not 0. `c/sift.c` gives the job's format. */
  runCompress(job: Bytes, mask: Bytes, result: Bytes, slabs: Bytes): void;
  /** Resamples one axis of an image by weighted taps. `c/resample.c` gives the job's format. */
  runResample(job: Bytes, image: Bytes, sources: Bytes, weights: Bytes, result: Bytes): void;
  /** Deals a row of doubles to three sides of two pivots. `c/sift.c` gives the job's format. */
  runSplit(job: Bytes, pivots: Bytes, items: Bytes, result: Bytes, middle: Bytes, indices?: Bytes): void;
  /** Sorts rows, or picks the first items of each in sorted order. `c/sort.c` gives the job's format. */
  runSort(job: Bytes, input: Bytes, output: Bytes): void;
  /** Draws random bits or doubles, and moves the generator's registers on. `c/pcg64.c` gives their format. */
  runPcg64(job: Bytes, registers: Bytes, output: Bytes): void;
  /** Draws until one would take a rare path, and counts them, unless that is 0. `c/draws.c` gives the job's format. */
  runDraws(job: Bytes, ...operands: Bytes[]): number | undefined;
  /** Runs the steps of a Fourier transform on tiles of lanes. `c/fft.c` gives the job's format. */
  runFft(job: Bytes, ...operands: Bytes[]): void;
  /** Multiplies a CSR matrix, or its transpose, by a dense one. `c/sparse-product.c` gives the job's format. */
  runSparseProduct(job: Bytes, ...operands: Bytes[]): void;
  /** Copies picked rows of a CSR matrix, or makes all of them dense. `c/sparse-rows.c` gives the job's format. */
  runSparseRows(job: Bytes, ...operands: Bytes[]): void;
  /**
   * Starts a thread for the four functions below. It gives false where the bytes of a buffer cannot be held against a
   * transfer, which takes Node on Linux. It must not be called on Bun or Deno.
   *
   * @param onEnd Called from the event loop when jobs that were started have stopped, unless they have been collected.
   */
  openBackground(onEnd: () => void): boolean;
  /** Adds a copy of a job to the list, and holds its operands' bytes. `c/background.c` gives the format. */
  listJob(job: Bytes, ...operands: Bytes[]): void;
  /** Runs the list in order, until a job fails. It keeps the process alive until it is collected. */
  startJobs(): void;
  /** Of the jobs that have not begun, only those among the first `count` will. */
  limitJobs(count: number): void;
  /** Waits for the jobs to stop, if they were started, and empties the list. */
  collectJobs(): Outcome;
  /** The number by which a job names a procedure of `@ndkit/kernels/dense`. */
  findProcedure(name: string): number;
  /** Gives what the procedure returns, and throws if it leaves its lists. `c/procedures.c` gives the job's format. */
  runProcedure(job: Bytes, ...buffers: Bytes[]): number;
  /** Asks for huge pages behind a large new buffer, and returns the offset of its first whole one, or else cache line. */
  prepareBlock(buffer: ArrayBuffer): number;
  /** Gives the pages inside a buffer back to the system. Their contents are lost. */
  releasePages(buffer: ArrayBuffer): void;
  /**
   * Maps an open file, so that writes stay in this process. The mapping lasts while any of its buffers does.
   *
   * @returns its canary: a double that is `mark` until the file is truncated, or a page of it cannot be read. Nothing,
   * if the file cannot be mapped or does not have that length. Windows always gives that, and lacks the next three.
   */
  mapFile(descriptor: number, length: number, mark: number): ArrayBuffer | undefined;
  /** Some of a mapping's bytes, unless the runtime cannot have such a buffer. */
  mapRange(canary: ArrayBuffer, start: number, length: number): ArrayBuffer | undefined;
  /** Gives back the whole pages among those bytes. What was written to them is lost. */
  discardRange(canary: ArrayBuffer, start: number, length: number): void;
  /** Lets go of the file at once, and detaches this one of its buffers. The others hold zeros from then on. */
  unmapFile(buffer: ArrayBuffer): void;
  /** Holds `target` weakly in a numbered slot, in place of what that held. */
  watch(slot: number, target: object): void;
  /** What a slot holds, until that is collected. Unlike with a `WeakRef`, that can happen inside a synchronous loop. */
  watched(slot: number): object | undefined;
}

/**
 * A new instance of the addon, which lasts as long as this thread. Instances share only the thread pool.
 *
 * @throws if there is no binary for this platform, or if it does not load.
 */
export function loadAddon(): Addon {
  // Not `require`, whose cache would give two copies of ndkit the same slots: each would then take the
  // death of the other's array for that of its own, and reuse memory that is still in use.
  const module = { exports: {} };
  process.dlopen(module, findBinary());
  return module.exports as Addon;
}
