export * from "./addon.ts";
export { defaultThreads, usableCores } from "./cores.ts";
export * from "./jobs.ts";
export { hasRoomFor } from "./room.ts";
export * from "./watcher.ts";
