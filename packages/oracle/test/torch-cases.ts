// Compares values and gradients with live PyTorch's, in each dtype and layout, on each backend, fused and not.
import { thresholds } from "@ndkit/engine";
import { backends } from "@ndkit/harness/portable";
import * as nd from "ndkit";
import { afterEach, expect, test } from "vitest";
import { RawArray } from "../src/index.ts";
import { arrayFrom, describeWithTorch, layouts, snakeCase } from "./torch.ts";

export interface TorchCase {
  readonly name: string;
  /** Floats are differentiated, and are cast to each dtype in turn. Any others must be int32 or bool. */
  readonly inputs: readonly nd.NDArray[];
  ndkit(...inputs: nd.NDArray[]): nd.NDArray;
  /** A Python function of the same inputs, which may use `torch` and `F`. */
  readonly torch: string;
}

const SETUP = `
def draw_sixteenths(shape):
    """They are exact in every float dtype. None is 0, which would hide a gradient."""
    drawn = torch.randint(-16, 17, shape) / 16
    return torch.where(drawn == 0, 1.0, drawn)

def with_gradients(source, *arrays):
    inputs = [torch.tensor(array, requires_grad=array.dtype.kind == "f") for array in arrays]
    return differentiate(source, inputs, draw_sixteenths)
`;

const rng = nd.random.defaultRng(5);

/** The error allowed, as a share of an array's largest item. */
const TOLERANCES = { float64: 1e-12, float32: 1e-5, bfloat16: 2 ** -7 };

/** Random floats that are exact in every dtype, so that one answer serves them all. */
export const between = (low: number, high: number, ...shape: number[]) =>
  rng.uniform({ low, high, shape, dtype: "bfloat16" }).astype("float64");
export const reals = (...shape: number[]) => between(-3, 3, ...shape);
export const integers = (high: number, ...shape: number[]) => rng.integers({ high, shape, dtype: "int32" });

/** Options as Python's keyword arguments, each after a comma. */
export function keywords(options: object): string {
  const spell = (value) => (typeof value === "boolean" ? (value ? "True" : "False") : JSON.stringify(value));
  return Object.entries(options)
    .map(([name, value]) => `, ${snakeCase(name)}=${spell(value)}`)
    .join("");
}

const isFloat = (x) => x.dtype.includes("float");

const widened = (x) => RawArray.of(x.astype(isFloat(x) ? "float64" : x.dtype === "bool" ? "bool" : "int64"));

/** Says how an array differs from PyTorch's, or gives undefined. */
export function difference(actual: nd.NDArray, expected: nd.NDArray, dtype: keyof typeof TOLERANCES) {
  if (actual.dtype !== dtype || `${actual.shape}` !== `${expected.shape}`)
    return `is ${actual.dtype} [${actual.shape}], not ${dtype} [${expected.shape}]`;
  const [ours, theirs] = [actual.astype("float64").toTypedArray(), expected.toTypedArray()];
  const largest = theirs.reduce(
    (most, item) => (Number.isFinite(item) ? Math.max(most, Math.abs(item)) : most),
    0,
  );
  const at = ours.findIndex(
    (item, i) => !Object.is(item, theirs[i]) && !(Math.abs(item - theirs[i]) <= TOLERANCES[dtype] * largest),
  );
  return at < 0 ? undefined : `has ${ours[at]} at ${at}, not ${theirs[at]}`;
}

/** The result and then the gradients. Inputs and cotangents are laid out under the gradient, so that ops meet them so. */
function run({ inputs, ndkit }: TorchCase, cotangent, dtype, layOut): nd.NDArray[] {
  const cast = inputs.map((x) => (isFloat(x) ? x.astype(dtype) : x));
  const { value, pullback } = nd.vjp((xs) => ndkit(...xs.map(layOut)), cast);
  return [value, ...pullback(layOut(cotangent.astype(dtype))).filter(isFloat)];
}

/** Declares a test for each case. */
export function testAgainstTorch(cases: readonly TorchCase[]): void {
  describeWithTorch(SETUP, (torch) => {
    const defaults = { ...thresholds };
    afterEach(() => {
      Object.assign(thresholds, defaults);
    });

    test.each(cases.map((one) => [one.name, one]))("%s", async (_, one) => {
      const parts = await torch().call<RawArray[]>("with_gradients", one.torch, ...one.inputs.map(widened));
      const [value, cotangent, ...gradients] = parts.map(arrayFrom);
      const expected = [value, ...gradients];
      const faults = [];
      function compare(label, arrays, dtype) {
        for (const [j, array] of arrays.entries()) {
          const fault = difference(array, expected[j], dtype);
          if (fault)
            faults.push(`${label}, ${dtype}: ${j === 0 ? "the value" : `gradient ${j - 1}`} ${fault}`);
        }
      }
      for (const backend of backends) {
        nd.configure({ backend });
        Object.assign(thresholds, defaults);
        // Without a gradient, a composite runs as one plan.
        compare(`${backend}, alone`, [one.ndkit(...one.inputs)], "float64");
        for (const dtype of Object.keys(TOLERANCES))
          compare(backend, run(one, cotangent, dtype, layouts.dense), dtype);
        thresholds.workBeforeFusing = 0;
        for (const [name, layOut] of Object.entries(layouts))
          compare(`${backend}, fused, ${name}`, run(one, cotangent, "float32", layOut), "float32");
      }
      expect(faults).toEqual([]);
    });
  });
}
