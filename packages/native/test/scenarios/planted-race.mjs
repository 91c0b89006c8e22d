// Writes to a buffer that the background thread is writing to. A sanitizer that misses this would miss anything.
import { loadAddon } from "@ndkit/native";
import { addJob, encodeProgram, listed, programJob } from "../jobs.mjs";

const addon = loadAddon();
addon.configure(process.env.NDKIT_ISA ?? addon.isas()[0], 1);
addon.openBackground(() => {});
const items = new Float32Array(100_000);
const parts = addJob(addon, items.length);
const job = programJob(addon, parts);
addon.listJob(listed(1, encodeProgram(parts), 3), items, items, items);
addon.startJobs();
addon.runProgram(job, items, items, items);
addon.collectJobs();
