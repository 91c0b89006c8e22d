export * from "./casting.ts";
