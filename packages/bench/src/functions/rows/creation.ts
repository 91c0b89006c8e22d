// Making arrays, and converting them to other dtypes and to JavaScript's values.
import * as nd from "ndkit";
import { type Digest, row } from "../row.ts";

const uninitialised: Digest = {
  ndkit: (result: nd.NDArray) => nd.zerosLike(result),
  python: "np.zeros_like(result)",
};

export const creationRows = [
  row("array, list", ({ list }) => nd.array(list), ["np.array(list)", "np.fromiter(list, float, items)"]),
  row("array, nested lists", ({ nested }) => nd.array(nested), "np.array(nested)"),
  row("array, float32", ({ list }) => nd.array(list, { dtype: "float32" }), "np.array(list, np.float32)"),
  row("array, typed array", ({ buffer }) => nd.array(buffer), "np.frombuffer(buffer).copy()"),
  row("asarray, typed array", ({ buffer }) => nd.asarray(buffer), "np.frombuffer(buffer)"),
  row("zeros", ({ items }) => nd.zeros(items), "np.zeros(items)"),
  row(
    "zeros, float32 matrix",
    ({ rows, columns }) => nd.zeros([rows, columns], { dtype: "float32" }),
    "np.zeros((rows, columns), np.float32)",
  ),
  row("ones", ({ items }) => nd.ones(items), "np.ones(items)"),
  row("full", ({ items }) => nd.full(items, 0.3), "np.full(items, 0.3)"),
  row("empty", ({ items }) => nd.empty(items), "np.empty(items)", uninitialised),
  row("zerosLike", ({ m }) => nd.zerosLike(m), ["np.zeros_like(m)", "np.zeros(m.shape, m.dtype)"]),
  row("onesLike", ({ m }) => nd.onesLike(m), "np.ones_like(m)"),
  row("fullLike", ({ m }) => nd.fullLike(m, 0.3), "np.full_like(m, 0.3)"),
  row("emptyLike", ({ m }) => nd.emptyLike(m), "np.empty_like(m)", uninitialised),
  row("arange", ({ items }) => nd.arange(items), "np.arange(items, dtype=float)"),
  row(
    "arange, int32",
    ({ items }) => nd.arange(items, { dtype: "int32" }),
    "np.arange(items, dtype=np.int32)",
  ),
  row("linspace", ({ items }) => nd.linspace(0, 1, items), "np.linspace(0, 1, items)"),
  row("eye", ({ rows, columns }) => nd.eye(rows, columns), "np.eye(rows, columns)"),
  row("tril", ({ m }) => nd.tril(m), "np.tril(m)"),
  row("triu", ({ m }) => nd.triu(m), "np.triu(m)"),
  row("meshgrid", ({ row }) => nd.meshgrid(row, row), "np.meshgrid(row, row)"),

  row("copy", ({ a }) => nd.copy(a), "a.copy()"),
  row("NDArray.copy, transposed", ({ transposed }) => transposed.copy(), "transposed.copy()"),
  row("astype", ({ a }) => nd.astype(a, "float32"), "a.astype(np.float32)"),
  row("NDArray.astype, to int32", ({ signed }) => signed.astype("int32"), "signed.astype(np.int32)"),
  row("NDArray.astype, from int32", ({ i }) => i.astype("float32"), "i.astype(np.float32)"),
  row("NDArray.toArray", ({ a }) => a.toArray(), "a.tolist()"),
  row("NDArray.toArray, matrix", ({ m }) => m.toArray(), "m.tolist()"),
  row("NDArray.toTypedArray", ({ a }) => a.toTypedArray(), "a.tobytes()", {
    ndkit: (result: Float64Array) => result,
    python: "np.frombuffer(result)",
  }),
  row("NDArray.item", ({ single }) => single.item(), "single.item()"),
  row("NDArray.toNumber", ({ single }) => single.toNumber(), "single.item()"),
];
