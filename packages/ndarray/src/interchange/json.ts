// Arrays as JSON. People store this, so what one version writes, every later one must read.
import { reshapeView, type View } from "@ndkit/engine";
import { Complex, type DType } from "@ndkit/primitives";
import { toNested } from "../values/nested.ts";
import { toStoredText } from "../values/texts.ts";

/** An array as `toJSON` writes it and {@link fromJSON} reads it. */
export interface ArrayJSON {
  /** The type of the items. */
  dtype: DType;
  /** The length of each axis. */
  shape: number[];
  /**
   * The items in row-major order. What JSON's numbers cannot say is a string: `"NaN"`, `"Infinity"`,
   * `"-Infinity"`, `"-0"` and every 64-bit integer. A complex item is `[real, imag]`, and bytes are base64.
   */
  data: (number | string | boolean | (number | string)[])[];
}

function encodeItem(item: unknown): unknown {
  if (Object.is(item, -0)) return "-0";
  if (typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item))) return String(item);
  if (item instanceof Complex) return [item.real, item.imag].map(encodeItem);
  return item instanceof Uint8Array ? btoa(toStoredText("toJSON", "bytes", item)) : item;
}

export function toJSON(view: View): ArrayJSON {
  const data = toNested("toJSON", reshapeView(view, [view.size]), encodeItem);
  return { dtype: view.dtype, shape: [...view.shape], data: data as ArrayJSON["data"] };
}
