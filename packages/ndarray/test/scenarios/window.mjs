// Keeps the last twenty of many arrays of changing sizes, and checks each as it leaves.
import { full } from "@ndkit/ndarray";
import { holdsOnly, peakMiB } from "./measure.mjs";

const count = Number(process.argv[2]);
const recent = [];
let intact = 0;
let random = 1;
for (let i = 0; i < count; i++) {
  random = (random * 48271) % (2 ** 31 - 1);
  const length = 1 + (random % (i % 4 === 0 ? 3000 : 2_000_000));
  recent.push({ value: i, array: full(length, i, { dtype: "float32" }) });
  if (recent.length <= 20) continue;
  const { value, array } = recent.shift();
  if (holdsOnly(array, value)) intact++;
  if (i % 7 === 0) array.dispose();
}
console.log(JSON.stringify({ intact, peak: peakMiB() }));
