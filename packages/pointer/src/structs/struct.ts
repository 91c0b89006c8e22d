import { ArgumentError, checkArity, checkFlag, checkOptions, DTypeError, describe } from "@ndkit/primitives";
import type { FromC } from "../calls/function-pointer.ts";
import { byValueMarshals } from "../calls/marshals.ts";
import type { ByValue, CType, ToC } from "../calls/signature.ts";
import { koffi } from "../koffi.ts";
import { pins } from "../memory/memory.ts";
import { cast, Pointer, type PointerClass, type PointerSource, placeOf } from "../pointers/pointer.ts";
import type { PointerPointer } from "../pointers/pointer-pointer.ts";
import type { CDType } from "../scalars.ts";
import { bytesWithin, type Layout, layOut, type Member, type StructMarshal } from "./members.ts";

/** A struct's members in order. `[type, length]` is an array. */
export type Members = Readonly<Record<string, CType | readonly [CType, number]>>;

type Read<T> = T extends readonly [infer Item, number]
  ? Item extends CDType | "size_t" | "ssize_t"
    ? FromC<`${Item}*`>
    : Item extends ByValue<infer P>
      ? P
      : PointerPointer
  : FromC<T>;

type Written<T> = T extends readonly [infer Item, number] ? ArrayLike<ToC<Item>> : ToC<T>;

/** Values for some of a struct's members. */
export type MemberValues<M extends Members> = { readonly [Name in keyof M]?: Written<M[Name]> };

/** The options of {@link struct}. */
export interface StructOptions {
  /** Leaves out all padding, as `__attribute__((packed))` does. */
  readonly packed?: boolean;
}

/** What {@link struct} gives: a class to extend, or to use as it is. */
export interface StructClass<M extends Members> {
  /** As for a plain pointer, except that nothing, or an object of members, allocates one struct. */
  new (source?: PointerSource | MemberValues<M>): StructPointer<M>;
  /** The C type of the struct itself. The class stands for a pointer to it. */
  readonly byValue: ByValue<StructPointer<M>, MemberValues<M>>;
}

const isPlainObject = (value: unknown): value is object =>
  Object.prototype.toString.call(value) === "[object Object]" && !(value instanceof Pointer);

const layoutOf = (type: object) => (type as { layout: Layout }).layout;

/** A pointer to structs. `get` and `put` reach the members of the one at the position. */
export abstract class StructPointer<M extends Members = Members> extends Pointer {
  /** As for a plain pointer, except that nothing, or an object of members, allocates one struct. */
  constructor(source: PointerSource | MemberValues<M> = 1) {
    checkArity(new.target.name, arguments, 1);
    // Filled apart, so that a bad value allocates nothing.
    const filled = isPlainObject(source) ? filledStruct(new.target as never, source) : undefined;
    super(filled ? 1 : (source as PointerSource));
    if (filled) super.put(filled);
  }

  /** The C type of the struct itself. Each class has its own, so that a subclass's values are of that subclass. */
  static get byValue(): ByValue {
    // biome-ignore lint/complexity/noThisInStatic: it is the subclass that is wanted.
    return byValueOf(this as never);
  }

  /** The bytes in one struct, with its padding. */
  override sizeof(): number {
    checkArity("sizeof", arguments, 0);
    return layoutOf(this.constructor).size;
  }

  /** A member's offset in bytes, or -1 if there is none. */
  override offsetof(member: string): number {
    checkArity("offsetof", arguments, 1);
    return layoutOf(this.constructor).members.get(member)?.offset ?? super.offsetof(member);
  }

  /** A member's value. A nested struct or an array is a view of this struct's memory. */
  get<Name extends keyof M & string>(name: Name): Read<M[Name]> {
    checkArity("get", arguments, 1);
    const { read, offset } = this.#member("get", name);
    return read(`get: ${name}`, placeOf(this), offset) as Read<M[Name]>;
  }

