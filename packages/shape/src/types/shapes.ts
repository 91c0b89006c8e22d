// Each rule takes shapes that are tuples or unknown. It gives one of those, or a message if they cannot fit.
import type { Divide, Product, ToNumber } from "./arithmetic.ts";
import type { IfUnknown, Literal, Unknown } from "./unknown.ts";

/** What a caller wrote for a shape or a list of axes, with all that is not literal made unknown. */
export type Lengths<S> = [S] extends [number]
  ? IfUnknown<S, Unknown, [Literal<S, number>]>
  : [S] extends [readonly number[]]
    ? IfUnknown<
        Literal<S, never[]> | Literal<S["length"], number>,
        Unknown,
        { -readonly [I in keyof S]: Literal<S[I], number> }
      >
    : Unknown;

/** A rule's shape, for a result. A message has already been reported at the argument. */
export type ShapeFrom<Result> = IfUnknown<
  Result,
  Unknown,
  Result extends readonly number[] ? Result : Unknown
>;

type Items<S> = S extends [infer N extends number, ...infer Rest]
  ? `${IfUnknown<N, "?", N>}${Rest extends [] ? "" : ", "}${Items<Rest>}`
  : "";
type Show<S> = `[${Items<S>}]`;

/** Two lengths that the compiler cannot prove different give the better known one, and any others `never`. */
type Same<M, N> = IfUnknown<M, N, IfUnknown<N, M, M & N>>;
type Stretch<M, N> = IfUnknown<
  M,
  N extends 1 ? M : N,
  M extends 1 ? N : IfUnknown<N, M, N extends 1 ? M : M & N>
>;
type StretchAll<A, B, Done extends unknown[], Problem> = [A, B] extends [
  [...infer RestA, infer M],
  [...infer RestB, infer N],
]
  ? [Stretch<M, N>] extends [never]
    ? Problem
    : StretchAll<RestA, RestB, [Stretch<M, N>, ...Done], Problem>
  : [...Extract<A extends [] ? B : A, unknown[]>, ...Done];

export type Broadcast<A, B> = IfUnknown<
  A | B,
  Unknown,
  StretchAll<A, B, [], `cannot broadcast ${Show<A>} with ${Show<B>}`>
>;

type Stack<S> = S extends [...infer Outer, unknown, unknown] ? Outer : [];
type Rows<S> = S extends [...unknown[], infer N, unknown] ? [N] : [];
type Last<S> = S extends [...unknown[], infer N] ? N : never;

export type MatrixProduct<A, B, Problem = `cannot multiply ${Show<A>} by ${Show<B>}`> = IfUnknown<
  A | B,
  Unknown,
  [[] extends A | B ? never : Same<Last<A>, Rows<B> extends [infer N] ? N : Last<B>>] extends [never]
    ? Problem
    : StretchAll<Stack<A>, Stack<B>, [...Rows<A>, ...(Rows<B> extends [] ? [] : [Last<B>])], Problem>
>;

type Fill<To, Free> = { [I in keyof To]: IfUnknown<To[I], Unknown, To[I] extends -1 ? Free : To[I]> };
type Member<S> = S extends unknown[] ? S[number] : never;

export type Reshaped<From, To, Problem = `cannot reshape ${Show<From>} to ${Show<To>}`> = IfUnknown<
  From | To | Member<From> | Member<To>,
  IfUnknown<To, Unknown, Fill<To, Unknown>>,
  -1 extends Member<To>
    ? Product<To> extends []
      ? Problem
      : Divide<Product<From>, Product<To>> extends [infer Free, []]
        ? Fill<To, ToNumber<Free>>
        : Problem
    : Product<From> extends Product<To>
      ? To
      : Problem
>;

export type Reversed<S> = IfUnknown<
  S,
  Unknown,
  S extends [infer N, ...infer Rest] ? [...Reversed<Rest>, N] : []
>;

/** `S` without as many leading axes as `Index` has items. */
export type Inner<S, Index> = IfUnknown<
  S | Lengths<Index>,
  Unknown,
  [S, Index] extends [[unknown, ...infer Rest], [unknown, ...infer More]] ? Inner<Rest, More> : S
>;

/** For each axis, the two numbers that name it: from the start and from the end. */
type Names<S, Before extends unknown[] = []> = S extends [unknown, ...infer Rest]
  ? Names<
      Rest,
      [...Before, Before["length"] | (`-${S["length"]}` extends `${infer N extends number}` ? N : never)]
    >
  : Before;
type LengthAt<S, Axis, AxisNames = Names<S>> = Member<{
  [I in keyof AxisNames]: Axis extends AxisNames[I] ? S[I & keyof S] : never;
}>;

/** `Result`, if the shape and the axes are known and every axis exists. */
type AlongAxes<S, Axes, Result> = IfUnknown<
  S | Axes | Member<Axes>,
  Unknown,
  [Member<Axes>] extends [Member<Names<S>>] ? Result : `${Show<S>} lacks one of the axes ${Show<Axes>}`
>;

export type Permuted<S, Axes> = AlongAxes<S, Axes, { [I in keyof Axes]: LengthAt<S, Axes[I]> }>;

export type Swapped<S, First, Second, AxisNames = Names<S>> = AlongAxes<
  S,
  [First, Second],
  {
    [I in keyof S]: First extends AxisNames[I & keyof AxisNames]
      ? LengthAt<S, Second>
      : Second extends AxisNames[I & keyof AxisNames]
        ? LengthAt<S, First>
        : S[I];
  }
>;

type Collapse<S, AxisNames, Axis, Keep> = [S, AxisNames] extends [
  [infer N, ...infer Rest],
  [infer Name, ...infer More],
]
  ? [
      ...([Name & Axis] extends [never] ? [N] : Keep extends true ? [1] : []),
      ...Collapse<Rest, More, Axis, Keep>,
    ]
  : [];

/** `Axis` and `Keep` are a reduction's `axis` and `keepdims` options. */
export type Reduced<S, Axis, Keep> = IfUnknown<
  Axis | Literal<Keep, unknown>,
  Unknown,
  [Axis] extends [null | undefined]
    ? Keep extends true
      ? IfUnknown<S, Unknown, { [I in keyof S]: 1 }>
      : []
    : AlongAxes<S, Lengths<Axis>, Collapse<S, Names<S>, Member<Lengths<Axis>>, Keep>>
>;
