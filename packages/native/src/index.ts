export * from "./addon.ts";
export { usableCores } from "./cores.ts";
