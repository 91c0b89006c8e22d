// For ndkit's other packages. It changes without notice.
export { mapArrays, matchArrays, namedArrays } from "./tree/walk.ts";
