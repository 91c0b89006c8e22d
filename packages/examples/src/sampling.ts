// Chooses the next token from a language model's logits.
import * as nd from "ndkit";

/** Below this, only the likeliest token has any chance, and dividing by it could overflow. */
const LEAST_TEMPERATURE = 1e-6;

/** Nucleus sampling: it draws from the fewest likeliest tokens whose probabilities add up to `topP`. */
export function sampleTopP(
  logits: nd.NDArray,
  temperature: number,
  topP: number,
  rng: nd.random.Generator,
): number {
  if (temperature < LEAST_TEMPERATURE) return logits.argmax().toNumber();
  const probabilities = nd.softmax(logits.divide(temperature));
  // All the tokens below this hold less than 1 - topP between them, and need not be sorted.
  const candidates = probabilities.greaterEqual((1 - topP) / logits.size).sum();
  const { values, indices } = nd.topk(probabilities, Math.max(1, candidates.toNumber()));
  const totals = nd.cumulativeSum(values);
  const last = Math.min(nd.searchsorted(totals, topP).toNumber(), totals.size - 1);
  return indices
    .at(nd.searchsorted(totals, totals.at(last).multiply(rng.random().toNumber())).toNumber())
    .toNumber();
}
