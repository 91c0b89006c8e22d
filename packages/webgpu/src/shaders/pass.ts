// One shader's share of a job. WebGPU refuses a buffer that is bound twice, so the shader depends on which of its arrays
// share one, and is written when that is known. It is one dispatch, unless that would be too wide or take too long.
import { type Job, LimitError } from "@ndkit/engine";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import type { Block } from "../runtime/buffer-pool.ts";
import { MAX_WORK, UNIFORM_BYTES } from "../runtime/commands.ts";
import type { Gpu } from "../runtime/gpu.ts";
import { FIRST_ARRAY_BINDING, type Pipeline } from "../runtime/pipelines.ts";
import { withDoubts } from "../runtime/verdicts.ts";
import { Binding } from "./bindings.ts";
import { FIRST_WORKGROUP_WORD, firstWordOf, type Main, Shader, VARIABLE_WORD } from "./shader.ts";

const IMMEDIATE_BYTES = 8;

/** Where an array lies: `offset` items into a block, or for an immediate, into the words `low` and `high`. */
export interface Argument {
  readonly block: Block | undefined;
  readonly offset: number;
  readonly low: number;
  readonly high: number;
}

/** It stands for an array that a shader does not use. */
export const NO_ARRAY: Argument = { block: undefined, offset: 0, low: 0, high: 0 };

export interface Signature {
  /** The dtypes of the shader's arrays: first those that it only reads, and then those that it writes. */
  readonly reads: readonly NumericDType[];
  readonly writes: readonly NumericDType[];
  /** Whether the shader asks `canLoadQuads`. */
  readonly loadsQuads?: boolean;
}

interface Variant {
  readonly pipeline: Pipeline;
  readonly words: Uint32Array;
  readonly checks: Shader["checks"];
  readonly workgroups: number;
  /** The workgroups and the work of each dispatch. */
  readonly slice: number;
  readonly work: number;
  /** `Gpu.failures` when it was compiled. */
  readonly failures: number;
}

export class Pass {
  readonly #gpu: Gpu;
  readonly #signature: Signature;
  readonly #write: (shader: Shader) => Main;
  readonly #variants = new Map<string, Variant>();

  constructor(gpu: Gpu, signature: Signature, write: (shader: Shader) => Main) {
    this.#gpu = gpu;
    this.#signature = signature;
    this.#write = write;
  }

