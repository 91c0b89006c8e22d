// For tests that also run in a browser.
import { expect } from "vitest";

/** The settings that give different backends. In a browser, "auto" is WebAssembly too. */
export const backends = globalThis.process ? ["auto", "wasm"] : ["wasm"];

/** Expects an error of that name, whose message contains `message`. */
export const failure = (name: string, message: string) =>
  expect.objectContaining({ name, message: expect.stringContaining(message) });
