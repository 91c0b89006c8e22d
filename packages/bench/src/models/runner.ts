// A language model as the benchmark runs it, in ndkit or in llama.cpp.
import type { Llama } from "@ndkit/examples/llama";
import type { Timer } from "../measure.ts";

/** Starts afresh, and gives the likeliest token after the prompt, then the one after that, and so on. */
export type Runner = (prompt: readonly number[]) => AsyncGenerator<number, void> | Generator<number, void>;

export const PROMPT = Array.from({ length: 128 }, (_, i) => (i === 0 ? 1 : 300 + ((i * 7919) % 31_000)));
export const STEPS = 64;
export const CONTEXT = 256;

const CHECKED_STEPS = 8;
/** The logits have a deviation of about 1, so a token chosen by chance would fall short by 4. */
const MAX_SHORTFALL = 0.3;

export function runnerOf(model: Llama): Runner {
  const cache = model.createCache(CONTEXT);
  return function* (prompt) {
    cache.length = 0;
    for (let tokens = prompt; ; ) {
      tokens = [model.forward(tokens, cache).argmax().toNumber()];
      yield tokens[0];
    }
  };
}

/** Rounding may decide a near tie otherwise, so each of the peer's tokens need only be nearly our likeliest. */
export async function checkAgreement(model: Llama, peer: Runner): Promise<void> {
  const cache = model.createCache(CONTEXT);
  let logits = model.forward(PROMPT, cache);
  for await (const token of peer(PROMPT)) {
    const shortfall = logits.max().toNumber() - logits.at(token).toNumber();
    if (!(shortfall <= MAX_SHORTFALL))
      throw new Error(
        `after ${cache.length} tokens llama.cpp chose one whose logit is ${shortfall} below our best`,
      );
    if (cache.length === PROMPT.length + CHECKED_STEPS) return;
    logits = model.forward([token], cache);
  }
}

/** Times the prompt, up to the first token that follows it, or else the steps from there on. */
export function timerOf(runner: Runner, decodes: boolean): Timer {
  return async (calls) => {
    let milliseconds = 0;
    for (let call = 0; call < calls; call++) {
      const tokens = runner(PROMPT);
      if (decodes) await tokens.next();
      const start = performance.now();
      for (let i = 0; i < (decodes ? STEPS : 1); i++) await tokens.next();
      milliseconds += performance.now() - start;
      await tokens.return();
    }
    return milliseconds / 1000;
  };
}
