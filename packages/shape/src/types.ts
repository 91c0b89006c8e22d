// Dtypes and shapes at compile time.

/** A dtype or a shape that the compiler cannot know. It fits everywhere, and so does what is made from it. */
// biome-ignore lint/suspicious/noExplicitAny: gradual typing is what `any` is for
export type Unknown = any;
