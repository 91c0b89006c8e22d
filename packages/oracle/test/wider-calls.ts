// Calls that accumulate in a wider dtype than their operands have, by the option `dtype` or by that of `out`.
import { awkward, layouts, ordinary, pick, sample } from "../src/index.ts";

/** It defines `widened`. NumPy's own functions round or wrap in the operands' dtype, whatever `out` is. */
export const widenedInPython = `
def widened(function):
    def run(*operands, out=None, dtype=None, **options):
        dtype = np.dtype(dtype or out.dtype)
        working = {"f": np.longdouble, "c": np.clongdouble}.get(dtype.kind, dtype)
        return np.asarray(function(*(x.astype(working) for x in operands), **options)).astype(dtype)
    return run
`;

export const widerFloats = [
  ["float16", "float32"],
  ["bfloat16", "float32"],
  ["float16", "float64"],
  ["float32", "float64"],
  ["float32", "complex128"],
  ["complex64", "complex128"],
  ["int16", "float64"],
];

export const widerIntegers = [
  ["int8", "int32"],
  ["uint8", "int32"],
  ["uint8", "uint32"],
  ["int16", "int64"],
  ["int32", "int64"],
  ["uint32", "uint64"],
];

/** An operand whose totals would wrap, or lose digits, in its own dtype. */
export const narrowSample = ([from, to], shape) =>
  sample(from, shape, pick(layouts), to.includes("int") ? awkward : ordinary);

export const outSample = ([, to], shape) => sample(to, shape, pick(["dense", "stepped", "transposed"]));
