import type { ElementwiseRow } from "./row.ts";

const onTruths = { kinds: ["bool"], others: "bool", result: "bool" } as const;

export const logic = {
  logicalAnd: { ...onTruths, body: (a, b) => a.and(b) },
  logicalOr: { ...onTruths, body: (a, b) => a.or(b) },
  logicalXor: { ...onTruths, body: (a, b) => a.xor(b) },
  logicalNot: { ...onTruths, body: (x) => x.not() },
} as const satisfies Record<string, ElementwiseRow>;
