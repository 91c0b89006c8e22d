// The array itself. Most of its methods take or give other arrays, and methods.ts adds those.

import { DisposedError, disposedError, permute, toHost, View } from "@ndkit/engine";
import {
  ArgumentError,
  checkArity,
  type DType,
  dtypeInfo,
  type Integer,
  type ItemOf,
  type TypedArrayOf,
} from "@ndkit/primitives";
import {
  type ArrayShape,
  type Dims,
  type IsUnknown,
  type Lengths,
  type Reversed,
  ShapeError,
  type Sliced,
  type SliceItem,
  type Swapped,
  type Unknown,
} from "@ndkit/shape";
import { at, getItem, reversedAxes, slice, swapLastAxes, toNumber } from "./functions/indexing/access.ts";
import { type Device, deviceOf, moveTo } from "./interchange/devices.ts";
import { type ArrayJSON, toJSON } from "./interchange/json.ts";
import { formatArray } from "./interchange/print.ts";
import { type PrintOptions, printSettings } from "./interchange/print-options.ts";
import { onlyItem } from "./values/items.ts";
import { copyToTypedArray, share } from "./values/typed-arrays.ts";

/** The View behind an array, for ndkit's own functions. It throws if the array has been disposed. */
export let viewOf: (array: NDArray) => View;
/** The View behind an array, even a disposed one. */
export let uncheckedViewOf: (array: NDArray) => View;
/** Whether disposing the array would end its storage, which is not so of a view. */
export let ownsStorage: (array: NDArray) => boolean;

const UNCLONABLE = Symbol("an NDArray; send it with toMessage()");
let made = 0;

/** Not a Proxy, which reads as a native function: Jest takes two of those with one name for the same. */
function standInForClass(): () => void {
  return Object.defineProperties(() => {}, {
    name: { value: "NDArray" },
    prototype: { value: NDArray.prototype },
  });
}

/**
 * An n-dimensional array. It is garbage-collected like any other object.
 * Make one with `array`, `asarray`, `zeros` and the like, not with `new`.
 */
export class NDArray<D extends DType = Unknown, S extends Dims = Unknown> {
  // The real state is private, so that other arrays' bytes cannot leak through it. Without these two,
  // deep equality would find all arrays alike, and structuredClone would quietly return an empty object.
  protected readonly serial = made++;
  protected readonly unclonable = UNCLONABLE;

  readonly #view: View;
  #role: "owner" | "view" | "disposed";
  #data: TypedArrayOf<D> | undefined;

