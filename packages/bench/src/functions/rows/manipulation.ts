// Views, and copies that rearrange items.
import * as nd from "ndkit";
import { row } from "../row.ts";

export const manipulationRows = [
  row("NDArray.T", ({ m }) => m.T, "m.T"),
  row("NDArray.mT", ({ cube }) => cube.mT, "cube.mT"),
  row("matrixTranspose", ({ cube }) => nd.matrixTranspose(cube), "cube.mT"),
  row("reshape", ({ m, rows }) => nd.reshape(m, [-1, rows]), "m.reshape(-1, rows)"),
  row("NDArray.reshape", ({ m, rows, columns }) => m.reshape([columns, rows]), "m.reshape(columns, rows)"),
  row("NDArray.reshape, transposed", ({ transposed }) => transposed.reshape(-1), "transposed.reshape(-1)"),
  row("flatten", ({ m }) => nd.flatten(m), "m.flatten()"),
  row("NDArray.flatten", ({ m }) => m.flatten(), "m.flatten()"),
  row("permuteDims", ({ cube }) => nd.permuteDims(cube, [2, 0, 1]), "cube.transpose(2, 0, 1)"),
  row("NDArray.permuteDims", ({ cube }) => cube.permuteDims([2, 0, 1]), "cube.transpose(2, 0, 1)"),
  row("swapaxes", ({ cube }) => nd.swapaxes(cube, 0, 1), "cube.swapaxes(0, 1)"),
  row("NDArray.swapaxes", ({ cube }) => cube.swapaxes(0, 1), "cube.swapaxes(0, 1)"),
  row("moveaxis", ({ cube }) => nd.moveaxis(cube, 0, -1), "np.moveaxis(cube, 0, -1)"),
  row("expandDims", ({ m }) => nd.expandDims(m, 0), "m[None]"),
  row("NDArray.expandDims", ({ a }) => a.expandDims(1), "a[:, None]"),
  row("squeeze", ({ image }) => nd.squeeze(image), "image.squeeze()"),
  row("NDArray.squeeze", ({ column }) => column.squeeze(1), "column.squeeze(1)"),
  row("flip", ({ m }) => nd.flip(m, { axis: 0 }), "m[::-1]"),
  row("view", ({ a32 }) => nd.view(a32, "int32"), "a32.view(np.int32)"),
  row("NDArray.view", ({ a32 }) => a32.view("uint8"), "a32.view(np.uint8)"),
  row(
    "broadcastTo",
    ({ row, rows, columns }) => nd.broadcastTo(row, [rows, columns]),
    "np.broadcast_to(row, (rows, columns))",
  ),
  row(
    "broadcastArrays",
    ({ row, column }) => nd.broadcastArrays(row, column),
    "np.broadcast_arrays(row, column)",
  ),
  row("unstack", ({ m }) => nd.unstack(m), "tuple(m)"),
  row("split", ({ points }) => nd.split(points, 3, { axis: 1 }), "np.split(points, 3, 1)"),

  row("concat", ({ a, b }) => nd.concat([a, b]), "np.concatenate((a, b))"),
  row(
    "concat, axis 1",
    ({ m, column }) => nd.concat([m, column], { axis: 1 }),
    "np.concatenate((m, column), 1)",
  ),
  row("stack", ({ a, b }) => nd.stack([a, b]), ["np.stack((a, b))", "np.array((a, b))"]),
  row("stack, axis 1", ({ a, b }) => nd.stack([a, b], { axis: 1 }), [
    "np.stack((a, b), 1)",
    "np.column_stack((a, b))",
  ]),
  row("repeat", ({ a }) => nd.repeat(a, 3), "a.repeat(3)"),
  row("repeat, axis 0", ({ m }) => nd.repeat(m, 3, { axis: 0 }), "m.repeat(3, 0)"),
  row("tile", ({ a }) => nd.tile(a, 3), "np.tile(a, 3)"),
  row("roll", ({ a }) => nd.roll(a, 3), "np.roll(a, 3)"),
  row("roll, axis 1", ({ m }) => nd.roll(m, 3, { axis: 1 }), "np.roll(m, 3, 1)"),
  row("pad", ({ m }) => nd.pad(m, 1), "np.pad(m, 1)"),
  row("pad, reflect", ({ m }) => nd.pad(m, 2, { mode: "reflect" }), "np.pad(m, 2, 'reflect')"),
];
