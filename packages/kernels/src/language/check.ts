// Catches mistakes in a kernel's body. Every kernel passes through here when the addon is built, so users
// need not carry these checks.
import type { Value } from "./value.ts";

/** @throws {TypeError} unless a primitive's operands have the types that it needs. */
export function checkOperands({ primitive, type, bits, operands }: Value): void {
  const [first, ...others] = primitive === "select" ? operands.slice(1) : operands;
  const stranger = others.find((other) => other.type !== first.type);
  if (stranger) throw new TypeError(`a kernel mixes ${first.type} and ${stranger.type} without converting`);
  if (primitive === "select" && operands[0].type !== "bool") {
    throw new TypeError(`a kernel selects by ${operands[0].type}, not by a bool`);
  }
  if (primitive === "bitcast" && first.bits !== bits) {
    throw new TypeError(`a kernel reads the bits of ${first.type} as ${type}, which has another width`);
  }
}
