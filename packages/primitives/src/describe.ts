// Values as error messages show them.

/** The key of a method by which ndkit's own scalars say how they are to be shown. */
export const DESCRIBE = Symbol("describe");

const MAX_DESCRIBED_ITEMS = 8;
const MAX_DESCRIBED_CHARACTERS = 60;

/** An object may have anything for a constructor or for its name, getters that throw included. */
function describeObject(value: { [DESCRIBE]?: () => string }): string {
  let name = "";
  try {
    if (value[DESCRIBE]) return value[DESCRIBE]();
    // Bundlers put an underscore before the name of a class that refers to itself.
    name = value.constructor.name.replace(/^_/, "").slice(0, MAX_DESCRIBED_CHARACTERS);
  } catch {}
  return `an instance of ${name || "Object"}`;
}

/**
 * A short account of any value, for an error message.
 *
 * @example
 * import { describe } from "@ndkit/primitives";
 * describe([1n, "a"]); // => '[1n, "a"]'
 */
export function describe(value: unknown, depth = 2): string {
  if (typeof value === "string") {
    const cut = value.length > MAX_DESCRIBED_CHARACTERS;
    return JSON.stringify(cut ? `${value.slice(0, MAX_DESCRIBED_CHARACTERS)}…` : value);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (!Array.isArray(value)) return describeObject(value);
  if (depth === 0) return "[…]";
  const items = Array.from(value.slice(0, MAX_DESCRIBED_ITEMS), (item) => describe(item, depth - 1));
  return `[${items.join(", ")}${value.length > items.length ? ", …" : ""}]`;
}
