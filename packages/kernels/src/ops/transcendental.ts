import { exp, tanh } from "../math/exponential.ts";
import { log } from "../math/logarithm.ts";
import { type ElementwiseRow, floats } from "./row.ts";

const onFloats = { kinds: floats, others: "widen", result: "same" } as const;

export const transcendental = {
  sqrt: { ...onFloats, body: (x) => x.sqrt() },
  exp: { ...onFloats, body: exp },
  log: { ...onFloats, body: log },
  tanh: { ...onFloats, body: tanh },
} as const satisfies Record<string, ElementwiseRow>;
