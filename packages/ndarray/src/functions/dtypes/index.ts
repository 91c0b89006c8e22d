export * from "./casting.ts";
export * from "./inspection.ts";
