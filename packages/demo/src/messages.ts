// What the page and the worker say to each other.

/** How many there are to learn from. The network sees each once. */
export const DIGITS = 60_000;

/** A square drawing, with a byte of ink for each pixel. */
export interface Drawing {
  readonly side: number;
  readonly ink: Uint8Array;
}

export type Report =
  | { readonly type: "started"; readonly device: string }
  | { readonly type: "loss"; readonly seen: number; readonly loss: number }
  | {
      readonly type: "trained";
      readonly accuracy: number;
      readonly seconds: number;
    }
  /** The probability of each digit, or none for an empty drawing. */
  | { readonly type: "answer"; readonly probabilities: number[] }
  | { readonly type: "failed"; readonly message: string };
