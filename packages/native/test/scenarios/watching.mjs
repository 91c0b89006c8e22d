import { loadAddon } from "@ndkit/native";

const [first, second] = [loadAddon(), loadAddon()];
const watchTemporary = () => second.watch(0, new Float64Array(100));

globalThis.kept = new Float64Array(100);
first.watch(0, globalThis.kept);
watchTemporary();
globalThis.gc();
console.log(
  JSON.stringify({ kept: first.watched(0) === undefined, dropped: second.watched(0) === undefined }),
);
