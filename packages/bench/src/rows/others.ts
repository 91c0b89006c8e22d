// More rows, each with a target of its own or none.
import * as nd from "ndkit";
import { batchRows } from "./batches.ts";
import { csvRows } from "./csv.ts";
import { trainingEpoch } from "./epoch.ts";
import { fileRows } from "./files.ts";
import { floats } from "./inputs.ts";
import type { AnyRow, Row } from "./row.ts";

const elementwiseRows: Row[] = [
  {
    name: "sin, 1M",
    inputs: floats([1_000_000]),
    ndkit: (x) => nd.sin(x),
    numpy: "np.sin",
    tolerance: { ulps: 2 },
  },
  { name: "pow 2, 1M", inputs: floats([1_000_000]), ndkit: (x) => nd.pow(x, 2), numpy: "lambda x: x ** 2" },
];

export const otherRows: AnyRow[] = [...elementwiseRows, ...batchRows, trainingEpoch, ...fileRows, ...csvRows];
