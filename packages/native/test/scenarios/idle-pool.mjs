import { setTimeout } from "node:timers/promises";
import { loadAddon } from "@ndkit/native";
import { helperThreads, settledHelpers } from "../helper-threads.mjs";
import { addJob, countWrongSums, programJob } from "../jobs.mjs";

const addon = loadAddon();
addon.configure(addon.isas()[0], 4);
const few = new Float32Array(16);
addon.runProgram(programJob(addon, addJob(addon, few.length)), few, few, few);
await setTimeout(50);
const afterSmallJob = helperThreads();

let wrong = countWrongSums(addon, 0, 20);
const asleep = await settledHelpers(3);
await setTimeout(300);
const later = helperThreads();
wrong += countWrongSums(addon, 0, 20);
console.log(JSON.stringify({ afterSmallJob, asleep, later, wrong }));
