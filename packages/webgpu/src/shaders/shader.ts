// Writes one compute shader. Lengths, strides and offsets go into its uniforms, so its text serves every size.
import { LimitError } from "@ndkit/engine";
import { castKernel, type MapKernel } from "@ndkit/kernels";
import { mapFunction, narrowed, range, typeOf } from "@ndkit/kernels/wgsl";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { type Check, Status } from "../runtime/epoch.ts";
import type { Binding } from "./bindings.ts";

/** The threads of a workgroup, unless a shader says otherwise. Every adapter allows so many. */
export const THREADS = 256;

/** To load, compute and store an item takes roughly as long as so many multiply-adds of a product. */
export const ITEM_WORK = 128;

const MAX_THREADS = 2 ** 32;

/** An array of a shader's. One without a binding is an immediate, whose two words are uniforms. */
export interface Parameter {
  readonly dtype: NumericDType;
  readonly binding: Binding | undefined;
  /** Whether its offset is a multiple of four items. */
  readonly isAligned: boolean;
}

/** The body of `main`, which knows its `workgroup` and its `thread` in that. */
export interface Main {
  readonly threads: number;
  readonly workgroups: number;
  /** The cost of all the workgroups together, in multiply-adds. */
  readonly work: number;
  readonly body: string;
}

/**
 * Each dispatch sets these uniforms: the one that is free for a job's own use, its first workgroup, and for each array its
 * offset and two words.
 */
export const VARIABLE_WORD = 1;
export const FIRST_WORKGROUP_WORD = 2;
export const firstWordOf = (array: number) => 3 + 3 * array;

const spellWord = (index: number) => `uniforms[${index >> 2}].${"xyzw"[index & 3]}`;

export class Shader {
  readonly words: number[];
  /** The places where an item can fail, each with the uniform word in which `Pass.run` puts its number. */
  readonly checks: { readonly check: Check; readonly word: number }[] = [];
  readonly variable = spellWord(VARIABLE_WORD);
  usesSubgroups = false;
  readonly #arrays: readonly Parameter[];
  readonly #declarations = new Map<string, string>();

  constructor(arrays: readonly Parameter[]) {
    this.#arrays = arrays;
    this.words = new Array(firstWordOf(arrays.length)).fill(0);
  }

  /** A `u32`. A negative number wraps, as positions then do. */
  uniform(value: number): string {
    return spellWord(this.words.push(value) - 1);
  }

