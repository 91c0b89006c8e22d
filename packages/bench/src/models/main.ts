// The process of the models table. Its arguments are the rows' whole names.
import * as nd from "ndkit";
import { words } from "../options.ts";
import { modelRows, runModels } from "./index.ts";

await runModels(
  modelRows.filter(({ name }) => words.includes(name)),
  nd.backend().threads,
);
