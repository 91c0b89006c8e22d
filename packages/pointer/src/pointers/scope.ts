// Frees many pointers together, after JavaCPP's PointerScope.
import { ArgumentError, checkArity, describe } from "@ndkit/primitives";
import type { Memory } from "../memory/memory.ts";
import { checkPointer, isPointerClass, type Pointer, placeOf } from "./pointer.ts";
import { enterScope, type Scope, scopesOfTask } from "./tasks.ts";

type AnyPointerClass = abstract new (...args: never[]) => Pointer;

interface Attachment {
  readonly pointer: Pointer;
  /** What the scope holds a reference to. The pointer may since have been given other memory. */
  readonly memory: Memory | undefined;
}

interface OpenScope extends Scope {
  readonly handle: PointerScope;
}

/**
 * While it is open, it takes over the reference of every pointer that its task allocates or gives a deallocator.
 * That task is the function that opened it, with whatever that function calls or awaits.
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
  readonly #leave: () => void;
  #isExtended = false;

  /** Given classes, it accepts only their instances. */
  constructor(...classes: AnyPointerClass[]) {
    if (!classes.every(isPointerClass)) {
      throw new ArgumentError(`PointerScope: expected pointer classes, received ${describe(classes)}`);
    }
    this.#classes = classes;
    const take = (pointer: Pointer) => this.#accepts(pointer) && this.#record(pointer) !== undefined;
    const scope: OpenScope = { handle: this, take };
    this.#leave = enterScope(scope, new.target);
  }

  /** The name that `Object.prototype.toString` shows. It also keeps Vue from proxying the private fields away. */
  get [Symbol.toStringTag](): string {
    return "PointerScope";
  }

  /** The newest scope that is still open in this task, or null. */
  static getInnerScope(): PointerScope | null {
    checkArity("getInnerScope", arguments, 0);
    const [inner] = scopesOfTask();
    return (inner as OpenScope | undefined)?.handle ?? null;
  }

  /** Retains a pointer until the scope closes. It may be in several scopes. */
  attach(pointer: Pointer): this {
    checkArity("attach", arguments, 1);
    if (!this.#accepts(checkPointer("attach", pointer))) {
      const names = this.#classes.map(({ name }) => name).join(" or ");
      throw new ArgumentError(`attach: this scope accepts ${names}, received ${describe(pointer)}`);
    }
    this.#record(pointer).memory?.retain();
    return this;
  }

  /** Forgets a pointer and releases it, even if it was never attached. Retain it first to keep it. */
  detach(pointer: Pointer): this {
    checkArity("detach", arguments, 1);
    checkPointer("detach", pointer);
    const index = this.#attached.findLastIndex((attachment) => attachment.pointer === pointer);
    if (index < 0) pointer.releaseReference();
    else this.#attached.splice(index, 1)[0].memory?.release();
    return this;
  }

  /** The next {@link close} releases nothing, and the one after it does. */
  extend(): this {
    checkArity("extend", arguments, 0);
    this.#isExtended = true;
    return this;
  }

  /** Stops taking pointers, and releases those it has, newest first. */
  close(): void {
    checkArity("close", arguments, 0);
    this.#leave();
    if (this.#isExtended) this.#isExtended = false;
    else this.#empty((memory) => memory.release());
  }

  /** As {@link close}, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** Frees its pointers now, whatever their counts. The scope stays open. */
  deallocate(): void {
    checkArity("deallocate", arguments, 0);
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
