export * from "./addon.ts";
export { usableCores } from "./cores.ts";
export { Engine } from "./engine.ts";
export type { GatherJob } from "./plans.ts";
export { hasRoomFor } from "./room.ts";
export * from "./watcher.ts";
