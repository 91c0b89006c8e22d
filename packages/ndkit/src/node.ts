// What Node gets: all of index.ts, which is what browsers get, and the packages that need koffi.
export * from "@ndkit/interop";
export * from "@ndkit/pointer";
// By its public name, since esbuild drops the `export *` lines of a file that it inlines.
export * from "ndkit/browser";
