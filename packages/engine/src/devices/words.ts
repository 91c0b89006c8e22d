// Moves items without looking at them, for the work that is done in TypeScript.
//
// Every dtype is seen as one of three typed arrays. A loop that met all ten would be many times slower,
// and one that read floats could change the bits of a NaN.
import { type DType, dtypeInfo } from "@ndkit/primitives";
import { type Dims, mergeAxes } from "@ndkit/shape";

export type Words = Uint8Array | Uint16Array | Int32Array;

/** The dtype of the words that make up an item, and how many it takes. */
export function wordFormat(dtype: DType): { word: "uint8" | "uint16" | "int32"; perItem: number } {
  const { itemSize } = dtypeInfo[dtype];
  if (itemSize >= 4) return { word: "int32", perItem: itemSize / 4 };
  return { word: itemSize === 2 ? "uint16" : "uint8", perItem: 1 };
}

/** Below this many words, a loop beats making a subarray. */
export const SHORT_RUN = 48;

/** Copies `count` words, which lie a step apart on each side. */
export function copyRun(
  target: Words,
  to: number,
  source: Words,
  from: number,
  count: number,
  targetStep = 1,
  sourceStep = 1,
): void {
  const isLong = count >= SHORT_RUN && targetStep === 1;
  if (isLong && sourceStep === 1) target.set(source.subarray(from, from + count), to);
  else if (isLong && sourceStep === 0) target.fill(source[from], to, to + count);
  else for (; count > 0; count--, to += targetStep, from += sourceStep) target[to] = source[from];
}

/** Copies boxes of one shape between two strided layouts that do not overlap. Positions count items. */
export class BoxCopier {
  readonly #perItem: number;
  readonly #shape: Dims;
  readonly #targetStrides: readonly number[];
  readonly #sourceStrides: readonly number[];

  constructor(
    perItem: number,
    shape: Dims,
    targetStrides: readonly number[],
    sourceStrides: readonly number[],
  ) {
    const merged = mergeAxes(shape, [targetStrides, sourceStrides]);
    const isOneItem = merged.shape.length === 0;
    this.#perItem = perItem;
    this.#shape = isOneItem ? [1] : merged.shape;
    [this.#targetStrides, this.#sourceStrides] = isOneItem ? [[1], [1]] : merged.strides;
  }

  copy(target: Words, targetAt: number, source: Words, sourceAt: number, axis = 0): void {
    const count = this.#shape[axis];
    const targetStride = this.#targetStrides[axis];
    const sourceStride = this.#sourceStrides[axis];
    const perItem = this.#perItem;
    if (axis < this.#shape.length - 1) {
      for (let i = 0; i < count; i++) {
        this.copy(target, targetAt + i * targetStride, source, sourceAt + i * sourceStride, axis + 1);
      }
    } else if (targetStride === 1 && sourceStride === 1) {
      copyRun(target, targetAt * perItem, source, sourceAt * perItem, count * perItem);
    } else if (targetStride === 1 && sourceStride === 0 && perItem > 1 && count >= SHORT_RUN) {
      // An item of several words is repeated by doubling what there is of it.
      const [to, words] = [targetAt * perItem, count * perItem];
      copyRun(target, to, source, sourceAt * perItem, perItem);
      for (let done = perItem; done < words; done *= 2)
        target.copyWithin(to + done, to, to + Math.min(done, words - done));
    } else {
      for (let word = 0; word < perItem; word++) {
        const to = targetAt * perItem + word;
        copyRun(
          target,
          to,
          source,
          sourceAt * perItem + word,
          count,
          targetStride * perItem,
          sourceStride * perItem,
        );
      }
    }
  }
}
