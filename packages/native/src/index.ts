export * from "./addon.ts";
export { usableCores } from "./cores.ts";
export { Engine } from "./engine.ts";
export { hasRoomFor } from "./memory/room.ts";
export * from "./memory/watcher.ts";
export type { GatherJob } from "./plans.ts";
