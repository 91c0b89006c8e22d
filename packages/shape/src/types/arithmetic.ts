// Long multiplication and division, for the sizes in `reshape`. A number is a list of digits, lowest first and
// with no leading zeros, since counting with tuples alone stops at 10,000.

type Five = [0, 0, 0, 0, 0];
type Ten = [...Five, ...Five];
type Below5<Base extends 0[]> = [
  Base,
  [...Base, 0],
  [...Base, 0, 0],
  [...Base, 0, 0, 0],
  [...Base, 0, 0, 0, 0],
];
/** The lowest digit, as a tuple of that length. */
type Lowest<N> = N extends [infer D extends number, ...unknown[]] ? [...Below5<[]>, ...Below5<Five>][D] : [];
type Higher<N> = N extends [unknown, ...infer Rest] ? Rest : [];
type Join<Low, High> = High extends unknown[] ? ([Low, High] extends [0, []] ? [] : [Low, ...High]) : never;

type Plus<A, B, Carry extends 0[] = []> = [A, B, Carry] extends [[], [], []]
  ? []
  : [...Lowest<A>, ...Lowest<B>, ...Carry] extends [...Ten, ...infer Over]
    ? Join<Over["length"], Plus<Higher<A>, Higher<B>, [0]>>
    : Join<[...Lowest<A>, ...Lowest<B>, ...Carry]["length"], Plus<Higher<A>, Higher<B>>>;

/** `never` if it would be negative. */
type Minus<A, B, Borrow extends 0[] = []> = [B, Borrow] extends [[], []]
  ? A
  : A extends []
    ? never
    : [...Ten, ...Lowest<A>] extends [...Lowest<B>, ...Borrow, ...infer Left]
      ? Left extends [...Ten, ...infer Over]
        ? Join<Over["length"], Minus<Higher<A>, Higher<B>>>
        : Join<Left["length"], Minus<Higher<A>, Higher<B>, [0]>>
      : never;

type AddEach<Sum, A, Tally> = Tally extends [] ? Sum : AddEach<Plus<Sum, A>, A, Higher<Tally>>;
type Times<A, B> = B extends [] ? [] : AddEach<Join<0, Times<A, Higher<B>>>, A, Lowest<B>>;

type TakeEach<Rest, B, Quotient, Tally extends 0[] = []> = [Minus<Rest, B>] extends [never]
  ? [Join<Tally["length"], Quotient>, Rest]
  : TakeEach<Minus<Rest, B>, B, Quotient, [...Tally, 0]>;

/** `[quotient, remainder]`. `B` must not be zero. */
export type Divide<A, B> = A extends [infer Low, ...infer High]
  ? Divide<High, B> extends [infer Quotient, infer Rest]
    ? TakeEach<Join<Low, Rest>, B, Quotient>
    : never
  : [[], []];

type Parse<Text, N = []> = Text extends `${infer D extends number}${infer Rest}`
  ? Parse<Rest, Join<D, N>>
  : N;
type Spell<N> = N extends [infer D extends number, ...infer High] ? `${Spell<High>}${D}` : "";
export type ToNumber<N> = Spell<N> extends `${infer Value extends number}` ? Value : 0;

/** The product of literal lengths, leaving out any -1. */
export type Product<S, Total = [1]> = S extends [infer N extends number, ...infer Rest]
  ? Product<Rest, N extends -1 ? Total : Times<Total, Parse<`${N}`>>>
  : Total;
