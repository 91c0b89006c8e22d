/** A dtype, a shape or a length that the compiler cannot know. */
// biome-ignore lint/suspicious/noExplicitAny: gradual typing is what `any` is for
export type Unknown = any;

/** Only `any` has that field. The usual `0 extends 1 & T` would make arrays invariant in `T`. */
export type IsUnknown<T> = [T] extends [{ isUnknown: true }] ? true : false;

/** `T` if it is one literal type, and unknown if it is a union or all of `Wide`. */
export type Literal<T, Wide, Whole = T> = Wide extends T
  ? Unknown
  : T extends unknown
    ? [Whole] extends [T]
      ? T
      : Unknown
    : never;

/** The message, if a rule gave one in place of a shape. */
type ProblemOf<Result> = IsUnknown<Result> extends true ? never : Extract<Result, string>;

/**
 * Intersect a parameter with this to refuse arguments for which a rule gives a message. It is a lookup, not a
 * conditional type, because generic code would fail every conditional that has to wait for its type arguments.
 */
export type Unless<Result> = { fits: unknown; [problem: number]: ProblemOf<Result> }[[
  ProblemOf<Result>,
] extends [never]
  ? "fits"
  : never];
