// What makes an `NDArray` an array. It is apart from the class's members, since they too take arrays as operands.
import { disposedError, View } from "@ndkit/engine";
import { ArgumentError } from "@ndkit/primitives";

/** The View behind an array, for ndkit's own functions. It throws if the array has been disposed. */
export let viewOf: (array: Handle) => View;
/** The View behind an array, even a disposed one. */
export let uncheckedViewOf: (array: Handle) => View;
/** Whether disposing the array would end its storage, which is not so of a view. */
export let ownsStorage: (array: Handle) => boolean;
/** Whether an array can still be used. Any other object gives undefined. */
export let isLive: (value: object) => boolean | undefined;

const UNCLONABLE = Symbol("an NDArray; send it with toMessage()");
let made = 0;

/** The base of {@link NDArray}, which has no other use. */
export class Handle {
  // The real state is private, so that other arrays' bytes cannot leak through it. Without these two,
  // deep equality would find all arrays alike, and structuredClone would quietly return an empty object.
  protected readonly serial = made++;
  protected readonly unclonable = UNCLONABLE;

  readonly #view: View;
  #role: "owner" | "view" | "disposed";

  static {
    isLive = (value) =>
      #view in value ? value.#role !== "disposed" && !value.#view.storage.isDisposed : undefined;
    viewOf = (array) => {
      const view = array.#view;
      if (array.#role !== "disposed" && !view.storage.isDisposed) return view;
      throw disposedError();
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

  /** @internal */
  protected release(): void {
    if (this.#role === "owner") this.#view.storage.dispose();
    this.#role = "disposed";
  }
}
