// The other end of first-run.ts. It runs one program once, and prints the seconds that took.
import * as nd from "ndkit";
import { evaluated } from "../evaluation.ts";
import { programsAt } from "../programs/index.ts";
import type { Row } from "../rows/row.ts";

const [name, scale, json] = process.argv.slice(2);
const settings: nd.Settings = JSON.parse(json);
const row = programsAt(Number(scale)).find((row) => row.name === name) as Row;

// Making the inputs must not warm the scheduler up.
nd.configure({ ...settings, defer: false });
const inputs = evaluated(await row.inputs(""));
nd.configure(settings);

const start = performance.now();
evaluated(row.ndkit(...inputs));
console.log((performance.now() - start) / 1000);
