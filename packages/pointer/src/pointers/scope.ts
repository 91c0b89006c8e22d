// Frees many pointers together, after JavaCPP's PointerScope.
import { ArgumentError, describe } from "@ndkit/primitives";
import type { Memory } from "../memory/memory.ts";
import { checkPointer, isPointerClass, type Pointer, placeOf } from "./pointer.ts";

type AnyPointerClass = abstract new (...args: never[]) => Pointer;

interface Attachment {
  readonly pointer: Pointer;
  /** What the scope holds a reference to. The pointer may since have been given other memory. */
  readonly memory: Memory | undefined;
}

/** The open scopes of this thread, innermost last. */
const open: PointerScope[] = [];

/** Passes a new owner's reference to the innermost scope that accepts it, and returns whether there was one. */
export let handToScope: (pointer: Pointer) => boolean;

/**
 * While it is open, it takes over the reference of every pointer that is allocated or given a deallocator on this
 * thread. Close it before any `await`, or it takes other tasks' pointers too.
 *
 * @example
 * import { FloatPointer, PointerScope } from "@ndkit/pointer";
 * const scope = new PointerScope();
 * const [temporary, kept] = [new FloatPointer(8), new FloatPointer(8).retainReference()];
 * scope.close();
 * [temporary.isNull(), kept.isNull()]; // => [true, false]
 */
export class PointerScope {
  readonly #classes: readonly AnyPointerClass[];
  readonly #attached: Attachment[] = [];
  #isExtended = false;

  static {
    handToScope = (pointer) => {
      const scope = open.findLast((candidate) => candidate.#accepts(pointer));
      if (scope !== undefined) scope.#record(pointer);
      return scope !== undefined;
    };
  }

  /** Given classes, it accepts only their instances. */
  constructor(...classes: AnyPointerClass[]) {
    if (!classes.every(isPointerClass)) {
      throw new ArgumentError(`PointerScope: expected pointer classes, received ${describe(classes)}`);
    }
    this.#classes = classes;
    open.push(this);
  }

  /** The newest scope that is still open on this thread, or null. */
  static getInnerScope(): PointerScope | null {
    return open.at(-1) ?? null;
  }

  /** Retains a pointer until the scope closes. It may be in several scopes. */
  attach(pointer: Pointer): this {
    if (!this.#accepts(checkPointer("attach", pointer))) {
      const names = this.#classes.map(({ name }) => name).join(" or ");
      throw new ArgumentError(`attach: this scope accepts ${names}, received ${describe(pointer)}`);
    }
    this.#record(pointer).memory?.retain();
    return this;
  }

  /** Forgets a pointer and releases it, even if it was never attached. Retain it first to keep it. */
  detach(pointer: Pointer): this {
    checkPointer("detach", pointer);
    const index = this.#attached.findLastIndex((attachment) => attachment.pointer === pointer);
    if (index < 0) pointer.releaseReference();
    else this.#attached.splice(index, 1)[0].memory?.release();
    return this;
  }

  /** The next {@link close} releases nothing, and the one after it does. */
  extend(): this {
    this.#isExtended = true;
    return this;
  }

  /** Stops taking pointers, and releases those it has, newest first. */
  close(): void {
    if (open.includes(this)) open.splice(open.lastIndexOf(this), 1);
    if (this.#isExtended) this.#isExtended = false;
    else this.#empty((memory) => memory.release());
  }

  /** As {@link close}, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** Frees its pointers now, whatever their counts. The scope stays open. */
  deallocate(): void {
    this.#empty((memory) => memory.free());
  }

  #accepts(pointer: Pointer): boolean {
    return this.#classes.length === 0 || this.#classes.some((type) => pointer instanceof type);
  }

  #record(pointer: Pointer): Attachment {
    const attachment = { pointer, memory: placeOf(pointer).owned };
    this.#attached.push(attachment);
    return attachment;
  }

  /** A deallocator that throws does not keep the others from running. */
  #empty(end: (memory: Memory) => void): void {
    const errors: unknown[] = [];
    for (const { memory } of this.#attached.splice(0).reverse()) {
      try {
        if (memory !== undefined) end(memory);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 1) throw new AggregateError(errors, `${errors.length} deallocators threw`);
    if (errors.length === 1) throw errors[0];
  }
}
