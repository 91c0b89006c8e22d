import * as nd from "ndkit";
import { type ArrayName, exported, type FunctionRow, method, row, rowOn } from "../row.ts";

type Name = keyof typeof nd & keyof nd.NDArray;

// NumPy's methods skip the dispatch that its functions go through.
function whole(names: Name[], x: ArrayName, form = ""): FunctionRow[] {
  return names.map((name) => {
    const f = exported(name);
    return rowOn(form ? `${name}, ${form}` : name, [x], (x) => f(x), `${x}.${name}()`);
  });
}

function along(names: Name[], x: ArrayName, axes: number[], form = ""): FunctionRow[] {
  return names.flatMap((name) => {
    const f = method(name);
    return axes.map((axis) =>
      rowOn(`NDArray.${name}, ${form}axis ${axis}`, [x], (x) => f.call(x, { axis }), `${x}.${name}(${axis})`),
    );
  });
}

const numeric: Name[] = ["sum", "mean", "std", "var", "max", "min", "argmax", "argmin"];

export const reductionRows = [
  ...whole(numeric, "a"),
  ...whole(["prod"], "nearOne"),
  ...whole(["all", "any"], "mask"),
  ...whole(["sum", "mean", "max"], "a32", "float32"),
  ...whole(["sum", "max"], "i", "int32"),
  ...whole(["sum"], "transposed", "transposed"),
  ...along(numeric, "m", [0, 1]),
  ...along(["prod"], "mNearOne", [1]),
  ...along(["all", "any"], "mMask", [1]),
  ...along(["sum", "argmax"], "m32", [1], "float32 "),
  ...along(["sum", "max"], "transposed", [1], "transposed "),
  row("NDArray.sum, keepdims", ({ m }) => m.sum({ axis: 1, keepdims: true }), "m.sum(1, keepdims=True)"),
  row("NDArray.sum, short axis", ({ points }) => points.sum({ axis: 1 }), "points.sum(1)"),
  row("NDArray.sum, changing shapes", ({ nextArray }) => nextArray().sum({ axis: 1 }), "nextArray().sum(1)"),
  row("countNonzero", ({ mask }) => nd.countNonzero(mask), "np.count_nonzero(mask)"),
  row("cumulativeSum", ({ a }) => nd.cumulativeSum(a), "a.cumsum()"),
  row("NDArray.cumulativeSum, axis 0", ({ m }) => m.cumulativeSum({ axis: 0 }), "m.cumsum(0)"),
  row("NDArray.cumulativeSum, axis 1", ({ m }) => m.cumulativeSum({ axis: 1 }), "m.cumsum(1)"),
  row("cumulativeProd", ({ nearOne }) => nd.cumulativeProd(nearOne), "nearOne.cumprod()"),
];