  /** Stores a member. Whatever a pointer member is given stays alive for as long as this struct does. */
  override put<Name extends keyof M & string>(name: Name, value: Written<M[Name]>): this;
  /** Copies the bytes of `source`'s window, as for a plain pointer. */
  override put(source: Pointer): this;
  override put(first: string | Pointer, value?: unknown): this {
    checkArity("put", arguments, 2);
    if (first instanceof Pointer) return super.put(first);
    const { write, offset } = this.#member("put", first);
    write(`put: ${first}`, placeOf(this), offset, value);
    return this;
  }

  #member(op: string, name: string): Member {
    const { members } = layoutOf(this.constructor);
    const member = members.get(name);
    if (member !== undefined) return member;
    throw new ArgumentError(
      `${op}: ${this.constructor.name} has no member ${describe(name)}; expected one of ${[...members.keys()].join(", ")}`,
    );
  }
}

/** The bytes of a struct with these members and zeros for the rest, in memory that no scope takes. */
function filledStruct(type: PointerClass, values: object): Pointer {
  const { members, size } = layoutOf(type);
  checkOptions(type.name, values, [...members.keys()]);
  const bytes = new Pointer(new ArrayBuffer(size));
  for (const [name, value] of Object.entries(values)) {
    const { write, offset } = members.get(name) as Member;
    write(`${type.name}: ${name}`, placeOf(bytes), offset, value);
  }
  return bytes;
}

const byValues = new WeakMap<PointerClass, ByValue>();

function byValueOf(type: PointerClass): ByValue {
  const byValue = byValues.get(type) ?? Object.freeze({ struct: type });
  if (!byValues.has(type)) {
    byValues.set(type, byValue);
    byValueMarshals.set(byValue, structMarshal(type));
  }
  return byValue;
}

function structMarshal(type: PointerClass): StructMarshal {
  const { size, alignment, fields, native } = layoutOf(type);
  const toStruct = (value: unknown, where: string) => {
    if (value instanceof type) return value;
    if (isPlainObject(value)) return filledStruct(type, value);
    throw new DTypeError(
      `${where}: expected an instance of ${type.name} or an object of its members, received ${describe(value)}`,
    );
  };
  return {
    struct: type,
    size,
    alignment,
    fields,
    native,
    toStruct,
    // koffi moves a struct to and from registers only as a plain object, which it makes from the bytes and back.
    toC(value, where) {
      const place = placeOf(bytesWithin(where, placeOf(toStruct(value, where)), 0, size));
      pins.add(place.memory);
      return koffi().decode(place.memory.bytesAt(place.offset, size), native());
    },
    fromC(value) {
      const bytes = new Uint8Array(size);
      koffi().encode(bytes, native(), value);
      return cast("result", type, new Pointer(bytes)).capacity(1);
    },
    zero: () => koffi().decode(new Uint8Array(size), native()),
  };
}

/**
 * A pointer class for a C struct, laid out as a C compiler would.
 *
 * @throws {@link DTypeError} for a member whose type is no C type.
 * @example
 * import { struct } from "@ndkit/pointer";
 * class Sample extends struct({ valid: "bool", value: "float64" }) {}
 * using sample = new Sample({ value: 2.5 });
 * [sample.sizeof(), sample.offsetof("value"), sample.get("value")]; // => [16, 8, 2.5]
 */
export function struct<const M extends Members>(members: M, options?: StructOptions): StructClass<M> {
  checkArity("struct", arguments, 2);
  checkOptions("struct", options, ["packed"]);
  if (!isPlainObject(members) || Object.keys(members).length === 0) {
    throw new ArgumentError(
      `struct: expected an object with a C type for each member, received ${describe(members)}`,
    );
  }
  const layout = layOut(members, checkFlag("struct", "packed", options?.packed));
  return class Struct extends StructPointer<M> {
    static readonly layout = layout;
  } as never;
}

/** As {@link struct}, but laid out at first use, so that a package can declare one at no cost when it is imported. */
export function deferredStruct<const M extends Members>(members: () => M): StructClass<M> {
  let layout: Layout | undefined;
  return class Struct extends StructPointer<M> {
    static get layout(): Layout {
      layout ??= layOut(members(), false);
      return layout;
    }
  } as never;
}
