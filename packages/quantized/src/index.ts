export * from "@ndkit/ndarray/errors";
export { type QuantizeOptions, quantize } from "./quantize.ts";
export {
  type QuantizedFormat,
  QuantizedMatrix,
  type QuantizedMatrixJSON,
  type QuantizedMatrixOptions,
} from "./quantized-matrix.ts";
