export * from "./axes.ts";
export * from "./copies.ts";
export * from "./joining.ts";
export * from "./pad.ts";
export * from "./splitting.ts";
export * from "./views.ts";
