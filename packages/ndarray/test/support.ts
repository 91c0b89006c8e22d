import { backends } from "@ndkit/harness/portable";
import * as nd from "@ndkit/ndarray";
import { afterAll, beforeAll, describe, expect } from "vitest";

/** The tests also run in a browser, where this is undefined. */
export const nodeModule = globalThis.process?.getBuiltinModule;

/** Expects an error of that name, whose message contains `message`. */
export const fails = (run, name, message) =>
  expect(run).toThrow(expect.objectContaining({ name, message: expect.stringContaining(message) }));

/** Defines the same tests for the default backend and for WebAssembly. */
export function onBothBackends(defineTests) {
  describe.each(backends)("on the %s backend", (backend) => {
    beforeAll(() => void nd.configure({ backend }));
    afterAll(() => void nd.configure({ backend: undefined }));
    defineTests();
  });
}
