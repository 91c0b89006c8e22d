// Catches mistakes in a kernel's body. Each emitter calls it on every primitive.
import type { Value } from "./value.ts";

/** @throws {TypeError} unless a primitive's operands have the types that it needs. */
export function checkOperands({ primitive, type, bits, isFloat, operands }: Value): void {
  const [first, ...others] = primitive === "select" ? operands.slice(1) : operands;
  const stranger = others.find((other) => other.type !== first.type);
  if (stranger) throw new TypeError(`a kernel mixes ${first.type} and ${stranger.type} without converting`);
  if (primitive === "select" && operands[0].type !== "bool") {
    throw new TypeError(`a kernel selects by ${operands[0].type}, not by a bool`);
  }
  if (primitive === "bitcast" && (first.bits !== bits || first.isFloat === isFloat)) {
    throw new TypeError(
      `a kernel reads the bits of ${first.type} as ${type}; expected a float and an integer of one width`,
    );
  }
  if (primitive === "load" && (first.type !== "int32" || bits < 32)) {
    throw new TypeError(`a kernel loads ${type} by ${first.type}; expected 4 or 8 bytes, by an int32`);
  }
  if (primitive === "divide" && !isFloat && bits < 64) {
    throw new TypeError(`a kernel divides ${type}; expected floats or 64-bit integers`);
  }
}
