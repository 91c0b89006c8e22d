// A program whose global `gc` is its own.
globalThis.gc = () => {
  throw new Error("this is not the garbage collector");
};
await import("./temporaries.mjs");