  static {
    viewOf = (array) => {
      const view = array.#view;
      if (array.#role !== "disposed" && !view.storage.isDisposed) return view;
      throw disposedError(view.storage.loss);
    };
    uncheckedViewOf = (array) => array.#view;
    ownsStorage = (array) => array.#role === "owner";
  }

  /** @internal */
  constructor(view: View) {
    if (!(view instanceof View))
      throw new ArgumentError("NDArray: make arrays with array() or asarray(), not new");
    this.#view = view;
    this.#role = view.storage.isClaimed ? "view" : "owner";
    view.storage.isClaimed = true;
  }

  /** The type of the items. */
  get dtype(): D {
    return this.#view.dtype as D;
  }

  /** The length of each axis. The list is frozen. */
  get shape(): IsUnknown<S> extends true ? Dims : Readonly<S> {
    return this.#view.descriptor.frozenShape as Unknown;
  }

  /** The number of axes. */
  get ndim(): number {
    return this.#view.ndim;
  }

  /** The number of items. */
  get size(): number {
    return this.#view.size;
  }

  /** The bytes that the items would fill, laid end to end. Text lives on the JavaScript heap, and counts 0. */
  get nbytes(): number {
    return this.size * dtypeInfo[this.dtype].itemSize;
  }

  /** Whether the items lie one after another in row-major order, as `data` needs. */
  get isContiguous(): boolean {
    return this.#view.isContiguous;
  }

  /** Where the items lie: `"cpu"`, or the device that {@link to} was given. Results lie where their operands do. */
  get device(): Device {
    return deviceOf(this.#view);
  }

  /**
   * A copy on another device, or this very array if it is there already.
   *
   * @throws {@link DTypeError} for float64, complex numbers and text, and {@link BackendError} for an array that is on
   * a GPU, which only {@link toHost} can leave.
   * @example
   * import { array } from "@ndkit/ndarray";
   * array([1, 2]).to("cpu").device; // => "cpu"
   */
  to(device: Device): this {
    checkArity("to", arguments, 1);
    const view = viewOf(this);
    const moved = moveTo(view, device);
    return moved === view ? this : (new NDArray(moved) as this);
  }

  /**
   * A copy on the cpu of the items as they are now, from any device.
   *
   * @throws the error of an earlier call on that device, if one has failed since the last `toHost`.
   * @example
   * import { array } from "@ndkit/ndarray";
   * (await array([1, 2]).toHost()).toArray(); // => [1, 2]
   */
  async toHost(): Promise<this> {
    checkArity("toHost", arguments, 0);
    return new NDArray(await toHost(viewOf(this))) as this;
  }

  /**
   * A typed array that shares this array's memory, and stays valid for as long as it is kept.
   * The first use may copy the items once, into memory that is never recycled.
   *
   * @throws {@link LayoutError} unless the array is contiguous.
   */
  get data(): TypedArrayOf<D> {
    const view = viewOf(this);
    // A typed array whose buffer has been transferred is empty, and asking again then throws.
    if (!this.#data?.length) this.#data = share(view) as TypedArrayOf<D>;
    return this.#data;
  }

  /**
   * The item at an index, with one integer for each axis. A negative one counts from the end.
   *
   * @throws {@link IndexError} for an index that is missing, fractional or out of range.
   */
  get(...index: Integer[]): ItemOf<D> {
    return getItem(viewOf(this), index) as ItemOf<D>;
  }

  /**
   * The item of an array that has just one. 64-bit integers are bigints.
   *
   * @throws {@link ShapeError} for an array of any other size.
   */
  item(): ItemOf<D> {
    checkArity("item", arguments, 0);
    return onlyItem("item", viewOf(this)) as ItemOf<D>;
  }

  /**
   * The only item, as a number. `+x` does the same.
   *
   * @throws as {@link item} does, and {@link PrecisionError} if no number is exactly that item.
   */
  toNumber(): number {
    checkArity("toNumber", arguments, 0);
    return toNumber(viewOf(this));
  }

  /** The same as {@link toNumber}, which lets `+x` and `Math` read an array of one item. */
  valueOf(): number {
    return this.toNumber();
  }

  /** What `JSON.stringify` writes. It loses nothing, and `fromJSON` reads it back. */
  toJSON(): ArrayJSON {
    return toJSON(viewOf(this));
  }

  /**
   * The dtype, the shape and an aligned grid of the items, shortened past 1,000. `console.log` shows the same.
   *
   * @param options They override those of `setPrintOptions`.
   * @example
   * import { array } from "@ndkit/ndarray";
   * array([2 / 3, 1e-17]).toString({ decimals: 2 }); // => "NDArray float64 [2]\n[0.67, 0   ]"
   */
  toString(options?: PrintOptions): string {
    const settings = printSettings("toString", options);
    try {
      return formatArray(this.dtype, this.shape, viewOf(this), settings);
    } catch (error) {
      if (error instanceof DisposedError) return formatArray(this.dtype, this.shape, undefined, settings);
      throw error;
    }
  }

  /** Makes Node's `console.log` show {@link toString}. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /**
   * A copy of the items, in row-major order. The 16-bit floats are bit patterns, and complex items are pairs.
   *
   * @throws {@link DTypeError} for `string` and `bytes`.
   */
  toTypedArray(): TypedArrayOf<D> {
    checkArity("toTypedArray", arguments, 0);
    return copyToTypedArray(viewOf(this)) as TypedArrayOf<D>;
  }

  /**
   * A view, sliced as in NumPy: `a.slice(0, "::-1")` is `a[0, ::-1]`.
   *
   * @throws {@link IndexError} if given only integers, which would look like JavaScript's `slice(from, to)`.
   */
  slice<const Items extends (SliceItem | Integer)[]>(
    ...items: Items
  ): NDArray<D, ArrayShape<Sliced<Lengths<S>, Items>>> {
    return new NDArray(slice(viewOf(this), items));
  }

  /**
   * Yields a view of each sub-array along the first axis, as `at` does. Those of a vector are 0-d.
   *
   * @throws {@link ShapeError} for a 0-d array.
   */
  *[Symbol.iterator](): Generator<NDArray<D>, void, undefined> {
    const [length] = viewOf(this).shape;
    if (length === undefined) {
      throw new ShapeError(
        "iterate: expected at least 1 axis, received a 0-d array; use item() for its value",
      );
    }
    for (let i = 0; i < length; i++) yield new NDArray(at(viewOf(this), [i]));
  }

  static {
    // The `toEqual` of vitest and Jest iterates any two iterables with one constructor, down to the 0-d views,
    // which would throw. So an array that cannot be iterated gives a new stand-in, and compares as different.
    Object.defineProperty(NDArray.prototype, "constructor", {
      get(this: object) {
        const throws =
          #view in this && (this.#role === "disposed" || this.#view.storage.isDisposed || this.ndim === 0);
        return throws ? standInForClass() : NDArray;
      },
    });
  }

  /**
   * Gives the memory back at once, which is never required. It ends every view of this array too,
   * but disposing a view leaves its base alone. A `using` declaration calls it.
   */
  dispose(): void {
    checkArity("dispose", arguments, 0);
    if (this.#role === "owner") this.#view.storage.dispose();
    this.#role = "disposed";
    this.#data = undefined;
  }

  /** The name that `Object.prototype.toString` shows. */
  get [Symbol.toStringTag](): string {
    return "NDArray";
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** A view with the axes reversed. */
  get T(): NDArray<D, ArrayShape<Reversed<Lengths<S>>>> {
    const view = viewOf(this);
    return new NDArray(permute(view, reversedAxes(view)));
  }

  /**
   * A view with the last two axes swapped.
   *
   * @throws {@link ShapeError} if there are fewer than two.
   */
  get mT(): NDArray<D, ArrayShape<Swapped<Lengths<S>, -1, -2>>> {
    return new NDArray(swapLastAxes("matrixTranspose", viewOf(this)));
  }
}