  #isWritten(block: Block, args: readonly Argument[]): boolean {
    return args.findLastIndex((argument) => argument.block === block) >= this.#signature.reads.length;
  }

  /** The blocks that get bindings. If there are too many, the smallest are copied into the uniforms instead. */
  #blocksOf(args: readonly Argument[]): Block[] {
    const blocks: Block[] = [];
    for (const { block } of args) if (block !== undefined && !blocks.includes(block)) blocks.push(block);
    if (blocks.length <= this.#gpu.maxBindings) return blocks;
    return blocks.filter((block) => block.bytes > IMMEDIATE_BYTES || this.#isWritten(block, args));
  }

  #compile(args: readonly Argument[], blocks: readonly Block[]): Variant {
    const gpu = this.#gpu;
    const { reads, writes, loadsQuads = false } = this.#signature;
    let accesses = "";
    const bindings = blocks.map((block) => {
      const [pages, isWritten] = [gpu.pagesOf(block.capacity), this.#isWritten(block, args)];
      const binding = new Binding(FIRST_ARRAY_BINDING + accesses.length, pages, gpu.pageBytes, isWritten);
      accesses += (isWritten ? "w" : "r").repeat(pages);
      return binding;
    });
    if (accesses.length > gpu.maxBindings) {
      throw new LimitError(
        `webgpu: one call may use ${gpu.maxBindings} pieces of ${gpu.pageBytes} bytes on this adapter, but its arrays take ${accesses.length}`,
      );
    }
    const shader = new Shader(
      [...reads, ...writes].map((dtype, i) => ({
        dtype,
        binding: bindings[blocks.indexOf(args[i].block as Block)],
        isAligned: loadsQuads && args[i].offset % 4 === 0,
      })),
    );
    const main = this.#write(shader);
    const source = shader.finish(main, bindings);
    const { workgroups, work } = main;
    const dispatches = Math.ceil(Math.max(workgroups / gpu.maxWorkgroups, work / MAX_WORK));
    const words = Uint32Array.from(shader.words);
    if (words.byteLength > UNIFORM_BYTES)
      throw new LimitError(
        `webgpu: one shader may have ${UNIFORM_BYTES / 4} lengths and strides, but this would have ${words.length}`,
      );
    return {
      pipeline: gpu.pipelines.compile(source, accesses),
      words,
      checks: shader.checks,
      workgroups,
      slice: Math.ceil(workgroups / dispatches),
      work: work / dispatches,
      failures: gpu.failures,
    };
  }

  #variantFor(args: readonly Argument[], blocks: readonly Block[]): Variant {
    let key = "";
    for (const { block, offset } of args) {
      key += block === undefined ? " " : ` ${blocks.indexOf(block)}:${this.#gpu.pagesOf(block.capacity)}`;
      if (this.#signature.loadsQuads && offset % 4 === 0) key += "aligned";
    }
    let variant = this.#variants.get(key);
    if (variant?.failures !== this.#gpu.failures) {
      variant = this.#compile(args, blocks);
      this.#variants.set(key, variant);
    }
    return variant;
  }

  /** @param variable What the shader's `variable` is. */
  run(args: readonly Argument[], variable = 0): void {
    const { epoch, commands, pipelines } = this.#gpu;
    const blocks = this.#blocksOf(args);
    const { pipeline, words, checks, workgroups, slice, work } = this.#variantFor(args, blocks);
    let doubts = checks.length > 0 ? epoch.ofCheckedWrite : epoch.ofAnyWrite;
    for (const { block } of args) if (block !== undefined) doubts = withDoubts(doubts, block.doubts);
    for (let i = this.#signature.reads.length; i < args.length; i++) (args[i].block as Block).doubts = doubts;
    const group = pipelines.bind(pipeline, blocks);
    const { uniforms } = commands;
    for (let first = 0; first < workgroups; first += slice) {
      const at = commands.stage(words, work);
      uniforms[at + VARIABLE_WORD] = variable;
      uniforms[at + FIRST_WORKGROUP_WORD] = first;
      for (const { check, word } of checks) uniforms[at + word] = epoch.numberOf(check);
      this.#stageArrays(args, blocks, at);
      commands.dispatch(pipeline.compiled, group, blocks, at, Math.min(slice, workgroups - first));
    }
  }

  #stageArrays(args: readonly Argument[], blocks: readonly Block[], at: number): void {
    const { commands } = this.#gpu;
    const { uniforms } = commands;
    for (let i = 0; i < args.length; i++) {
      const { block, offset, low, high } = args[i];
      const first = at + firstWordOf(i);
      uniforms[first] = offset;
      uniforms[first + 1] = low;
      uniforms[first + 2] = high;
      if (block !== undefined && !blocks.includes(block))
        commands
          .forCopy(block)
          .copyBufferToBuffer(block.buffer, 0, commands.uniformBuffer, 4 * (first + 1), IMMEDIATE_BYTES);
    }
  }
}

/** Gives a job working memory, for so many items, until it returns. */
export type Scratch = (dtype: NumericDType, length: number) => Argument;

/** A job that `run`s passes on its operands. */
export function jobOf(gpu: Gpu, run: (args: Argument[], scratch: Scratch) => void): Job {
  const temporaries: Block[] = [];
  const scratch: Scratch = (dtype, length) => {
    const block = gpu.allocate(length * dtypeInfo[dtype].itemSize);
    temporaries.push(block);
    return { block, offset: 0, low: 0, high: 0 };
  };
  return {
    run(frame, operands) {
      const args = operands.map(({ descriptor, slot, byteOffset }): Argument => {
        const base = frame[slot];
        const { deviceAllocation, low, high } = base.storage;
        const offset = (base.offset * base.descriptor.unit + byteOffset) / descriptor.unit;
        return { block: deviceAllocation?.handle as Block | undefined, offset, low, high };
      });
      try {
        run(args, scratch);
      } finally {
        while (temporaries.length > 0) gpu.free(temporaries.pop() as Block);
      }
      return true;
    },
  };
}
