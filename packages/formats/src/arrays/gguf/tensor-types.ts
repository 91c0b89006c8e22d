// The types of GGUF's tensors, which are those of ggml.
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import type { NumericDType } from "@ndkit/primitives";
import { type QuantizedFormat, QuantizedMatrix } from "@ndkit/quantized";
import { blockFormats } from "@ndkit/quantized/internal";
import type { Stored } from "../items.ts";

/** In the order of their codes. A dash is a code that has been withdrawn. */
const NAMES = `F32 F16 Q4_0 Q4_1 - - Q5_0 Q5_1 Q8_0 Q8_1 Q2_K Q3_K Q4_K Q5_K Q6_K Q8_K IQ2_XXS IQ2_XS IQ3_XXS IQ1_S IQ4_NL
  IQ3_S IQ2_S IQ4_XS I8 I16 I32 I64 F64 IQ1_M BF16 - - - TQ1_0 TQ2_0 - - - MXFP4`;

const dtypesByName: Partial<Record<string, NumericDType>> = {
  F16: "float16",
  BF16: "bfloat16",
  F32: "float32",
  F64: "float64",
  I8: "int8",
  I16: "int16",
  I32: "int32",
  I64: "int64",
};

let names: string[] | undefined;

export function nameOfType(code: number): string {
  names ??= NAMES.split(/\s+/);
  return (names[code] ?? "-") === "-" ? `type ${code}` : names[code];
}

export function blockFormatOf(type: string): QuantizedFormat | undefined {
  const format = type.toLowerCase();
  return Object.hasOwn(blockFormats, format) ? (format as QuantizedFormat) : undefined;
}

/** Undefined for a type that ndkit cannot decode. */
export function encodingOf(type: string): Pick<Stored, "dtype" | "packing"> | undefined {
  const [dtype, format] = [dtypesByName[type], blockFormatOf(type)];
  if (format === undefined) return dtype && { dtype };
  const { items, bytes } = blockFormats[format];
  return {
    dtype: "float32",
    packing: {
      name: type,
      items,
      bytes,
      decode: (blocks) => viewOf(new QuantizedMatrix(new NDArray(blocks), { format }).dequantize()),
    },
  };
}
