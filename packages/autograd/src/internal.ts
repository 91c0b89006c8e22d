// For ndkit's other packages. It changes without notice.
export { checkSynchronous } from "./tape/recording.ts";
export { type CustomCall, callCustom } from "./transforms/custom.ts";
export { isFrozen, isParameter } from "./tree/roles.ts";
export { oncePerArray } from "./tree/ties.ts";
export { arraysOf, mapArrays, matchArrays, namedArrays, namedOpaques } from "./tree/walk.ts";
