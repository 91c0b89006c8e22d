export * from "./creation.ts";
