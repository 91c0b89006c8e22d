import { erf, gelu, geluTanh, sigmoid } from "../math/activations.ts";
import type { ElementwiseRow } from "./row.ts";
import { onFloats } from "./transcendental.ts";

/** The rows of @ndkit/nn. They are apart from the elementwise table, so that a bundle without nn drops them. */
export const activationRows = {
  erf: /* @__PURE__ */ onFloats(erf),
  sigmoid: /* @__PURE__ */ onFloats(sigmoid),
  gelu: /* @__PURE__ */ onFloats(gelu),
  geluTanh: /* @__PURE__ */ onFloats(geluTanh),
} as const satisfies Record<string, ElementwiseRow>;

export type ActivationName = keyof typeof activationRows;
