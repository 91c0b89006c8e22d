export * from "./addon.ts";
export * from "./backend.ts";
export { defaultThreads, usableCores } from "./cores.ts";
export type { GatherJob } from "./plans.ts";
export { hasRoomFor } from "./room.ts";
export * from "./watcher.ts";
