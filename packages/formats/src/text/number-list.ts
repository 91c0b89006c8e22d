import { allocate, castView, type View } from "@ndkit/engine";
import { dtypeInfo, LimitError, type NumericDType, type TypedArrayConstructor } from "@ndkit/primitives";
import { MAX_AXIS_LENGTH } from "@ndkit/shape";
import { newBytes } from "../bytes/input.ts";
import { carrierOf } from "./numbers.ts";

/** Any typed array, to code that knows whether it takes numbers or bigints. */
export interface Items {
  [index: number]: number | bigint;
  readonly length: number;
  set(items: ArrayLike<number | bigint>, offset?: number): void;
  subarray(start: number, end: number): Items;
}

export function itemsOf(view: View): ArrayLike<number | bigint> {
  return view.storage.read(view.dtype as NumericDType) as ArrayLike<number | bigint>;
}

export function itemsToFill(view: View): Items {
  return view.storage.write(view.dtype as NumericDType) as unknown as Items;
}

/** Numbers whose count is not known in advance, kept outside the JavaScript heap. */
export class NumberList {
  readonly #label: string;
  readonly #dtype: NumericDType;
  #items: Items;
  length = 0;

  constructor(label: string, dtype: NumericDType) {
    this.#label = label;
    this.#dtype = dtype;
    this.#items = this.#allocate(4);
  }

  /** Those from `length` on mean nothing. */
  get items(): Items {
    return this.#items;
  }

  push(value: number | bigint): void {
    if (this.length === this.#items.length) this.#grow();
    this.#items[this.length++] = value;
  }

  append(values: readonly number[]): void {
    while (this.length + values.length > this.#items.length) this.#grow();
    this.#items.set(values, this.length);
    this.length += values.length;
  }

  toView(): View {
    const view = allocate(carrierOf(this.#dtype), [this.length]);
    itemsToFill(view).set(this.#items.subarray(0, this.length));
    return castView(view, this.#dtype);
  }

  #grow(): void {
    if (this.#items.length === MAX_AXIS_LENGTH)
      throw new LimitError(`${this.#label}: a column may have ${MAX_AXIS_LENGTH} items`);
    const larger = this.#allocate(Math.min(2 * this.#items.length, MAX_AXIS_LENGTH));
    larger.set(this.#items);
    this.#items = larger;
  }

  #allocate(length: number): Items {
    const Typed = dtypeInfo[carrierOf(this.#dtype)].storage as TypedArrayConstructor;
    const { buffer } = newBytes(this.#label, length * Typed.BYTES_PER_ELEMENT);
    return new Typed(buffer, 0, length) as unknown as Items;
  }
}