  /** Gives `name`, having added the declaration the first time. */
  declare(name: string, declaration: () => string): string {
    if (!this.#declarations.has(name)) this.#declarations.set(name, declaration());
    return name;
  }

  /** Statements that turn a row-major position into indices, and the names of those. */
  unravel(position: string, shape: Dims, name: string): { lines: string; indices: string[] } {
    const indices = shape.map((_, axis) => name + axis);
    const lines: string[] = [];
    let rest = `(${position})`;
    for (let axis = shape.length - 1; axis > 0; axis--) {
      const [length, next] = [this.uniform(shape[axis]), `${name}Before${axis}`];
      lines.push(
        `let ${next} = ${rest} / ${length};`,
        `let ${indices[axis]} = ${rest} - ${next} * ${length};`,
      );
      rest = next;
    }
    if (shape.length > 0) lines.push(`let ${indices[0]} = ${rest};`);
    return { lines: lines.join("\n"), indices };
  }

  /** Where the item at some indices lies. */
  position(indices: readonly string[], strides: readonly number[]): string {
    const terms = indices.flatMap((index, axis) =>
      strides[axis] === 0 ? [] : `${index} * ${this.uniform(strides[axis])}`,
    );
    return terms.length === 0 ? "0u" : `(${terms.join(" + ")})`;
  }

  /** A word of the memory that an array lies in. */
  word(array: number, at: string): string {
    const { binding } = this.#arrays[array];
    const [low, high] = [1, 2].map((i) => spellWord(firstWordOf(array) + i));
    return binding ? `${binding.use("word")}(${at})` : `select(${low}, ${high}, ${at} == 1u)`;
  }

  /** How many items of that memory come before the array's first. */
  offset(array: number): string {
    return spellWord(firstWordOf(array));
  }

  /** The item so far past an array's first, as the kernels' functions take it. */
  load(array: number, position: string): string {
    const { dtype } = this.#arrays[array];
    const { itemSize } = dtypeInfo[dtype];
    const name = this.declare(`load${array}`, () => {
      const [words, perWord] = [itemSize / 4, 4 / itemSize];
      let item: string;
      if (itemSize >= 4)
        item = `${typeOf(dtype)}(${range(words).map((i) => this.word(array, `(at * ${words}u + ${i}u)`))})`;
      else
        item = narrowed(
          dtype,
          `${this.word(array, `(at / ${perWord}u)`)} >> (at % ${perWord}u * ${8 * itemSize}u)`,
        );
      return `fn load${array}(position: u32) -> ${typeOf(dtype)} {
        let at = ${this.offset(array)} + position;
        return ${item}${dtype === "bool" ? " != 0u" : ""};
      }`;
    });
    return `${name}(${position})`;
  }

  canLoadQuads(array: number): boolean {
    const { dtype, binding, isAligned } = this.#arrays[array];
    return isAligned && binding?.isWritten === false && dtype !== "bool" && dtypeInfo[dtype].itemSize <= 4;
  }

  /** Four neighbours as a `vec4u`, from a multiple of four on. */
  loadQuad(array: number, position: string): string {
    const { dtype, binding } = this.#arrays[array];
    const { itemSize } = dtypeInfo[dtype];
    const name = this.declare(`loadQuad${array}`, () => {
      const narrow = (i: number) =>
        narrowed(
          dtype,
          `${this.word(array, `(at * ${itemSize}u + ${(i * itemSize) >> 2}u)`)} >> ${(8 * i * itemSize) % 32}u`,
        );
      return `fn loadQuad${array}(position: u32) -> vec4u {
        let at = (${this.offset(array)} + position) / 4u;
        return ${itemSize === 4 ? `${binding?.use("quad")}(at)` : `vec4u(${range(4).map(narrow)})`};
      }`;
    });
    return `${name}(${position})`;
  }

  /** A statement. No other thread may write the same item. */
  store(array: number, position: string, item: string): string {
    const { dtype } = this.#arrays[array];
    const binding = this.#arrays[array].binding as Binding;
    const { itemSize } = dtypeInfo[dtype];
    const name = this.declare(`store${array}`, () => {
      const [words, perWord] = [itemSize / 4, 4 / itemSize];
      const setWord = (i: number) =>
        `${binding.use("setWord")}(at * ${words}u + ${i}u, ${words === 1 ? "x" : `x[${i}]`});`;
      const body =
        itemSize >= 4
          ? range(words).map(setWord).join(" ")
          : `let shift = at % ${perWord}u * ${8 * itemSize}u;
            let changes = ${this.word(array, `(at / ${perWord}u)`)} ^ (u32(x) << shift);
            ${binding.use("flipBits")}(at / ${perWord}u, changes & (${2 ** (8 * itemSize) - 1}u << shift));`;
      return `fn store${array}(position: u32, x: ${typeOf(dtype)}) {
        let at = ${this.offset(array)} + position;
        ${body}
      }`;
    });
    return `${name}(${position}, ${item});`;
  }

  /** The result of a kernel that cannot fail. */
  call(kernel: MapKernel, ...items: string[]): string {
    return `${mapFunction(kernel)}(${items.join(", ")})`;
  }

  cast(item: string, from: NumericDType, to: NumericDType): string {
    return from === to ? item : this.call(castKernel(from, to), item);
  }

  /** A statement that tells the next read of a failure, unless another thread has come first. */
  report(check: Check, items: readonly string[]): string {
    this.declare(
      "status",
      () => "@group(0) @binding(1) var<storage, read_write> status: array<atomic<u32>>;",
    );
    const set = (word: number, value: string) => `atomicStore(&status[${word}], ${value});`;
    const number = this.uniform(0);
    this.checks.push({ check, word: this.words.length - 1 });
    const details = items.flatMap((item, i) => {
      const words = Math.ceil(dtypeInfo[check.dtypes[i]].itemSize / 4);
      return range(words).map((word) =>
        set(Status.ITEMS + 4 * i + word, words === 1 ? `u32(${item})` : `${item}[${word}]`),
      );
    });
    return `if (atomicExchange(&status[0], 1u) == 0u) {
      ${[set(Status.CHECK, number), ...details].join("\n")}
    }`;
  }

  /** A thread for each `item` below `count`. */
  forEachItem(count: number, body: string, work = count * ITEM_WORK): Main {
    return {
      threads: THREADS,
      workgroups: Math.ceil(count / THREADS),
      work,
      body: `let item = workgroup * ${THREADS}u + thread;
        if (item >= ${this.uniform(count)}) { return; }
        ${body}`,
    };
  }

  /** The whole text. */
  finish({ threads, workgroups, body }: Main, bindings: readonly Binding[]): string {
    if (threads * workgroups >= MAX_THREADS)
      throw new LimitError(
        `webgpu: one call may take under ${MAX_THREADS} threads, but this one would take ${threads * workgroups}`,
      );
    const main = `@compute @workgroup_size(${threads})
      fn main(@builtin(workgroup_id) inGrid: vec3u, @builtin(local_invocation_index) thread: u32) {
        zero = ${spellWord(0)};
        let workgroup = ${spellWord(FIRST_WORKGROUP_WORD)} + inGrid.x;
        ${body}
      }`;
    return [
      this.usesSubgroups ? "enable subgroups;" : "",
      `@group(0) @binding(0) var<uniform> uniforms: array<vec4u, ${Math.ceil(this.words.length / 4)}>;`,
      ...bindings.flatMap((binding) => binding.declare()),
      ...this.#declarations.values(),
      main,
    ].join("\n");
  }
}
